"""The channel: what each written unit may stand for, and at what cost, -log P(unit | original).

A unit is a character, or a few that stand together for one: 女子, `fu`, an emoji sequence. Its originals are grouped by
their usual syllable, which is how the lexicon is indexed. tools/restore/channel.py builds the table from the kinds.
"""

from enum import IntEnum
from functools import cache

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from argot_cli.language.ngrams import code_points
from argot_cli.restore.decoder.arrays import FOLDER, Integers

CHANNEL = FOLDER / "channel.npz"
KINDS = (
    *("", "pinyin", "dialect", "glyph", "variant", "script", "unicode", "split", "latin", "digit", "emoji"),
    *("shuffle", "insert", "repeat", "learned"),
)
"""By number. The first is that of a character which stands for itself."""
STEPS_A_NAT = 8
IMPOSSIBLE = 255
LARGEST_GROUP = 256
EXACT_ROW = LARGEST_GROUP
"""The costs begin with a lone 0 here, so that the row at EXACT_ROW - rank admits the original with that rank alone."""


class Category(IntEnum):
    EDGE = 0
    """What parts the texts of a batch."""
    CHINESE = 1
    LETTER = 2
    DIGIT = 3
    FOREIGN = 4
    PUNCTUATION = 5
    SPACE = 6
    SYMBOL = 7
    EMOJI = 8


class ChannelTable:
    """Characters have the ids of the n-gram model, and further ones for rarer characters, letters and digits."""

    def __init__(self) -> None:
        with np.load(CHANNEL) as stored:
            self.characters: NDArray[np.uint32] = stored["characters"]
            self.syllables: Integers = stored["syllables"].astype(np.intp)
            self.ranks: Integers = stored["ranks"].astype(np.intp)
            """By id: a character's usual syllable, and its place among the characters with that syllable."""
            self._folded: NDArray[np.uint32] = stored["folded"] ^ np.arange(len(stored["folded"]), dtype=np.uint32)
            self.categories: NDArray[np.uint8] = stored["categories"]
            self.ids: NDArray[np.uint16] = stored["ids"]
            self.units: NDArray[np.uint16] = stored["units"]
            """By folded code point. Unit 0 stands for nothing."""
            self.first_groups: Integers = stored["first_groups"].astype(np.intp)
            self.group_syllables: Integers = stored["group_syllables"].astype(np.intp)
            self.group_rows: Integers = stored["group_rows"].astype(np.intp)
            self.group_costs = stored["group_costs"] / np.float32(STEPS_A_NAT)
            """The least in each group."""
            self.costs: NDArray[np.uint8] = stored["costs"]
            self.kinds: NDArray[np.uint8] = stored["kinds"]
            """At a group's row plus an original's rank."""
            self.long_spellings = _lines(stored["long_units"])
            self.long_units = AhoCorasick(self.long_spellings)
            """Those of several characters. They are numbered from 1."""
            self.phrases = [line.split("\t") for line in _lines(stored["phrases"])]
            """The disguises of several characters at once: written, original, kind and cost."""
            self.latin_words = dict(zip(_lines(stored["latin_words"]), stored["latin_costs"].tolist(), strict=True))
            """What people write in letters as it is, such as `app`, each with -log P(word | letters)."""
        self.syllable_count = int(self.syllables.max()) + 1

    def fold(self, text: str) -> NDArray[np.uint32]:
        """The code points, with letters and digits as plain lower case, and traditional characters as simplified."""
        return self._folded.take(code_points(text), mode="clip")

    def folded(self, text: str) -> str:
        return as_text(self.fold(text))

    def encode(self, text: str) -> Integers:
        return self.ids.take(self.fold(text)).astype(np.intp)

    def decode(self, ids: Integers) -> str:
        return as_text(self.characters.take(ids))


def as_text(codes: NDArray[np.uint32]) -> str:
    return codes.tobytes().decode("utf-32-le")


def _lines(stored: NDArray[np.uint8]) -> list[str]:
    return stored.tobytes().decode().split("\n")


@cache
def load_channel() -> ChannelTable:
    return ChannelTable()
