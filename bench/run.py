#!/usr/bin/env python3
"""Times triglot beside its peers, and prints the table in docs/measurements.md."""

import argparse
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from editor import least_wait
from inputs import ORDERS, json_text, machine_states, write_log, write_sources, write_tree
from measure import Command, Cost, least, measure

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
WORK = ROOT / "target" / "bench"
MACHINES = [("random", 100_000), ("chain", 100_000), ("blowup", 18)]
# One reading of the corpus takes about as long as starting a process.
CORPUS_COPIES = 20


@dataclass(frozen=True)
class Row:
    """A figure of ours, the figure it is held to, and the greatest ratio that meets the target."""

    work: str
    unit: str
    ours: float
    peer: str
    theirs: float
    most: float

    def __str__(self) -> str:
        ratio = self.ours / self.theirs
        cells = [
            self.work,
            f"{digits(self.ours)} {self.unit}",
            f"{self.peer}: {digits(self.theirs)} {self.unit}",
            digits(ratio),
            f"{self.most:g}",
            "yes" if ratio <= self.most else "**no**",
        ]
        return f"| {' | '.join(cells)} |"


def digits(figure: float) -> str:
    return f"{figure:.3g}" if figure < 100 else f"{figure:.0f}"


@dataclass(frozen=True)
class Job:
    """A command, and what shows that it did the work."""

    command: Command
    prints: str = ""
    status: int = 0


@dataclass(frozen=True)
class Bench:
    triglot: Path
    corpus: Path
    runs: int

    def race(self, folder: Path, *jobs: Job) -> list[Cost]:
        """Runs the jobs in turn, so that a slow spell of the machine falls on all alike."""
        rounds = [[checked(job, folder) for job in jobs] for _ in range(self.runs)]
        return [least(costs) for costs in zip(*rounds, strict=True)]

    def check(self, other: str) -> Job:
        verdict, status = ("1 equivalent", 0) if other == "b.mmd" else ("1 different", 1)
        return Job([self.triglot, "check", "a.mmd", other], verdict, status)


def checked(job: Job, folder: Path) -> Cost:
    cost = measure(job.command, folder)
    if cost.status != job.status or job.prints not in cost.output:
        sys.exit(f"{job.command[:4]} ended with {cost.status}:\n{cost.output[-2000:]}")
    return cost


def made(name: str, make: Callable[[Path], object]) -> Path:
    """A folder of inputs. It is kept for the next run, once it is whole."""
    folder, draft = WORK / name, WORK / "draft"
    if not folder.exists():
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(parents=True)
        make(draft)
        draft.rename(folder)
    return folder


def machine(family: str, size: int) -> Path:
    def make(folder: Path) -> None:
        generator: Command = [sys.executable, HERE / "machines.py", family, str(size), folder]
        subprocess.run(generator, check=True)
        # foma wants a transducer, so each label stands twice.
        for name in "ab":
            acceptor = (folder / f"{name}.fst.txt").read_text()
            (folder / f"{name}.att").write_text(re.sub(r"(\t\d+\t)(\d+)", r"\1e\2\te\2", acceptor))
        steps = "read att a.att\nminimize net\nread att b.att\nminimize net\ntest equivalent\n"
        (folder / "equivalent.foma").write_text(steps)

    return made(f"{family}-{size}", make)


def node(*arguments: str | Path) -> float:
    def install(folder: Path) -> None:
        shutil.copy(HERE / "peers" / "package.json", folder)
        subprocess.run(["npm", "install", "--ignore-scripts", "--silent"], cwd=folder, check=True)

    script = shutil.copy(HERE / "peers" / "time.js", made("peers", install))
    return float(subprocess.check_output(["node", script, *arguments]))


