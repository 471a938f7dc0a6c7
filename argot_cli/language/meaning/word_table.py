"""A read-only map from words to small numbers, which holds the words' hashes and not the words.

It is a sorted array of `hash * 256 + number` in share/tables, which is mapped and not parsed. The hash has 56 bits, so
an absent word gets another's number too seldom to matter.
"""

from bisect import bisect_left
from functools import cache
from hashlib import blake2b

import numpy as np

from argot_cli.language.tables import TABLES

NUMBERS = 256
_LOW_BITS = 52
_EMPTY_DIGEST = blake2b(digest_size=7)
"""A copy takes less time than a new one."""


def word_hash(word: str) -> int:
    """The word's 56-bit hash, shifted left by one byte to leave room for its number."""
    digest = _EMPTY_DIGEST.copy()
    digest.update(word.encode("utf-8", "surrogatepass"))
    return int.from_bytes(digest.digest()) * NUMBERS


def look_up(table: str, word: str) -> int | None:
    (entries, firsts), key = _entries(table), word_hash(word)
    place = bisect_left(entries, key, firsts[key >> _LOW_BITS], firsts[(key >> _LOW_BITS) + 1])
    return entries[place] - key if place < len(entries) and entries[place] - key < NUMBERS else None


@cache
def _entries(table: str) -> tuple[memoryview, list[int]]:
    """With the place where each value of the top bits begins, which spares most of a binary search."""
    entries = np.load(TABLES / f"{table}.npy", mmap_mode="r")
    firsts = entries.searchsorted(np.arange(2 ** (64 - _LOW_BITS), dtype=np.uint64) << _LOW_BITS)
    return entries.data, [*firsts.tolist(), len(entries)]
