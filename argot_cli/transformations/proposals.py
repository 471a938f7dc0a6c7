"""Proposals: the edits that transformations suggest, before any constraint has judged them.

A review has thousands of them, so they are rows of one NumPy array.
"""

from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from argot_cli.language.joined import Indexes, lengths_of
from argot_cli.language.ngrams import code_points
from argot_cli.transformations.kinds import ALL_KINDS

PACKED_CHARACTERS = 4
"""How many characters of a substitute, and how many rivals, a packed row holds."""


class EditType(IntEnum):
    """What a reader has to do to undo an edit."""

    CHARACTER = 0
    """Guess one character from another."""
    SPLIT = 1
    """Put a character together from its parts."""
    HOMOPHONE = 2
    """Recognise a word from another word with the same sound."""
    REORDER = 3
    """Put a word's characters back in order."""
    SYNONYM = 4
    """Accept another word in this place."""
    SYMBOL = 5
    """Guess characters from letters, digits or emoji."""
    LITERAL = 6
    """Nothing: it is read as it stands."""


ROW = np.dtype(
    [
        ("kind", "<u2"),
        ("type", "u1"),
        ("by_sound", "?"),
        *((name, "<u4") for name in ("width", "length", "cost", "first", "last")),
        ("likeness", "<f4"),
        ("claimed", "<f4"),
        ("characters", "<u4", PACKED_CHARACTERS),
        ("rivals", "<u4", PACKED_CHARACTERS),
    ]
)
"""A packed proposal. Characters are code points, padded with 0.

- `kind` is its place in ALL_KINDS. A kind that only a record names counts as `custom`.
- `by_sound` says whether the reader gets back to the original by saying it.
- `width` is how many characters it replaces, and `cost` is its Levenshtein distance.
- `length`, `first`, `last` and `characters` describe the substitute.
- `claimed` is the similarity that the record gave it, if it is one of the record's own candidates, and otherwise NaN.
- `rivals` are the commonest other characters that the substitute could stand for."""

KIND_NUMBERS = {kind: number for number, kind in enumerate(ALL_KINDS)}


def pack(
    originals: Sequence[str], changed: Sequence[str], keep_whole: NDArray[np.bool_], trim_start: bool = True
) -> tuple[Indexes, NDArray[np.void], list[str]]:
    """The smallest edit that turns each original into its changed form, and takes and gives at least one character.

    It returns their offsets in the originals, their rows and their substitutes. A row has only what the strings show.
    """
    old_length, new_length = lengths_of(originals), lengths_of(changed)
    most = np.where(keep_whole, 0, np.minimum(old_length, new_length) - 1)
    head = np.minimum(cpdist(originals, changed, scorer=Prefix.similarity, dtype=np.int64), most * trim_start)
    trimmed = np.minimum(cpdist(originals, changed, scorer=Postfix.similarity, dtype=np.int64) + head, most)
    joined, first, length = "".join(changed), new_length.cumsum() - new_length + head, new_length - trimmed
    codes, columns = code_points(joined), np.arange(PACKED_CHARACTERS)
    rows = np.zeros(len(originals), ROW)
    rows["width"], rows["length"], rows["claimed"] = old_length - trimmed, length, np.nan
    rows["cost"] = cpdist(originals, changed, scorer=Levenshtein.distance)
    rows["first"], rows["last"] = codes[first], codes[first + length - 1]
    rows["characters"] = codes.take(first[:, None] + columns, mode="clip") * (columns < length[:, None])
    return head, rows, [joined[start:end] for start, end in zip(first.tolist(), (first + length).tolist(), strict=True)]


class Proposals(NamedTuple):
    """Proposals as columns."""

    start: NDArray[np.intp]
    rows: NDArray[np.void]
    """Of the type ROW."""
    to: Sequence[str]
    kind: Sequence[str]

    @classmethod
    def join(cls, parts: Sequence[Proposals]) -> Proposals:
        if len(filled := [part for part in parts if part.to]) < 2:
            return filled[0] if filled else cls(np.empty(0, np.intp), np.empty(0, ROW), [], [])
        start, rows, to, kind = zip(*filled, strict=True)
        return cls(np.concatenate(start), np.concatenate(rows), list(chain(*to)), list(chain(*kind)))

    def take(self, indexes: NDArray[np.intp]) -> Proposals:
        listed = indexes.tolist()
        to, kind = (list(map(column.__getitem__, listed)) for column in (self.to, self.kind))
        return Proposals(self.start[indexes], self.rows.take(indexes), to, kind)

    def moved(self, by: int) -> Proposals:
        return self._replace(start=self.start + by)

    def in_order(self) -> Proposals:
        """Of their starts. Those with the same start keep their order."""
        return self.take(self.start.argsort(kind="stable")) if (np.diff(self.start) < 0).any() else self
