"""A separator with no meaning, inserted between two characters: 刷*单, 加 我, 免/费/领."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from argot_cli.transformations.base import Channel, Substitute, Transformation


class Separators(NamedTuple):
    """A set of similar separators. They have much the same effect, so each position gets only one of them."""

    choices: Sequence[str]
    likeness: float


ZERO_WIDTH = Separators("\N{ZERO WIDTH SPACE}", 1.0)
SPACE = Separators(" ", 0.97)
STAR = Separators("*", 0.95)
DOTS = Separators(".·'`、", 0.95)
"""No comma: a reader would part the sentence there."""
LINES = Separators("_-/|~^", 0.95)
EMOJI = Separators("🔸🔹🔺⚪🔘💠", 0.92)
"""Plain shapes. They have no name that could be read as a word, and no feeling."""
FILLERS = Separators("丶丨丿灬", 0.9)
"""Single strokes, which a program takes for Chinese characters and a reader skips."""
RUNS = Separators(("..", "...", "**", "--", "~~", "//", "__", " . "), 0.9)

INSIDE_WORDS = (ZERO_WIDTH, SPACE, STAR, DOTS, LINES, EMOJI, FILLERS, RUNS)
BETWEEN_WORDS = (SPACE, STAR, LINES)
"""The separators for a word boundary. A dot there would split the sentence."""
THROUGHOUT = (SPACE, DOTS, LINES)
LONGEST_SPACED_WORD = 6


class Insert(Transformation):
    name = "insert"
    channel = Channel.LITERAL

    def for_word(self, word: str, readings: Sequence[str]) -> Iterator[Substitute]:
        for at in range(1, len(word)):
            if readings[at - 1] and readings[at]:
                for separator, likeness in _chosen(INSIDE_WORDS, word[at - 1 : at + 1]):
                    yield Substitute(f"{word[:at]}{separator}{word[at:]}", likeness)
        if 2 < len(word) <= LONGEST_SPACED_WORD and all(readings):
            for separator, likeness in _chosen(THROUGHOUT, word):
                yield Substitute(separator.join(word), likeness)

    def for_pair(self, pair: str, readings: Sequence[str]) -> list[Substitute]:
        """A separator between two words, since a filter's keyword, such as 加我, need not be one word."""
        return [Substitute(separator.join(pair), likeness) for separator, likeness in _chosen(BETWEEN_WORDS, pair)]


def _chosen(sorts: Sequence[Separators], place: str) -> list[tuple[str, float]]:
    """One of each sort for these characters. It is fixed for them, yet varies over a text, so training sees all."""
    checksum = zlib.crc32(place.encode("utf-8", "surrogatepass"))
    return [(choices[checksum % len(choices)], likeness) for choices, likeness in sorts]
