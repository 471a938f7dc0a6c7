"""Models and scans, each made by Argot's own commands when first asked for, and kept in a build folder."""

import json
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path
from typing import Any

from argot_cli.records.files import write_atomically
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.runner.corpus import numbered, sampled
from tools.paper.survivors import with_survivors

Measures = dict[str, Any]
"""What `argot-eval --json` prints."""
Record = dict[str, Any]

TRAINING_OPTIONS = {
    "news": "--batch-size 16 --epochs 8",
    "word": "--unit word",
    "lstm": "--network lstm",
    "pinyin": "--pinyin",
    "glyph": "--glyph",
    "hardened": "--pinyin --glyph --adversarial attacks",
}
"""A model's name is its corpus and then its parts, as reviews-word-lstm. These parts stand for options."""


@dataclass(frozen=True)
class Experiments:
    arena: Path
    build: Path
    texts: int
    defence_texts: int
    news_texts: int

    def corpus(self, model: str, part: str = "bench.jsonl") -> Path:
        return self.arena / "data" / f"{model.partition('-')[0]}.{part}"

    def model(self, name: str) -> Path:
        folder = self.build / "models" / name
        if not (folder / "model.json").exists():
            options = " ".join(TRAINING_OPTIONS.get(part, "") for part in name.split("-")).split()
            run("argot-train", "--force", "--output", folder, *options, self.corpus(name, "train.jsonl.gz"))
        return folder

    def attacks(self, name: str, options: str, source: Path | None = None) -> Path:
        folder, source = self.model(name), source or self.corpus(name)
        attacks = self._scan_path("_".join([folder.name, source.stem, *options.replace("--", "").split()]))
        if not attacks.exists():
            write_atomically(attacks, run("argot-attack", "--victim", f"onnx:{folder}", *options.split(), source))
        return attacks

    def scan(self, name: str, options: str, source: Path | None = None) -> Measures:
        attacks = self.attacks(name, options, source)
        summary = attacks.with_suffix(".json")
        if not summary.exists() or summary.stat().st_mtime < attacks.stat().st_mtime:
            write_atomically(summary, run("argot-eval", "--json", attacks))
        measures: Measures = json.loads(summary.read_bytes())
        return measures

    def accuracy(self, name: str, options: str = "") -> float:
        """On the whole bench file."""
        rate: float = self.scan(name, f"--max-queries 1 {options}")["clean_accuracy"]["rate"]
        return rate

    def news_with_targets(self) -> Path:
        """The first texts of each class, once with each other class as the target."""
        by_label = defaultdict(list)
        for record in read_records(self.corpus("news")):
            by_label[record["label"]].append(record)
        pairs = permutations(sorted(by_label), 2)
        records = (record | {"target": to} for label, to in pairs for record in by_label[label][: self.news_texts])
        return self._input(f"targets-{self.news_texts}", records)

    def survivors(self, name: str) -> Path:
        """The defences' sample, with only the candidates that restoring does not undo."""
        corpus = self.corpus(name)
        sample = sampled(numbered(read_entries(InputSpec((str(corpus),)))), self.defence_texts, seed=0)
        return self._input(f"{corpus.stem}-survivors-{self.defence_texts}", with_survivors(sample))

    def _input(self, name: str, records: Iterable[Record]) -> Path:
        path = self._scan_path(name)
        if not path.exists():
            write_atomically(path, "".join(json.dumps(record) + "\n" for record in records))
        return path

    def _scan_path(self, name: str) -> Path:
        folder = self.build / "scans"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / f"{name}.jsonl"


def read_records(path: Path) -> list[Record]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def run(*command: object) -> bytes:
    words = list(map(str, command))
    print(shlex.join(words), file=sys.stderr)
    done = subprocess.run(words, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout
