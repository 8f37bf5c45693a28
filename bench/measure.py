"""Runs a command, and says what it cost."""

import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    """Seconds, and megabytes resident at the peak."""

    cpu: float
    wall: float
    memory: float
    status: int
    output: str


def measure(command: Command, folder: Path | None = None) -> Cost:
    """`cpu` is user and system time on all cores. `output` holds both streams."""
    with TemporaryDirectory() as scratch:
        peak, printed = Path(scratch, "peak"), Path(scratch, "printed")
        # A child inherits its parent's peak, so the peak is taken by GNU time, which is small.
        timed: Command = ["time", "--quiet", "--format=%M", f"--output={peak}", *command]
        with printed.open("wb") as sink:
            start = time.perf_counter()
            child = subprocess.Popen(
                timed, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink
            )
            _, status, usage = os.wait4(child.pid, 0)
            wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        return Cost(
            cpu=usage.ru_utime + usage.ru_stime,
            wall=wall,
            memory=int(peak.read_text()) / 1000,
            status=child.returncode,
            output=printed.read_text(errors="replace"),
        )


def least(costs: Iterable[Cost]) -> Cost:
    """The best of several runs of one command, since noise only ever adds."""
    runs = list(costs)
    return Cost(
        cpu=min(run.cpu for run in runs),
        wall=min(run.wall for run in runs),
        memory=min(run.memory for run in runs),
        status=max(run.status for run in runs),
        output=runs[-1].output,
    )