def machines(bench: Bench) -> Iterator[Row]:
    foma = Job(["foma", "-q", "-f", "equivalent.foma"], "1 (1 = TRUE")
    for family, size in MACHINES:
        jobs = bench.check("b.mmd"), foma, bench.check("c.mmd")
        ours, theirs, unequal = bench.race(machine(family, size), *jobs)
        work = f"`check`, {family} {size}"
        yield Row(work, "s", ours.cpu, "foma", theirs.cpu, 1)
        yield Row(f"{work}, memory", "MB", ours.memory, "foma", theirs.memory, 2.5)
        lines = unequal.output.count("\n")
        yield Row(f"{work}, unequal ({lines} lines)", "s", unequal.cpu, "equal", ours.cpu, 2)


def million(bench: Bench) -> Iterator[Row]:
    folders = [machine("random", size) for size in (1_000_000, 100_000)]
    jobs = [
        Job([bench.triglot, "check", f / "a.mmd", f / "b.mmd"], "1 equivalent") for f in folders
    ]
    large, small = bench.race(WORK, *jobs)
    work = f"`check`, random 1000000 ({large.memory:.0f} MB)"
    yield Row(work, "s", large.cpu, "random 100000", small.cpu, 15)


def mermaid(bench: Bench) -> Iterator[Row]:
    files = sorted((bench.corpus / "mermaid").glob("*.mmd"))

    def copy(folder: Path) -> None:
        for number in range(CORPUS_COPIES):
            for file in files:
                shutil.copyfile(file, folder / f"{number}-{file.name}")

    # Mermaid rejects some of the files, and so do we.
    parse = Job([bench.triglot, "parse", "--format", "json", "."], '"edges"', 2)
    (ours,) = bench.race(made("mermaid", copy), parse)
    theirs = node("mermaid", *files) / len(files) * 1e6
    for clock, seconds in (("wall", ours.wall), ("CPU", ours.cpu)):
        each = seconds / CORPUS_COPIES / len(files) * 1e6
        yield Row(f"`parse`, one Mermaid diagram, {clock} time", "µs", each, "Mermaid", theirs, 0.1)


def tree(bench: Bench) -> Iterator[Row]:
    folder = made("tree", lambda folder: write_tree(folder, files=10_000, specs=1_000))
    check = Job([bench.triglot, "check", "."], "1000 specs (1000 equivalent)")
    ours, theirs = bench.race(folder, check, Job(["grep", "-r", "```abnf", "."], "page9990.md"))
    yield Row("`check`, 10,000 files, wall time", "s", ours.wall, "grep", theirs.wall, 10)


def code(bench: Bench) -> Iterator[Row]:
    folder = made("sources", lambda folder: write_sources(folder, files=20_000))
    names = sorted({f"-e{name}" for states in machine_states() for name in states})
    check = Job([bench.triglot, "check", "--code", "."], "20 specs (20 equivalent)")
    ours, theirs = bench.race(folder, check, Job(["grep", "-rlF", *names, "."], "module19800."))
    work = "`check --code`, 20,000 source files"
    yield Row(f"{work}, wall time", "s", ours.wall, "grep", theirs.wall, 5)
    yield Row(f"{work}, memory", "MB", ours.memory, "a budget", 300, 1)


def editor(bench: Bench) -> Iterator[Row]:
    folder = made("tree", lambda folder: write_tree(folder, files=10_000, specs=1_000))
    file = folder / "part0" / "page0.md"
    # Each text has one more arrow, to a new state.
    header = "stateDiagram-v2\n"
    texts = [file.read_text().replace(header, f"{header}    [*] --> s{n}: x\n") for n in range(20)]
    drifted = made("drifted", lambda folder: (folder / file.name).write_text(texts[0]))
    (check,) = bench.race(drifted, Job([bench.triglot, "check", file.name], "1 different", 1))
    ours = least_wait(bench.triglot, file, folder, texts)
    work = "`lsp`, an edit among 10,000 files, wall time"
    yield Row(work, "ms", ours * 1000, "`check` on that file", check.wall * 1000, 2)


