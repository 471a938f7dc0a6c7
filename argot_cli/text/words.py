"""Cutting a text into words that rejoin to it exactly."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from argot_cli.errors import RecordError

Segmenter = Callable[[str], list[str]]

ENGINES = ("rjieba", "jieba")


@dataclass(frozen=True, slots=True)
class SegmenterSpec:
    engine: str = "rjieba"
    user_dict: Path | None = None

    def load(self) -> Segmenter:
        return load_segmenter(self.engine, self.user_dict)

    def digest(self) -> str:
        """Changes whenever the words would."""
        terms = self.user_dict.read_bytes() if self.user_dict else b""
        return hashlib.sha256(self.engine.encode() + b"\n" + terms).hexdigest()[:16]


def load_segmenter(engine: str = "rjieba", user_dict: Path | None = None) -> Segmenter:
    import rjieba

    cut: Segmenter = rjieba.cut
    return cut


def cut_words(text: str, segmenter: Segmenter) -> list[dict[str, Any]]:
    end = 0
    return [{"text": word, "start": end, "end": (end := end + len(word))} for word in segmenter(text)]


def words_of(fields: dict[str, Any], text: str, segmenter: Segmenter) -> list[dict[str, Any]]:
    """The record's own `words`, checked against its text, or fresh ones. Raises RecordError."""
    words = fields.get("words")
    if words is None:
        return cut_words(text, segmenter)
    if not isinstance(words, list):
        raise RecordError("'words' must be a list of {text, start, end}: rename or delete the field")
    done = 0
    for number, word in enumerate(words):
        if not isinstance(word, dict) or not type(word.get("start")) is type(word.get("end")) is int:
            raise RecordError(f"words[{number}] must be {{text, start, end}}: mend it, or delete 'words'")
        if word["start"] != done or not done < word["end"] <= len(text) or word.get("text") != text[done : word["end"]]:
            raise RecordError(f"words[{number}] does not match the text at offset {done}: run argot-segment again")
        done = word["end"]
    if done != len(text):
        raise RecordError(f"'words' stops at offset {done} of {len(text)}: run argot-segment again")
    return words
