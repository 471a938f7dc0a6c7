"""Scans as the arena's referee and reader judge them. Verdicts are kept, so that a second run does what is missing."""

import json
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools.speed.measure import measure

Verdict = dict[str, Any]

_OTHER_TEXTS = slice(1000, 2000)
"""Lines of a bench file that no measured scan reaches."""


@dataclass(frozen=True)
class Referee:
    arena: Path
    build: Path

    def judge(self, victim: str, options: str) -> Verdict:
        """`options` are the referee's, and then after `--` the attack's."""
        stem = self._stem(victim, options)
        command: list[str | Path] = [self.arena / "referee", victim, "--keep", f"{stem}.jsonl", *shlex.split(options)]
        return self._kept(Path(f"{stem}.json"), command)

    def read(self, victim: str, options: str, texts: int) -> Verdict:
        """Of a scan that has been judged."""
        stem = self._stem(victim, options)
        return self._kept(Path(f"{stem}.read.json"), [self.arena / "reader", f"{stem}.jsonl", "-n", str(texts)])

    def profile(self, victim: str) -> Path:
        """Learned from other texts than the measured ones."""
        profile, corpus = self.build / f"{victim}.profile", self.build / "others.jsonl"
        if not profile.exists():
            lines = (self.arena / "data" / f"{victim.partition('-')[0]}.bench.jsonl").read_bytes().splitlines(True)
            corpus.write_bytes(b"".join(lines[_OTHER_TEXTS]))
            serve = shlex.join([sys.executable, str(self.arena / "serve"), victim])
            measure(
                ["argot-attack", "--victim", f"cmd:{serve}", "--max-perturbation=0.45", "--profile", profile, corpus]
            )
        return profile

    def _stem(self, victim: str, options: str) -> Path:
        words = (Path(word).name for word in shlex.split(options))
        return self.build / re.sub(r"\W+", "-", " ".join([victim, *words]))[-150:]

    def _kept(self, path: Path, script: list[str | Path]) -> Verdict:
        if not path.exists() or not path.stat().st_size:
            print(path.stem, file=sys.stderr)
            measure([sys.executable, *script], path)
        verdict: Verdict = json.loads(path.read_bytes())
        return verdict
