"""Proposals: the edits that transformations suggest, before any constraint has judged them.

A review has thousands of them. So each is packed into bytes once, and cached by its character or word; a text's
proposals are then those bytes joined, and read as one NumPy array.
"""

import math
import struct
from codecs import utf_32_le_encode
from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.transformations.kinds import ALL_KINDS, CUSTOM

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

_pack = struct.Struct(f"<HB?5I2f{4 * PACKED_CHARACTERS}s{4 * PACKED_CHARACTERS}s").pack
KIND_NUMBERS = {kind: number for number, kind in enumerate(ALL_KINDS)}

PackedProposals = tuple[bytes, tuple[str, ...], tuple[str, ...]]
"""Proposals that start at one position: their rows, their substitutes and their kinds."""
NO_PROPOSALS: PackedProposals = (b"", (), ())


def pack(
    width: int,
    to: str,
    kind: str,
    edit_type: EditType,
    cost: int,
    likeness: float,
    by_sound: bool = False,
    rivals: str = "",
    claimed: float = math.nan,
) -> bytes:
    """One ROW."""
    number, first, last = KIND_NUMBERS.get(kind, KIND_NUMBERS[CUSTOM]), ord(to[0]), ord(to[-1])
    characters, others = utf_32_le_encode(to, "surrogatepass")[0], utf_32_le_encode(rivals)[0]
    return _pack(number, edit_type, by_sound, width, len(to), cost, first, last, likeness, claimed, characters, others)


class Proposals(NamedTuple):
    """Proposals as columns."""

    start: NDArray[np.intp]
    rows: NDArray[np.void]
    """Of the type ROW."""
    to: Sequence[str]
    kind: Sequence[str]

    @classmethod
    def join(cls, placed: Iterable[tuple[int, PackedProposals]]) -> Proposals:
        """Each group is given with the position where it starts."""
        starts, counts, rows = [], [], []
        to: list[str] = []
        kind: list[str] = []
        for start, (more_rows, more_to, more_kinds) in placed:
            starts.append(start)
            counts.append(len(more_to))
            rows.append(more_rows)
            to += more_to
            kind += more_kinds
        return cls(np.array(starts, np.intp).repeat(counts), np.frombuffer(b"".join(rows), ROW), to, kind)

    def take(self, indexes: NDArray[np.intp]) -> Proposals:
        listed = indexes.tolist()
        to, kind = (list(map(column.__getitem__, listed)) for column in (self.to, self.kind))
        return Proposals(self.start[indexes], self.rows.take(indexes), to, kind)

    def by_start(self) -> list[tuple[int, PackedProposals]]:
        """The inverse of `join`, with one group for each position, in order."""
        start, rows, to, kind = self.take(self.start.argsort(kind="stable"))
        starts, firsts = np.unique(start, return_index=True)
        groups = map(slice, firsts.tolist(), [*firsts[1:].tolist(), None])
        packed = ((rows[group].tobytes(), tuple(to[group]), tuple(kind[group])) for group in groups)
        return list(zip(starts.tolist(), packed, strict=True))
