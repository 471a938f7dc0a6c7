"""A list of words, indexed by their spelling and by their syllables."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from argot_cli.language.hashing import GOLDEN_RATIO, Keys, SortedKeys
from argot_cli.language.ngrams import UNKNOWN
from argot_cli.restore.decoder.arrays import Integers, Mask, Nats, greatest, offsets, ranges
from argot_cli.restore.decoder.channel import ChannelTable

_PRIOR_STEPS = 4096


class Spellings(NamedTuple):
    """Words as the ids of their characters, one word after another."""

    ids: Integers
    lengths: Integers

    @classmethod
    def of(cls, words: Sequence[str], channel: ChannelTable) -> Self:
        return cls(channel.encode("".join(words)), np.fromiter(map(len, words), np.intp, len(words)))

    @property
    def starts(self) -> Integers:
        return self.lengths.cumsum() - self.lengths

    def joined(self, others: Spellings) -> Spellings:
        return Spellings._make(map(np.append, self, others))

    def words(self, channel: ChannelTable) -> list[str]:
        text = channel.decode(self.ids)
        return [text[start:end] for start, end in pairwise((0, *self.lengths.cumsum().tolist()))]

    def known(self) -> Mask:
        """Which words have characters, and an id for each."""
        _, owners = ranges(self.lengths, self.lengths)
        return (np.bincount(owners[self.ids <= UNKNOWN], minlength=len(self.lengths)) == 0) & (self.lengths > 0)

    def columns(self) -> Iterator[tuple[Integers, Integers]]:
        """For each place in a word: the words that are long enough, and their characters there."""
        words, starts = np.arange(len(self.lengths)), self.starts
        for place in range(self.lengths.max(initial=0)):
            words = words[self.lengths.take(words) > place]
            yield words, self.ids.take(starts.take(words) + place)

    def keys(self) -> Keys:
        keys = np.zeros(len(self.lengths), np.uint64)
        for words, ids in self.columns():
            keys[words] = _extended(keys.take(words), ids)
        return keys


def _extended(keys: Keys, ids: Integers) -> Keys:
    longer: Keys = (keys + ids.view(np.uint64)) * GOLDEN_RATIO
    return longer


class SpellingIndex:
    """Finds words as they are written, by a 64-bit hash."""

    def __init__(self, spellings: Spellings) -> None:
        keys = spellings.keys()
        self._words = keys.argsort()
        self._keys = SortedKeys(keys.take(self._words))
        self._longest = int(spellings.lengths.max())

    def numbers(self, spellings: Spellings) -> Integers:
        """Each word's number in the list, or -1."""
        numbers = np.full(len(spellings.lengths), -1)
        which, places = self._keys.find(spellings.keys())
        numbers[which] = self._words.take(places)
        return numbers

    def occurrences(self, ids: Integers) -> tuple[Integers, Integers, Integers]:
        """The start, end and number of every word in a text."""
        keys = np.ones((self._longest + 1, len(ids)), np.uint64)
        keys[0] = 0
        for length in range(min(self._longest, len(ids))):
            keys[length + 1, : len(ids) - length] = _extended(keys[length, : len(ids) - length], ids[length:])
        keys[:, ids <= UNKNOWN] = 1
        spans, places = self._keys.find(keys[1:])
        extra, starts = np.divmod(spans, len(ids))
        return starts, starts + extra + 1, self._words.take(places)


class TrieLevel(NamedTuple):
    """The nodes at one depth of the trie, and the words that end at them."""

    keys: SortedKeys
    """The parent's number times the count of syllables, plus the node's own syllable."""
    best_here: Nats
    best_below: Nats
    """The greatest prior of the words that end at a node, and of the longer ones that begin so."""
    followers: Keys
    """By node, the `syllable_bits` of its children."""
    first_words: Integers
    word_keys: Integers
    """Sorted: by node, and then from the likeliest word down."""
    words: Integers
    characters: Integers
    """[place, word]"""


class SyllableTrie:
    """Finds words by their syllables. Each word has a prior, so that unlikely ones need not be looked at."""

    def __init__(self, spellings: Spellings, priors: Nats, channel: ChannelTable) -> None:
        self._branching = channel.syllable_count
        self.levels: list[TrieLevel] = []
        nodes, starts = np.zeros(len(priors), np.intp), spellings.starts
        for length, (words, ids) in enumerate(spellings.columns(), 1):
            keys, own = np.unique(
                nodes.take(words) * self._branching + channel.syllables.take(ids), return_inverse=True
            )
            nodes[words] = own
            if self.levels:
                np.bitwise_or.at(
                    self.levels[-1].followers, keys // self._branching, syllable_bits(keys % self._branching)
                )
            ends = spellings.lengths.take(words) == length
            best_below = greatest(own[~ends], priors.take(words[~ends]), len(keys))
            best_here = greatest(own[ends], priors.take(words[ends]), len(keys))
            word_keys = _word_keys(own[ends], priors.take(words[ends]))
            order = word_keys.argsort(kind="stable")
            ended = words[ends].take(order)
            characters = spellings.ids.take(starts.take(ended) + np.arange(length)[:, None])
            first_words = offsets(own[ends], len(keys))
            self.levels.append(
                TrieLevel(
                    SortedKeys(keys),
                    best_here,
                    best_below,
                    np.zeros(len(keys), np.uint64),
                    first_words,
                    word_keys.take(order),
                    ended,
                    characters,
                )
            )
        # The first two levels take most of the steps, and are small enough for a table.
        self._tables = [np.full(self._branching**depth, -1, np.int32) for depth in (1, 2)]
        for table, level in zip(self._tables, self.levels, strict=False):
            table[level.keys.keys] = np.arange(len(level.keys.keys))

    def children(self, depth: int, parents: Integers, syllables: Integers) -> tuple[Integers, Integers]:
        """Which of these steps exist, and the nodes of `levels[depth]` that they lead to."""
        keys = parents * self._branching + syllables
        if depth >= len(self._tables):
            return self.levels[depth].keys.find(keys)
        nodes = self._tables[depth].take(keys)
        steps = (nodes >= 0).nonzero()[0]
        return steps, nodes.take(steps).astype(np.intp)

    def words_at(self, depth: int, nodes: Integers, least_priors: Nats) -> tuple[Integers, Integers]:
        """The rows of the level's words with at least these priors, and the index of each one's node."""
        level = self.levels[depth]
        firsts = level.first_words.take(nodes)
        return ranges(firsts, level.word_keys.searchsorted(_word_keys(nodes, least_priors), "right") - firsts)


def syllable_bits(syllables: Integers) -> Keys:
    """For sets of syllables as one-word Bloom filters: two sets whose bits are apart have no syllable in common."""
    return np.uint64(1) << (syllables & 63).view(np.uint64)


def _word_keys(nodes: Integers, priors: Nats) -> Integers:
    keys: Integers = nodes * _PRIOR_STEPS + (_PRIOR_STEPS // 4 - 64 * priors).clip(0, _PRIOR_STEPS - 1).astype(np.intp)
    return keys
