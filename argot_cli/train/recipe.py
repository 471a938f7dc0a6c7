"""The hyperparameters: everything but the data that decides what argot-train produces."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

UNITS = ("char", "word")
NETWORKS = ("cnn", "lstm")
ADVERSARIES = ("variants", "attacks")

MOST_DIMENSIONS = 4096
FEWEST_STEPS = 200
"""Unless the epochs are given, a small corpus gets as many as make this many steps."""

SMALL_ONLY = ("unit", "network", "dimensions", "width", "vectors")
BASE_ONLY = ("base", "layers")


class Schedule(NamedTuple):
    epochs: int
    batch_size: int
    learning_rate: float


FROM_NOTHING = Schedule(4, 64, 0.005)
FINE_TUNING = Schedule(4, 32, 0.00005)


@dataclass(frozen=True)
class Recipe:
    base: str | None = None
    """The Hugging Face model to fine-tune, in place of a small network."""
    layers: int | None = None
    unit: str = "char"
    network: str = "cnn"
    dimensions: int = 64
    width: int = 96
    vectors: Path | None = None
    pinyin: bool = False
    glyph: bool = False
    adversarial: str | None = None
    adversarial_rate: float = 0.15
    adversarial_weight: float = 1.0
    epochs: int | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    max_length: int = 1000
    validation: float = 0.05
    seed: int = 0
    device: str | None = None

    def schedule(self, texts: int) -> Schedule:
        usual = FINE_TUNING if self.base else FROM_NOTHING
        batch_size = self.batch_size or usual.batch_size
        epochs = self.epochs or max(usual.epochs, math.ceil(FEWEST_STEPS / math.ceil(texts / batch_size)))
        return Schedule(epochs, batch_size, self.learning_rate or usual.learning_rate)
