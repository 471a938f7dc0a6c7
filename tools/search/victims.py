"""The victims that the guided search is fitted on. None is the benchmark's, and none is attacked on its texts."""

import gzip
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from argot_cli.language.segmentation import load_segmenter

Record = dict[str, Any]

NETWORKS = {
    "moderation-char": "--width 64 --epochs 2",
    "reviews-word": "--unit word --width 48 --epochs 2",
    "reviews-lstm": "--network lstm --dimensions 48 --width 48 --epochs 2 --max-length 120",
    "titles-char": "--width 64 --epochs 3",
    "news-word": "--unit word --width 48 --epochs 6 --batch-size 32 --max-length 500",
}
"""The options of argot-train for each."""
HELD_OUT = 300
_MOST_TRAINING_TEXTS = 10_000
_KEYWORDS = 60


def corpus(arena: Path, victim: str) -> list[Record]:
    """Its training file. The first HELD_OUT records are attacked, and the victim learns from the others."""
    with gzip.open(arena / "data" / f"{victim.partition('-')[0]}.train.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))[: HELD_OUT + _MOST_TRAINING_TEXTS]


def network(arena: Path, build: Path, name: str) -> Path:
    """The model's folder. It is trained if it is not there yet."""
    if not (build / name).exists():
        lines = "".join(json.dumps(record) + "\n" for record in corpus(arena, name)[HELD_OUT:])
        command = [sys.executable, "bin/argot-train", "--seed=7", f"--output={build / name}", *NETWORKS[name].split()]
        subprocess.run(command, input=lines, text=True, check=True)
    return build / name


def keywords(records: Sequence[Record]) -> list[str]:
    """Every second one of the words that best tell spam from the rest."""
    cut = load_segmenter()
    counts = {label: Counter[str]() for label in ("spam", "safe")}
    for record in records:
        counts[record["label"]].update({word for word in cut(record["text"]) if len(word) > 1 and not word.isascii()})
    ranked = sorted(counts["spam"], key=lambda word: (-counts["spam"][word] / (1 + counts["safe"][word]), word))
    return ranked[: 2 * _KEYWORDS : 2]
