"""Measuring a command's wall time and peak memory."""

import os
import shlex
import signal
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

CommandLine = Sequence[str | Path]

# Linux counts a parent's memory towards the peak of a child that it starts, so a small process starts it.
_TIMER = """
import os, signal, sys, time
began = time.perf_counter()
child = os.posix_spawnp(sys.argv[3], sys.argv[3:], os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGTERM))
signal.alarm(int(sys.argv[2]))
_, status, usage = os.wait4(child, 0)
with open(sys.argv[1], "w") as figures:
    print(time.perf_counter() - began, usage.ru_maxrss, file=figures)
sys.exit(abs(os.waitstatus_to_exitcode(status)))
"""
RSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class MeasurementError(Exception):
    pass


class TooSlowError(MeasurementError):
    pass


class Cost(NamedTuple):
    wall: float
    megabytes: float
    """The peak of its largest process."""


def measure(command: CommandLine, output: Path = Path(os.devnull), limit: int = 0) -> Cost:
    """Raises TooSlowError if it takes more than `limit` seconds; 0 sets no limit."""
    with tempfile.NamedTemporaryFile("r") as figures, output.open("wb") as out:
        watched = [sys.executable, "-IS", "-c", _TIMER, figures.name, str(limit), *command]
        done = subprocess.run(watched, stdin=subprocess.DEVNULL, stdout=out, stderr=subprocess.PIPE)
        if limit and done.returncode == signal.SIGTERM:
            raise TooSlowError(f"over {limit}")
        if done.returncode:
            stderr = done.stderr.decode(errors="replace")[-500:]
            raise MeasurementError(f"{shlex.join(map(str, command))} exited with {done.returncode}: {stderr}")
        wall, peak = map(float, figures.read().split())
    return Cost(wall, peak / RSS_UNITS_PER_MB)


def median_walls(commands: Sequence[CommandLine], runs: int) -> list[float]:
    """The commands take turns, so that a busy moment slows all alike. A first round warms the caches."""
    rounds = [[measure(command).wall for command in commands] for _ in range(runs + 1)]
    return [statistics.median(walls) for walls in zip(*rounds[1:], strict=True)]