def match(bench: Bench) -> Iterator[Row]:
    grammar = bench.corpus / "abnf" / "json-8259.abnf"

    def write(folder: Path) -> None:
        for megabytes in (1, 10):
            (folder / f"{megabytes}.json").write_text(json_text(megabytes * 1_000_000))
        # apg-js knows no core rules.
        core = (ROOT / "grammars" / "core.abnf").read_text().splitlines(keepends=True)
        used = "".join(rule for rule in core if rule.startswith(("DIGIT", "HEXDIG")))
        (folder / "apg.abnf").write_text(f"{grammar.read_text()}\n{used}")

    folder = made("json", write)
    command: Command = [bench.triglot, "match", grammar, "--rule", "JSON-text"]
    one, ten = bench.race(folder, Job([*command, "1.json"]), Job([*command, "10.json"]))
    theirs = node("apg", folder / "apg.abnf", "JSON-text", folder / "1.json")
    yield Row("`match`, 1 MB of JSON", "s", one.cpu, "apg-js", theirs, 0.05)
    yield Row("`match`, 10 MB of JSON", "s", ten.cpu, "1 MB", one.cpu, 10)


def trace(bench: Bench) -> Iterator[Row]:
    def write(folder: Path) -> None:
        (folder / "orders.mmd").write_text(ORDERS)
        write_log(folder / "short.jsonl", runs=10_000, length=10)
        write_log(folder / "long.jsonl", runs=10_000, length=100)

    def job(log: str, events: int) -> Job:
        fields = ["--field", "event", "--by", "order"]
        summary = f"conforms ({events} events in 10000 runs)"
        return Job([bench.triglot, "trace", "orders.mmd", log, *fields], summary)

    jq = Job(["jq", "-c", ".event", "long.jsonl"], '"ship"')
    jobs = job("long.jsonl", 1_000_000), jq, job("short.jsonl", 100_000)
    ours, theirs, short = bench.race(made("trace", write), *jobs)
    work = "`trace`, a million JSON events"
    yield Row(work, "s", ours.cpu, "jq", theirs.cpu, 0.333)
    yield Row(f"{work}, memory", "MB", ours.memory, "a tenth of the events", short.memory, 1.1)


def drawings(bench: Bench) -> Iterator[Row]:
    rows = []
    for file in sorted((HERE / "drawings").glob("*.mmd")):
        arrows = re.findall(r"(\w+) -->\|(.*)\| (\w+)", file.read_text())
        graph = "".join(
            f"[{source}] -- {label} --> [{target}]\n" for source, label, target in arrows
        )
        WORK.mkdir(parents=True, exist_ok=True)
        (WORK / "graph.txt").write_text("graph { flow: south; }\n" + graph)
        convert = Job([bench.triglot, "convert", file, "--to", "unicode"], "┌")
        easy = Job(["graph-easy", "--as=boxart", "--timeout=600", "graph.txt"], "┌")
        ours, theirs = bench.race(WORK, convert, easy)
        work = f"`convert`, worst drawing (`{file.stem}`)"
        rows.append(Row(work, "s", ours.cpu, "Graph::Easy", theirs.cpu, 0.1))
    ours_in_all, theirs_in_all = sum(row.ours for row in rows), sum(row.theirs for row in rows)
    yield Row(
        f"`convert`, {len(rows)} drawings", "s", ours_in_all, "Graph::Easy", theirs_in_all, 0.1
    )
    yield max(rows, key=lambda row: row.ours / row.theirs)


PARTS = {
    part.__name__: part
    for part in (machines, million, mermaid, tree, code, editor, match, trace, drawings)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", metavar="PART", nargs="*", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--triglot", type=Path, default=ROOT / "target" / "dist" / "triglot")
    parser.add_argument("--corpus", type=Path, default=ROOT.parent / "shared" / "corpus")
    parser.add_argument("--runs", type=int, default=5, help="default: %(default)s")
    args = parser.parse_args()
    parts = args.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    if {"mermaid", "match"} & set(parts) and not args.corpus.is_dir():
        parser.error(f"`mermaid` and `match` need a corpus, and {args.corpus} is no folder")

    bench = Bench(args.triglot.resolve(), args.corpus.resolve(), args.runs)
    print("| work | triglot | held to | ratio | at most | met |\n|---|---|---|---|---|---|")
    for part in parts:
        for row in PARTS[part](bench):
            print(row, flush=True)


if __name__ == "__main__":
    main()
