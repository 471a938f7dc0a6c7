"""The features that a victim may react to: characters, pairs of neighbouring characters, and words.

A feature is known only by a 64-bit hash, so no vocabulary is kept. Integer overflow is part of the hashing.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import Indexes
from argot_cli.search.ranking import Words

Hashes = NDArray[np.int64]
Floats = NDArray[np.float32]

UNIT_LENGTH = 60
"""A feature that occurs once in a text of so many characters has an amount of 1. Profiles are in these units."""

# Odd constants with no pattern. Saved profiles depend on them and on the functions below.
_CHARACTER, _LEFT, _RIGHT, _WORD = 0x2545F4914F6CDD1D, 0x5851F42D4C957F2D, 0x14057B7EF767814F, 0x6A09E667F3BCC909
_EDGE = 0x110000
"""One more than the highest code point. It marks the start and the end of a text."""


def code_points(text: str) -> Indexes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.intp)


def character_hash(codes: Indexes) -> Hashes:
    return codes * _CHARACTER


def pair_hash(left: Indexes, right: Indexes) -> Hashes:
    mixed = left * _LEFT + right * _RIGHT
    return (mixed ^ (mixed >> 29)) * _CHARACTER


def hash_in_word(codes: Indexes, offsets: Indexes | int) -> Hashes:
    """Of a character at an offset in a word. A word's hash is the sum of these, so an edit changes only some terms."""
    mixed = (codes + offsets * _EDGE) * _WORD
    hashes: Hashes = (mixed ^ (mixed >> 31)) * _LEFT
    return hashes


@dataclass(frozen=True, slots=True)
class TextFeatures:
    """The features of a text of n characters."""

    codes: Indexes
    """The text's code points between two edge marks: position p is at p + 1."""
    word_bounds: Indexes
    """Where each word starts, and where the last one ends."""
    prefix_sums: Hashes
    """For each position, the sum of `hash_in_word` over the characters before it."""
    hashes: Hashes
    """Of the n characters, then the n + 1 pairs, then the words. Pair p is that of positions p - 1 and p."""

    @property
    def length(self) -> int:
        return len(self.codes) - 2

    @property
    def first_word(self) -> int:
        """Where the words begin in `hashes`."""
        return 2 * self.length + 1


def text_features(text: str, words: Words) -> TextFeatures:
    starts = [word["start"] for word in words if word["end"] > word["start"]]
    return features_from_bounds(text, np.array([*starts, len(text)]))


def amounts(counts: Floats, length: int) -> Floats:
    """What a feature counts for in a text: count ** 0.25, and less in a long text.

    The first occurrence counts most, since a keyword list or a max-pooling network sees little else.
    """
    amount: Floats = np.sqrt(np.sqrt(counts) * (UNIT_LENGTH / max(length, 1)))
    return amount


def word_hashes(words: list[str]) -> Hashes:
    """0 for an empty one."""
    features = features_from_bounds("".join(words), np.array([0, *map(len, words)]).cumsum())
    return features.hashes[features.first_word :]


def features_from_bounds(text: str, word_bounds: Indexes) -> TextFeatures:
    codes = np.full(len(text) + 2, _EDGE)
    codes[1:-1] = code_points(text)
    word_starts = word_bounds[:-1].repeat(word_bounds[1:] - word_bounds[:-1])
    sums = np.zeros(len(text) + 1, np.int64)
    hash_in_word(codes[1:-1], np.arange(len(text)) - word_starts).cumsum(out=sums[1:])
    words = sums[word_bounds[1:]] - sums[word_bounds[:-1]]
    hashes = np.concatenate((character_hash(codes[1:-1]), pair_hash(codes[:-1], codes[1:]), words))
    return TextFeatures(codes, word_bounds, sums, hashes)
