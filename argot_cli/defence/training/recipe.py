"""Everything, the data aside, that decides what argot-train produces."""

from dataclasses import dataclass
from pathlib import Path

UNITS = ("char", "word")
NETWORKS = ("cnn", "lstm")
POOLINGS = ("max", "mean")


@dataclass(frozen=True)
class Recipe:
    unit: str = "char"
    network: str = "cnn"
    pooling: str = "max"
    dimensions: int = 64
    width: int = 96
    vectors: Path | None = None
    pinyin: bool = False
    glyph: bool = False
    epochs: int = 4
    batch_size: int = 64
    learning_rate: float = 0.005
    max_length: int = 1000
    validation: float = 0.05
    seed: int = 0
    device: str = "cpu"
