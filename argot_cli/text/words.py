"""Cutting a text into words that rejoin to it exactly."""

from collections.abc import Callable
from pathlib import Path

Segmenter = Callable[[str], list[str]]


def load_segmenter(engine: str = "rjieba", user_dict: Path | None = None) -> Segmenter:
    import rjieba

    cut: Segmenter = rjieba.cut
    return cut
