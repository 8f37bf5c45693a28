"""Seeded inputs for the benchmarks that need more than a machine."""

import json
import random
from itertools import pairwise
from pathlib import Path

SPEC = Path(__file__).parent.parent / "specs" / "circuit-breaker.md"
WORDS = (
    "the a client server sends receives request reply when after before each must may frame "
    "stream header timer limit is of and `max_size` **never** [section](other.md#part)"
)


def sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(WORDS.split(), k=rng.randint(6, 14))) + "."


def page(rng: random.Random) -> str:
    """About 4 kB of what manuals hold: headings, prose, a list, a command, and some a table."""
    parts = [f"# {sentence(rng)}"]
    for _ in range(4):
        parts.append(f"## {sentence(rng)}")
        parts += ["\n".join(sentence(rng) for _ in range(5)) for _ in range(2)]
    parts.append("\n".join(f"- {sentence(rng)}" for _ in range(4)))
    parts.append("```sh\nserver --listen 8080\nclient --retry 3\n```")
    if rng.random() < 0.2:
        rows = "\n".join(f"| `option{row}` | {sentence(rng)} |" for row in range(4))
        parts.append(f"| option | effect |\n|---|---|\n{rows}")
    return "\n\n".join(parts) + "\n"


def write_tree(folder: Path, files: int, specs: int) -> None:
    """Each spec has a grammar, a text diagram, Mermaid and a pin."""
    rng = random.Random(1)
    spec = SPEC.read_text(encoding="utf-8")
    for number in range(files):
        text = page(rng)
        if number % (files // specs) == 0:
            text += "\n" + spec.replace("spec breaker", f"spec breaker{number}")
        path = folder / f"part{number // 100}" / f"page{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def json_text(size: int) -> str:
    """An indented array of records, of about `size` bytes."""
    rng = random.Random(1)
    records: list[str] = []
    while size > 0:
        record = {
            "id": rng.randrange(10**9),
            "note": sentence(rng) + '\n"quoted"',
            "score": rng.uniform(-1e6, 1e6),
            "tags": [rng.choice([True, False, None]) for _ in range(3)],
            "owner": {"name": sentence(rng), "place": [rng.random(), rng.random()]},
        }
        records.append(json.dumps(record, indent=2))
        size -= len(records[-1])
    return "[" + ",\n".join(records) + "]"


ORDERS = """stateDiagram-v2
    [*] --> Open
    Open --> Open: add_item [items < 200 && price <= 5000] / items++
    Open --> Open: remove_item [items > 0] / items--
    Open --> Paid: pay [items > 0]
    Paid --> [*]: ship
"""


def write_log(path: Path, runs: int, length: int) -> None:
    """Interleaved runs of ORDERS, each of `length` events, of which all but the last have guards."""
    events = ["remove_item" if step % 3 == 2 else "add_item" for step in range(length - 2)]
    with path.open("w") as log:
        for step, event in enumerate([*events, "pay", "ship"]):
            for run in range(runs):
                record = {
                    "time": f"2030-01-01T12:{step % 60:02}:{run % 60:02}Z",
                    "level": "info",
                    "order": f"order-{run * 7919 % runs}",
                    "event": event,
                    "price": (run + step) % 5000,
                }
                log.write(json.dumps(record, separators=(",", ":")) + "\n")


STATUSES = ["pending", "running", "failed", "done", "cancelled"]
NOUNS = ["order", "ticket", "parcel", "claim", "lease"]
VERBS = ["packed", "signed", "held", "sent"]
# A function, and a table, in each language.
LANGUAGES = {
    "py": ('def {name}(item):\n    """{note}"""\n    return log(item, "{word}")\n', "T = {{{}}}\n"),
    "ts": (
        '// {note}\nfunction {name}(it: I) {{\n  return log(it, "{word}");\n}}\n',
        "const T = {{{}}};\n",
    ),
}


def machine_states() -> list[list[str]]:
    """Twenty machines. Each has three states that any program mentions, and three of its own."""
    names = [f"{noun}_{verb}" for noun in NOUNS for verb in VERBS]
    return [
        [
            STATUSES[0],
            name,
            f"{name}_twice",
            STATUSES[1 + at % 2],
            f"{name}_late",
            STATUSES[3 + at % 2],
        ]
        for at, name in enumerate(names)
    ]


def write_sources(folder: Path, files: int) -> None:
    """Files of 6 kB. A quarter mention two common states, and one in 200 all of a machine's."""
    rng, machines = random.Random(1), machine_states()
    for number in range(files):
        extension = rng.choice(list(LANGUAGES))
        function, table = LANGUAGES[extension]
        states = machines[number // 200 % len(machines)]
        words = WORDS.split()[:12] + (rng.sample(STATUSES, 2) if number % 4 == 0 else [])
        words = states if number % 200 == 0 else words
        text = "\n".join(
            function.format(name=f"handle{at}", note=sentence(rng), word=rng.choice(words))
            for at in range(50)
        )
        if number % 200 == 0 and number // 200 < len(machines):
            text += table.format(
                ", ".join(f'"{a}": ["{b}", "pending"]' for a, b in pairwise(states))
            )
            arrows = "".join(f"{a} --> {b}\n{a} --> pending\n" for a, b in pairwise(states))
            (folder / f"{states[1]}.md").write_text(f"```mermaid\nstateDiagram-v2\n{arrows}```\n")
        path = folder / f"part{number // 20}" / f"module{number}.{extension}"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
