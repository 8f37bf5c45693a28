#!/usr/bin/env python3
"""Seeds the fuzz targets from the project's own files, and runs each for a set CPU time.

Exits 1 if an input in fuzz/artifacts or fuzz/corpus still faults afterwards.
"""

import argparse
import hashlib
import html
import re
import resource
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

FUZZ = Path(__file__).resolve().parent
ROOT = FUZZ.parent
# In the order in which the first byte of an input chooses them, in src/fuzzing/mod.rs.
NOTATIONS = ["abnf", "ebnf", "ascii", "mermaid", "table", "arrows", "plantuml", "dot"]
DOCUMENTS = ["md", "xml", "txt", "adoc", "rst"]
SOURCES = ["py", "ts", "js", "go", "java", "rs", "cs", "kt", "rb", "php", "json", "yaml"]
TARGETS = [*NOTATIONS, "documents", "convert", "code"]
LONGEST = 2048
BOUNDS = [f"-max_len={LONGEST}", "-timeout=10", "-rss_limit_mb=2000"]
PAST_FAULTS = ["-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1", "-ignore_ooms=1"]

FENCE = re.compile(r"^(`{3,}|~{3,})(\w*).*\n((?:.*\n)*?)\1$", re.MULTILINE)
TABLE = re.compile(r"(?:^\|.*\n){3,}", re.MULTILINE)
STRING = re.compile(r"""'(?:\\.|[^'])'|r(#*)"(.*?)"\1|"((?:\\.|[^"\\])*)\"""", re.DOTALL)
CASE_BREAK = re.compile(r"^(?:@@ |=== |=>$|-- gives|-- known).*\n", re.MULTILINE)
SIGNS = {
    "plantuml": r"@startuml|^state |^\[\*\] -",
    "dot": r"digraph|\[label=",
    "mermaid": r"^\s*(flowchart|graph|stateDiagram|sequenceDiagram|railroad)",
    "table": r"^\s*\|.*\n\s*\|[ :]*-|^\+=",
    "arrows": r"\A(?![\s\S]*(?:\+-|[┌│↓]))[\s\S]*\w\W{0,3}(?:->|→)",
    "ascii": r"[─│]|\+--|->|^\s*v$",
    "ebnf": r"::=|=.*;$",
    "abnf": r"^[\w-]+ +=",
}


def strings(path: Path) -> Iterator[str]:
    """The string literals of a Rust file, near enough for a fuzzer."""
    for _, raw, plain in STRING.findall(path.read_text(encoding="utf-8")):
        plain = re.sub(r"\\\n\s*", "", plain).replace("\\n", "\n")
        yield raw or re.sub(r"""\\(["\\])""", r"\1", plain)


def texts() -> Iterator[str]:
    for folder in ["specs", "tests/cases", "golden", "docs"]:
        for path in sorted((ROOT / folder).rglob("*.*")):
            yield path.read_text(encoding="utf-8", errors="replace")
    for path in sorted((ROOT / "src").rglob("tests.rs")):
        yield from strings(path)
    for path in sorted((ROOT / "src").rglob("*.txt")):
        yield from CASE_BREAK.split(path.read_text(encoding="utf-8"))


def documents(markdown: str) -> list[str]:
    """The same blocks, with a directive and a pin, in each of DOCUMENTS."""
    pin, directive = "VERIFY: [checksum]", "triglot: spec door"
    xml = f"<rfc><section><name>Door</name>\n<t>{pin}</t>\n"
    plain = f"Request for Comments: 1\n\n1.  The ABNF\n\n   {pin}\n\n"
    adoc, rst = f"== Door\n\n{pin}\n\n", f"Door\n====\n\n{pin}\n\n"
    for _, tag, text in FENCE.findall(markdown):
        indented = textwrap.indent(text, "   ")
        xml += f'<!-- {directive} -->\n<artwork type="{tag}">\n{html.escape(text)}</artwork>\n'
        plain += f"{indented}\n"
        adoc += f"// {directive}\n[source,{tag}]\n----\n{text}----\n\n"
        rst += f".. {directive}\n\n.. code-block:: {tag}\n\n{indented}\n"
    return [markdown, f"{xml}</section></rfc>\n", plain, adoc, rst]


