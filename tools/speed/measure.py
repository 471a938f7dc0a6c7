"""Timing a command, and weighing its memory."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

CommandLine = Sequence[str | Path]

# Linux counts a parent's memory towards the peak of a child that it starts, so a small process starts it.
_STOPWATCH = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=figures)
sys.exit(os.waitstatus_to_exitcode(status))
"""
_RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class MeasurementError(Exception):
    pass


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the command and its children."""
    megabytes: float
    """The peak of its largest process."""


def measure(command: CommandLine, output: Path = Path(os.devnull)) -> Cost:
    with tempfile.NamedTemporaryFile("r") as figures, output.open("wb") as out:
        watched = [sys.executable, "-IS", "-c", _STOPWATCH, figures.name, *command]
        done = subprocess.run(watched, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE)
        if done.returncode:
            said = done.stderr.decode(errors="replace")[-500:]
            raise MeasurementError(f"{shlex.join(map(str, command))} exited with {done.returncode}: {said}")
        wall, cpu, peak = map(float, figures.read().split())
    return Cost(wall, cpu, peak / _RSS_UNITS_PER_MB)


def median_walls(commands: Sequence[CommandLine], runs: int) -> list[float]:
    """The commands take turns, so that a busy moment slows all alike. A first round warms the caches."""
    rounds = [[measure(command).wall for command in commands] for _ in range(runs + 1)]
    return [statistics.median(walls) for walls in zip(*rounds[1:], strict=True)]
