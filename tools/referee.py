"""Runs the arena's referee, which attacks one of the arena's victims and scores the attack independently."""

import json
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.speed.measure import measure

Figures = dict[str, Any]
"""The JSON object that one of the arena's programs prints."""


def _is_written(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


@dataclass(frozen=True)
class Referee:
    """Its results are cached in the folder `build`, so that a second run does only what is missing.

    In each method, `options` are the referee's, and then after `--` those of argot-attack.
    """

    arena: Path
    build: Path

    def score(self, victim: str, options: str) -> Figures:
        keep = ("--keep", self._path(victim, options, "jsonl"))
        return self._cached(self._path(victim, options, "json"), "referee", victim, *keep, *shlex.split(options))

    def has_score(self, victim: str, options: str) -> bool:
        return _is_written(self._path(victim, options, "json"))

    def records(self, victim: str, options: str) -> Path:
        """What argot-attack wrote."""
        self.score(victim, options)
        return self._path(victim, options, "jsonl")

    def posted(self, options: str) -> Figures:
        """One of the arena's measures on the disguises that people posted."""
        return self._cached(self._path("posted", options, "json"), "posted", *shlex.split(options))

    def victim_option(self, victim: str) -> str:
        """The value of --victim that serves it, for a scan with no referee."""
        return "cmd:" + shlex.join([sys.executable, str(self.arena / "serve"), victim])

    def _path(self, victim: str, options: str, suffix: str) -> Path:
        words = (Path(word).name for word in shlex.split(options))
        stem = re.sub(r"\W+", "-", " ".join([victim, *words]))[-150:]
        return self.build / f"{stem}.{suffix}"

    def _cached(self, path: Path, program: str, *arguments: str | Path) -> Figures:
        if not _is_written(path):
            print(path.stem, file=sys.stderr)
            self.build.mkdir(parents=True, exist_ok=True)
            measure([sys.executable, self.arena / program, *arguments], path)
        figures: Figures = json.loads(path.read_bytes())
        return figures
