"""Counting the words and the characters of plain texts. Past a limit, the rarest entries are dropped."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.characters import CHINESE
from argot_cli.language.ngrams import ORDER, REACH, code_points
from argot_cli.language.script import to_simplified

MOST_ENTRIES = 1_000_000
"""Of words, of word pairs and of trigrams. 30,000 reviews stay below it."""

_RUN = re.compile(f"([{CHINESE}]+)|([A-Za-z]+)|[^{CHINESE}A-Za-z]+")
_NOT_CHINESE = re.compile(f"[^{CHINESE}]")
_LONG_BREAK = re.compile(f" {{{ORDER},}}")
_CHARACTERS_AT_ONCE = 1_000_000
_CODE_BITS = 21
_SHIFTS = _CODE_BITS * np.arange(ORDER)[::-1]

Counts = NDArray[np.int64]


class WordCounts(NamedTuple):
    words: Counter[str]
    """A break counts where a word follows it. So a word's count is the sum of the pairs that it begins."""
    word_pairs: Counter[tuple[str, str]]


def plain_words(text: str) -> list[str]:
    """A text's words, simplified, with "" at both ends and for each run of punctuation, digits or symbols.

    A run of Latin letters is one word, in lower case.
    """
    import rjieba

    words = [""]
    for chinese, latin in _RUN.findall(to_simplified(text)):
        if chinese:
            words += rjieba.cut(chinese, hmm=True)
        elif latin or words[-1]:
            words.append(latin.lower())
    return [*words, ""] if words[-1] else words


def count_words(texts: Iterable[str], most: int = MOST_ENTRIES) -> WordCounts:
    """The words of `plain_words` and their neighbouring pairs, with at most so many of each."""
    counts = WordCounts(Counter(), Counter())
    for words in map(plain_words, texts):
        counts.words.update(words[:-1])
        counts.word_pairs.update(pairwise(words))
        drop_rarest(counts.words, most)
        drop_rarest(counts.word_pairs, most)
    return counts


def count_trigrams(texts: Iterable[str], most: int = MOST_ENTRIES) -> dict[str, int]:
    """Each three neighbouring characters, simplified and sorted. A space stands for whatever is not Chinese."""
    grams, counts = np.zeros((2, 0), np.int64)
    for batch in _joined(texts):
        codes = code_points(_LONG_BREAK.sub(" " * REACH, _NOT_CHINESE.sub(" ", to_simplified(batch))))
        if len(codes) < ORDER:
            continue
        new = np.lib.stride_tricks.sliding_window_view(codes.astype(np.int64), ORDER) @ (1 << _SHIFTS)
        grams, index = np.unique(np.concatenate((grams, new)), return_inverse=True)
        counts = np.bincount(index, np.concatenate((counts, np.ones_like(new)))).astype(np.int64)
        if len(grams) > most:
            kept = counts > _too_rare(counts, most)
            grams, counts = grams[kept], counts[kept]
    spelled = (grams[:, None] >> _SHIFTS & (1 << _CODE_BITS) - 1).astype(np.uint32).view(f"U{ORDER}")
    return dict(zip(spelled.ravel().tolist(), counts.tolist(), strict=True))


def drop_rarest[Key](counter: Counter[Key], most: int) -> None:
    """Make room in a counter that has outgrown its limit."""
    if len(counter) > most:
        limit = _too_rare(np.fromiter(counter.values(), np.int64, len(counter)), most)
        kept = {key: count for key, count in counter.items() if count > limit}
        counter.clear()
        counter.update(kept)


def _too_rare(counts: Counts, most: int) -> int:
    """The count up to which entries go, so that a quarter of the room is free again."""
    return int(np.sort(counts)[-(most * 3 // 4) - 1])


def _joined(texts: Iterable[str]) -> Iterator[str]:
    """Many texts at a time, with a break around each."""
    batch, size = [""], 0
    for text in texts:
        batch.append(text)
        size += len(text) + REACH
        if size >= _CHARACTERS_AT_ONCE:
            yield (" " * REACH).join([*batch, ""])
            batch, size = [""], 0
    yield (" " * REACH).join([*batch, ""])
