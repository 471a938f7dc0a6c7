"""A read-only map from 64-bit keys to small numbers, in under three bytes an entry.

It is a perfect hash of the "hash and displace" kind. Each bucket of keys has a pilot: a byte, chosen when the table is
built, that sends every key of the bucket to a slot of its own.

    slot = the top bits of key * MULTIPLIERS[pilots[the top bits of key]]

A slot holds an 11-bit fingerprint of its key, and the number. The keys themselves are not kept, so one absent key in
2,048 gets another's number.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.uint64]

GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
VALUE_BITS = 5
FINGERPRINT = np.uint16(0xFFFF ^ (2**VALUE_BITS - 1))


def scramble(numbers: Keys) -> Keys:
    """SplitMix64: consecutive numbers come out looking random, the same on every machine and numpy version."""
    mixed: Keys = (numbers + np.uint64(1)) * GOLDEN_RATIO
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return mixed


MULTIPLIERS = scramble(np.arange(256, dtype=np.uint64)) | np.uint64(1)


@cache
def _shift(size: int) -> Keys:
    return np.array(65 - size.bit_length(), np.uint64)


def place(keys: Keys, size: int) -> NDArray[np.int64]:
    """Each key's index into an array whose size is a power of two."""
    return (keys >> _shift(size)).view(np.int64)


class HashTable(NamedTuple):
    pilots: NDArray[np.uint8]
    slots: NDArray[np.uint16]

    def find(self, keys: Keys) -> NDArray[np.uint16]:
        """Each key's number, or one of 2**VALUE_BITS and above if it has none."""
        # Every index is in range, and "wrap" is the quickest way for numpy to check that.
        pilots = self.pilots.take(place(keys, len(self.pilots)), mode="wrap")
        mixed = MULTIPLIERS.take(pilots, mode="wrap")
        mixed *= keys
        found = self.slots.take(place(mixed, len(self.slots)), mode="wrap")
        found ^= keys.astype(np.uint16) & FINGERPRINT
        return found


class SortedKeys:
    """An exact table of 64-bit keys, which lacks most that it is asked for. One byte spares those the binary search."""

    def __init__(self, keys: NDArray[Any]) -> None:
        self.keys = keys
        self._possible = np.zeros(8 << len(keys).bit_length(), bool)
        self._possible[self._buckets(keys)] = True

    def _buckets(self, keys: NDArray[Any]) -> NDArray[np.int64]:
        return place(keys.view(np.uint64) * GOLDEN_RATIO, len(self._possible))

    def find(self, keys: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The flat indices of the keys that are there, and their places."""
        keys = keys.ravel()
        which = self._possible.take(self._buckets(keys)).nonzero()[0]
        places = self.keys.searchsorted(keys.take(which))
        found = self.keys.take(places, mode="clip") == keys.take(which)
        return which[found], places[found]
