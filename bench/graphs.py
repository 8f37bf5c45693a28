"""Holds the PlantUML and DOT readers to the programs themselves.

    python3 bench/graphs.py TRIGLOT FILE...

A file is right if triglot reads the arrows that `plantuml` or `dot` draws, with the same words on
them. It is refused if triglot rejects it, and wrong otherwise. A file that the program itself cannot
draw, as when it includes another that is missing, is left out. So are the arrows from a history.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Arrow = tuple[str, str, str]
MARKER = "*"


def run(*command: str, given: bytes | None = None) -> bytes | None:
    done = subprocess.run(command, input=given, capture_output=True, check=False)
    return None if done.returncode else done.stdout


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def by_graphviz(path: Path) -> list[Arrow] | None:
    out = run("dot", "-Tjson", str(path))
    if not out:
        return None
    graph = json.loads(out, strict=False)

    def words(item: dict[str, Any], keys: list[str]) -> str:
        drawn: list[dict[str, str]] = next((item[key] for key in keys if key in item), [])
        return "".join(step["text"] for step in drawn if step["op"] == "T")

    def name(node: dict[str, Any]) -> str:
        is_frameless = "_draw_" not in node or node.get("shape") == "point"
        return MARKER if is_frameless and not words(node, ["_ldraw_"]).strip() else node["name"]

    names = {node["_gvid"]: name(node) for node in graph.get("objects", [])}
    arrows = []
    for edge in (edge for edge in graph.get("edges", []) if "_draw_" in edge):
        ends = [names[edge["tail"]], names[edge["head"]]]
        if "_tdraw_" in edge and "_hdraw_" not in edge:
            ends.reverse()
        arrows.append((ends[0], ends[1], letters(words(edge, ["_ldraw_", "_tldraw_", "_hldraw_"]))))
    return arrows


def by_plantuml(path: Path) -> list[Arrow] | None:
    """Through the SVG, since the SCXML reverses an arrow that is written `<--`."""
    out = run("plantuml", "-tsvg", "-pipe", given=path.read_bytes())
    if out is None:
        return None
    arrows = []
    for group in ElementTree.fromstring(out).iterfind(".//{*}g[@class='link']"):
        line = group.find("{*}path")
        ends = re.split(r"-(backto|to)-", line.get("id", "") if line is not None else "")
        if len(ends) == 3 and not ends[0].startswith("*historical"):
            names = [re.sub(r"-\d+$", "", end) for end in (ends[0], ends[2])]
            names = [MARKER if name.startswith("*") else name for name in names]
            if ends[1] == "backto":
                names.reverse()
            label = "".join(text.text or "" for text in group.iterfind(".//{*}text"))
            arrows.append((names[0], names[1], letters(label)))
    return arrows


def by_triglot(binary: str, path: Path) -> list[Arrow] | None:
    out = run(binary, "parse", "--format", "json", str(path))
    if not out:
        return None

    def name(node: str) -> str:
        return MARKER if node.startswith("[*]") else node

    edges = (edge for edge in json.loads(out)["edges"] if not edge["from"].startswith("[*]history"))
    return [(name(edge["from"]), name(edge["to"]), letters(edge["label"] or "")) for edge in edges]


def main() -> int:
    grades: Counter[str] = Counter()
    for path in map(Path, sys.argv[2:]):
        drawn = by_graphviz(path) if path.suffix in (".dot", ".gv") else by_plantuml(path)
        read = by_triglot(sys.argv[1], path)
        lacking, extra = Counter(drawn) - Counter(read), Counter(read) - Counter(drawn)
        if drawn is None:
            grade = "left out"
        elif read is None:
            grade = "refused"
        else:
            grade = "wrong" if lacking or extra else "right"
        grades[grade] += 1
        if grade in ("refused", "wrong"):
            print(f"{path}: {grade}: lacks {list(lacking)[:3]}, adds {list(extra)[:3]}")
    print(", ".join(f"{count} {grade}" for grade, count in sorted(grades.items())))
    return int("wrong" in grades)


if __name__ == "__main__":
    sys.exit(main())