def seeds() -> Iterator[tuple[str, str]]:
    cases = (ROOT / "src/notations/code/cases.txt").read_text(encoding="utf-8")
    for kind, text in re.findall(r"^## \w\.(\w+).*\n.*\n((?:(?!## ).*\n)*)", cases, re.MULTILINE):
        # These are the states that the target searches for.
        named = re.sub(r"\b([abcABC])\b", r"\1\1", text)
        yield "code", chr(ord("0") + SOURCES.index(kind)) + named
    for number, text in enumerate(texts()):
        blocks = [block for _, _, block in FENCE.findall(text)]
        if blocks:
            for at, document in enumerate(documents(text)):
                yield "documents", f"{at}{number % 8}{document}"
        for at, sign in [(1, "<rfc"), (2, "\f"), (3, "\n----\n"), (4, "\n.. ")]:
            if sign in text:
                yield "documents", f"{at}0{text}"
        for block in blocks + TABLE.findall(text) or [text]:
            for notation, sign in SIGNS.items():
                if re.search(sign, block, re.MULTILINE):
                    yield notation, block
                    for to in {chr(ord("0") + (number + step) % 17) for step in (0, 3, 7)}:
                        yield "convert", f"{NOTATIONS.index(notation)}{to}{block}"
                    break


def sow() -> None:
    for target, text in seeds():
        seed = text.encode()
        if len(seed) <= LONGEST:
            path = FUZZ / "corpus" / target / hashlib.sha1(seed).hexdigest()
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(seed)
    # The readers' own keywords and strokes, and characters of every length and width.
    words = {*"\u00a0\u0130\u0301\u200d\u2028\u3000\ufeff日😀", "4294967295", "4294967296"}
    for folder in ["models", "documents", "notations"]:
        for path in (ROOT / "src" / folder).rglob("*.rs"):
            words.update(word for word in strings(path) if 0 < len(word) < 24)
            words.update(c for c in path.read_text(encoding="utf-8") if not c.isascii())
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words))
    entries = (f'"{word}"\n' for word in escaped)
    (FUZZ / "corpus" / "words").write_text("".join(entries), encoding="utf-8")


def build() -> Path:
    """Gives the folder of the targets, built with the versions that the project locks."""
    shutil.copy(ROOT / "Cargo.lock", FUZZ)
    flags = ["--sanitizer", "none", "--debug-assertions", "--codegen-units", "16"]
    subprocess.run(["cargo", "fuzz", "build", *flags], cwd=ROOT, check=True)
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    return FUZZ / "target" / host / "release"


def spent() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(binary: Path, seconds: int) -> None:
    """Runs in one process until the first fault. Going on past faults is several times slower."""
    artifacts = FUZZ / "artifacts" / binary.name
    artifacts.mkdir(parents=True, exist_ok=True)
    command = [str(binary), str(FUZZ / "corpus" / binary.name), *BOUNDS]
    command += [f"-dict={FUZZ}/corpus/words", f"-artifact_prefix={artifacts}/"]
    start, runs = spent(), 0
    # libFuzzer counts wall time, of which a busy machine gives it only a part.
    attempt = ["sh", "-c", f'ulimit -t {round(seconds * 1.02) + 1}; exec "$@"', "sh", *command]
    while spent() - start < seconds:
        log = subprocess.run(attempt, check=False, capture_output=True).stderr
        counts = re.findall(rb"^#(\d+)", log, re.MULTILINE)
        if not counts and b"Test unit written" not in log:
            sys.exit(log.decode(errors="replace"))
        runs += int(counts[-1]) if counts else 0
        attempt = [*command, *PAST_FAULTS, f"-max_total_time={seconds - int(spent() - start) + 10}"]
    print(f"{binary.name}: {runs} runs in {spent() - start:.0f} CPU seconds", flush=True)


def replay(binary: Path) -> bool:
    """Prints what faults, and gives whether nothing does."""
    inputs = sorted((FUZZ / "artifacts" / binary.name).glob("*-*"))
    holds = True
    for path in [FUZZ / "corpus" / binary.name, *inputs]:
        flags = [*BOUNDS, "-runs=0", f"-artifact_prefix={FUZZ}/artifacts/{binary.name}/"]
        done = subprocess.run([binary, *flags, path], check=False, capture_output=True)
        if done.returncode != 0:
            log = done.stderr.decode(errors="replace")
            fault = re.search(r"panicked at .*\n.{0,160}|ERROR: .*", log)
            print(f"{path.relative_to(ROOT)}: {fault[0] if fault else done.returncode}")
            holds = False
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=TARGETS, help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=600, help="for each; 0 only replays")
    arguments = parser.parse_args()
    if not set(arguments.targets) <= set(TARGETS):
        parser.error(f"the targets are {', '.join(TARGETS)}")
    folder = build()
    sow()
    holds = True
    for target in arguments.targets:
        fuzz(folder / target, arguments.seconds)
        holds &= replay(folder / target)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
