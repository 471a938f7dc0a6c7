"""An edit on offer, before its context is known, packed so that a text's offers join into one array at no cost."""

import math
import struct
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.ngrams import LONGEST_WORD, UNKNOWN

RIVALS = 4


class Way(IntEnum):
    """What the reader has to do with an edit."""

    CHARACTER = 0
    """Guess one character from another."""
    SPELLING = 1
    """See that several characters spell something else: a split, or a word that sounds the same."""
    ORDER = 2
    """Put a word's characters back in order."""
    SYNONYM = 3
    """Accept another word in this place."""
    NOTHING = 4
    """Read it as it stands."""


Offers = NDArray[np.void]

OFFER = np.dtype(
    [
        ("way", "<u4"),
        ("width", "<u4"),
        ("length", "<u4"),
        ("cost", "<u4"),
        ("first", "<u4"),
        ("last", "<u4"),
        ("likeness", "<f4"),
        ("claimed", "<f4"),
        ("ids", "<u2", LONGEST_WORD),
        ("rivals", "<u2", RIVALS),
    ]
)
_pack = struct.Struct(f"<6I2f{LONGEST_WORD + RIVALS}H").pack
_PADDING = (UNKNOWN,) * max(LONGEST_WORD, RIVALS)


class Offer(NamedTuple):
    to: str
    kind: str
    way: Way
    width: int
    """How many characters it replaces."""
    cost: int
    likeness: float
    ids: Sequence[int] = ()
    """Of `to`."""
    rivals: Sequence[int] = ()
    claimed: float = math.nan
    """The similarity that the record gave it, if it came from the record's own candidates."""

    def pack(self) -> bytes:
        to, _, way, width, cost, likeness, ids, rivals, claimed = self
        ids, rivals = (*ids, *_PADDING)[:LONGEST_WORD], (*rivals, *_PADDING)[:RIVALS]
        return _pack(way, width, len(to), cost, ord(to[0]), ord(to[-1]), likeness, claimed, *ids, *rivals)


class Shelf(NamedTuple):
    """The offers for a stretch of text, in order of the character where they begin."""

    counts: tuple[int, ...]
    """How many begin at each character."""
    packed: bytes
    to: tuple[str, ...]
    kind: tuple[str, ...]

    @classmethod
    def of(cls, offers: Sequence[Offer]) -> "Shelf":
        """The shelf of one character."""
        to, kind = tuple([offer.to for offer in offers]), tuple([offer.kind for offer in offers])
        return cls((len(offers),), b"".join(map(Offer.pack, offers)), to, kind)

    @classmethod
    def join(cls, shelves: Iterable["Shelf"]) -> "Shelf":
        counts, packed, to, kind = list(zip(*shelves, strict=True)) or ((), (), (), ())
        flat = chain.from_iterable
        return cls(tuple(flat(counts)), b"".join(packed), tuple(flat(to)), tuple(flat(kind)))

    def before(self, other: "Shelf") -> "Shelf":
        """This character's offers, and then more for the same character."""
        counts = (self.counts[0] + other.counts[0],)
        return Shelf(counts, self.packed + other.packed, self.to + other.to, self.kind + other.kind)


def unpack(packed: bytes) -> Offers:
    return np.frombuffer(packed, OFFER)
