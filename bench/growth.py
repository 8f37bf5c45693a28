#!/usr/bin/env python3
"""Shows how each reader's time and memory grow when its input grows tenfold.

Prints a Markdown table, and fails if anything grows more than twice as fast as its input.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Cost, least, measure

MOST_GROWTH = 20


@dataclass(frozen=True)
class Shape:
    """`head`, then `item` many times, then `tail`.

    In `item`, `$0` is its number and `$1` is that of the next.
    """

    name: str
    head: str
    item: str
    tail: str = ""

    def text(self, size: int) -> str:
        count = size // len(self.numbered(0).encode())
        return self.head + "".join(map(self.numbered, range(count))) + self.tail

    def numbered(self, n: int) -> str:
        return self.item.replace("$0", f"{n:06}").replace("$1", f"{n + 1:06}")


@dataclass(frozen=True)
class Rows:
    """As `Shape`, but each of several lines grows."""

    name: str
    rows: list[Shape]

    def text(self, size: int) -> str:
        return "".join(row.text(size // len(self.rows)) + "\n" for row in self.rows)


def across(name: str, *rows: tuple[str, str, str]) -> Rows:
    return Rows(name, [Shape("", *row) for row in rows])


def document(
    head: str, title: str, block: Callable[[str], str], tail: str = ""
) -> list[Shape | Rows]:
    """`block` sets lines of ABNF into the document."""
    rule = 'r$0 = "a" r$1\n'
    before, _, after = block("@\n").partition("@\n")
    margin = before.rpartition("\n")[2]
    sentence = "The peer sends a request, and waits for the answer. "
    return [
        Shape("many sections", head, title + block(rule), tail),
        Shape("many blocks", head, block(rule), tail),
        Shape("one long block", head + before.removesuffix(margin), margin + rule, after + tail),
        Shape("many paragraphs", head + block("a = 1*b\n"), sentence + "\n\n", tail),
        Shape("one long line", head + block("a = 1*b\n"), sentence, "\n" + tail),
    ]


STATE, FLOW, SEQUENCE = "stateDiagram-v2\n", "flowchart TD\n", "sequenceDiagram\n"
RAILROAD = "railroad-abnf-beta\n"
TABLE = "| From state | Event | To state |\n|---|---|---|\n"
RULE = "+------------+---------+----------+\n"
BOX = "+---------+\n| s$0 |\n+---------+\n"
LAST = "+-----+\n| end |\n+-----+\n"
RFC = "Request for Comments: 1\n\n   The grammar is in ABNF.\n\n"

READERS: dict[tuple[str, str], list[Shape | Rows]] = {
    ("ABNF", "abnf"): [
        Shape("many rules", "", 'r$0 = "a" [b] r$1\n'),
        Shape("many additions", "a = b\n", 'a =/ "w$0"\n'),
        Shape("one long line", "a = b", " / c$0", "\n"),
        Shape("many comments", "a = b\n", "  ; a remark\n\n", "  c\n"),
    ],
    ("EBNF", "ebnf"): [
        Shape("many ISO rules", "", 'r$0 = "a", [b], r$1 ;\n'),
        Shape("many W3C rules", "", "r$0 ::= [a-z] b? r$1\n"),
        Shape("one long line", "a ::= b", " | [ c$0 ] <d$0>", "\n"),
        Shape("many rules on a line", "", 'r$0 = "a", r$1 ; ', "\n"),
    ],
    ("text diagram", "ascii"): [
        Shape("a tall chain", "", BOX + "  |\n  | go\n  v\n", LAST),
        across(
            "a wide chain",
            ("", "+---------+      ", "+-----+"),
            ("", "| s$0 |----->", "| end |"),
            ("", "+---------+      ", "+-----+"),
        ),
        Shape("many forks", "", BOX + "  |\n  +--stop--> t$0\n  |\n  v\n", LAST),
        Shape("many bare names", "", "s$0 --go--> t$0\n\n"),
        Shape("a tall box", "+---------+\n", "| w$0 |\n", "+---------+\n  |\n  v\n" + LAST),
    ],
    ("state diagram", "mmd"): [
        Shape("many arrows", STATE, "s$0 --> s$1: go\n"),
        Shape("many composites", STATE, "state c$0 {\n[*] --> s$0\n}\nc$0 --> c$1\n"),
        Shape("many notes", STATE + "a --> b\n", "note left of a: n$0\nb: d$0\n"),
        Shape("one long line", STATE + "a --> b: ", "w$0 #35; <b> ", "\n"),
    ],
    ("flowchart", "mmd"): [
        Shape("many arrows", FLOW, "s$0[Step $0] -->|go| s$1\n"),
        Shape("many subgraphs", FLOW, "subgraph c$0\ns$0 --> s$1\nend\n"),
        Shape("many styles", FLOW, "s$0 --> s$1\nstyle s$0 fill:red\nclass s$0 c\n"),
        Shape("one long line", FLOW + "a", " --> s$0", "\n"),
    ],
    ("sequence diagram", "mmd"): [
        Shape("many messages", SEQUENCE, "p$0->>p$1: m$0\n"),
        Shape("many blocks", SEQUENCE, "alt x\na->>b: m$0\nelse y\nb->>a: n$0\nend\n"),
        Shape("one long line", SEQUENCE, "a->>b: m$0;", "\n"),
    ],
    ("railroad diagram", "mmd"): [
        Shape("many rules", RAILROAD, 'r$0 = "a" [b] r$1 ;\n'),
        Shape("many calls", "railroad-beta\n", 'r$0 = optional(nonterminal("r$1")) ;\n'),
        Shape("many marks", "railroad-ebnf-beta\na = b", "+ ", ";\n"),
        Shape("one long line", RAILROAD + "a = b", " / c$0", " ;\n"),
    ],
    ("table", "md"): [
        Shape("many rows", TABLE, "| s$0 | go | s$1 |\n"),
        Shape(
            "a tall grid",
            "```\n" + RULE + "| From state | Event   | To state |\n" + RULE,
            "| s$0    | go      | s$1  |\n" + RULE,
            "```\n",
        ),
        Shape("one long cell", TABLE + "| a | go | b", ", s$0", " |\n"),
        across(
            "many columns",
            ("<!-- -->\n\n| State \\ Event |", " e$0 |", ""),
            ("|---|", "---------|", ""),
            ("| idle |", " busy    |", ""),
            ("| busy |", " idle    |", ""),
        ),
        Shape("many tables", "", TABLE + "| s$0 | go | s$1 |\n\n"),
    ],
    ("list of arrows", "arrows"): [
        Shape("many lines", "", "s$0 --> s$1: go\n"),
        Shape("one long chain", "s", " --> s$0", "\n"),
        Shape("a tall column", "s\n", "  --> s$0\n"),
    ],
    ("PlantUML", "puml"): [
        Shape("many arrows", "@startuml\n[*] --> s\n", "s$0 --> s$1 : go\n", "@enduml\n"),
        Shape("many notes", "@startuml\n[*] --> s\n", "note left of s : n$0\n", "@enduml\n"),
    ],
    ("DOT", "dot"): [
        Shape("many arrows", "digraph {\n", "s$0 -> s$1 [label=go];\n", "}\n"),
        Shape("one long chain", "digraph { s", " -> s$0", " }\n"),
    ],
    ("Markdown", "md"): document("", "# Part $0\n\n", lambda rules: f"```abnf\n{rules}```\n\n"),
    ("xml2rfc", "xml"): document(
        "<rfc>\n",
        "<section><name>Part $0</name></section>\n",
        lambda rules: f'<sourcecode type="abnf">\n{rules}</sourcecode>\n',
        "</rfc>\n",
    ),
    ("plain RFC", "txt"): document(
        RFC, "1.  Part $0\n\n", lambda rules: f"   {rules}\n   That is all there is to it.\n\n"
    ),
    ("AsciiDoc", "adoc"): document(
        "", "== Part $0\n\n", lambda rules: f"[source,abnf]\n----\n{rules}----\n\n"
    ),
    ("reStructuredText", "rst"): document(
        "", "Part $0\n===========\n\n", lambda rules: f".. code:: abnf\n\n   {rules}\n"
    ),
}


def cost(options: argparse.Namespace, path: Path, text: str) -> Cost:
    path.write_text(text)
    command = [options.binary, "parse", path]
    best = least(measure(command) for _ in range(options.runs))
    # A reader that gives up early would look linear.
    if best.status > 1 or not best.output:
        sys.exit(f"this input was refused:\n{text[:300]}\n{best.output[:1000]}")
    return best


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a release build of triglot")
    parser.add_argument("--size", type=int, default=200_000, help="bytes in the smaller input")
    parser.add_argument("--runs", type=int, default=3, help="the best of this many counts")
    parser.add_argument("--reader", help="measure only this one")
    parser.add_argument("--shapes", action="store_true", help="print a row for each shape")
    options = parser.parse_args()

    print("| reader | shapes | CPU seconds | growth | megabytes | growth |")
    print("|---|---|--:|--:|--:|--:|")
    worst = 0.0
    for (reader, extension), shapes in READERS.items():
        if options.reader not in (None, reader):
            continue
        rows = {}
        for shape in shapes:
            with TemporaryDirectory() as folder:
                path = Path(folder, f"input.{extension}")
                small, large = (cost(options, path, shape.text(options.size * n)) for n in (1, 10))
            rows[shape.name] = (
                large.cpu,
                large.cpu / small.cpu,
                large.memory,
                large.memory / small.memory,
            )
        if not options.shapes:
            a, b, c, d = map(max, zip(*rows.values(), strict=True))
            rows = {", ".join(rows): (a, b, c, d)}
        for name, (cpu, slower, memory, larger) in rows.items():
            figures = f"{cpu:.2f} | ×{slower:.1f} | {memory:.0f} | ×{larger:.1f}"
            print(f"| {reader} | {name} | {figures} |", flush=True)
            worst = max(worst, slower, larger)
    return int(worst > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
