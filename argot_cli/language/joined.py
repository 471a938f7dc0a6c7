"""Several texts as one string and one list of words, since NumPy is slow on short ones."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.script import to_simplified

TEXT_SEPARATOR = "\n\n"
"""Stands between the texts. It counts as a word."""

Indexes = NDArray[np.intp]


def lengths_of(items: Sequence[Sequence[object]]) -> Indexes:
    return np.fromiter(map(len, items), np.intp, len(items))


def concatenated_ranges(starts: Indexes, lengths: Indexes) -> Indexes:
    """`range(start, start + length)` for each, one after another."""
    ranges: Indexes = (starts - lengths.cumsum() + lengths).repeat(lengths) + np.arange(lengths.sum())
    return ranges


class JoinedTexts:
    """Offsets count from the start of the first text."""

    def __init__(self, texts: Sequence[Sequence[str]]) -> None:
        """Each text is given as its words."""
        self.words_by_text = texts
        self.texts = list(map("".join, texts))
        self.joined = TEXT_SEPARATOR.join(self.texts)
        self.lengths = lengths_of(self.texts)
        self.starts = (self.lengths + len(TEXT_SEPARATOR)).cumsum() - self.lengths - len(TEXT_SEPARATOR)
        self.words: list[str] = []
        for words in texts:
            self.words += words
            self.words.append(TEXT_SEPARATOR)
        del self.words[-1:]
        self.simplified = TEXT_SEPARATOR.join(map(to_simplified, self.texts))
        numbers = defaultdict[str, int](count().__next__)
        self.in_vocabulary = np.fromiter(map(numbers.__getitem__, self.words), np.intp, len(self.words))
        """For each word, its place in `vocabulary`."""
        self.vocabulary = list(numbers)
        self.word_lengths = lengths_of(self.vocabulary)[self.in_vocabulary]
        self.word_bounds = np.append(0, self.word_lengths.cumsum())
        """Where each word starts, and where the last one ends."""
        self.word_at = np.arange(len(self.words)).repeat(self.word_lengths)
        """For each offset, the number of its word."""

    def words_that(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """For each word, whether it passes. A word that recurs is tested once."""
        return np.fromiter(map(bool, map(test, self.vocabulary)), bool, len(self.vocabulary))[self.in_vocabulary]

    def text_at(self, offsets: Indexes) -> Indexes:
        """The number of the text that holds each offset."""
        return self.starts.searchsorted(offsets, "right") - 1
