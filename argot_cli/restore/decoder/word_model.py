"""The word bigram language model.

It is a back-off model in additive form:

    log P(second | first) = unigram[second] + backoff[first] + gain(first, second),

where the gain is 0 for a pair that the model lacks. tools/restore/words.py builds it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from argot_cli.language.hashing import HashTable, Keys, SortedKeys, scramble
from argot_cli.restore.decoder.arrays import FOLDER, Integers, Nats, nats, ranges
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.decoder.lexicon import SpellingIndex, Spellings

BREAK_WORD, UNKNOWN_WORD, LATIN_WORD = range(3)
"""The words with no spelling: punctuation or the like, a character outside the lexicon, and a run of letters."""
LONGEST_WORD = 7
LEAST_NEW_COUNT = 2
PRIOR_WORDS = 50_000
"""A corpus with this many words gets half of its greatest share."""
LEARNED_SHARE = 0.3
"""Of the adapted unigram model, the most that a user's corpus decides."""
WORD_EAGERNESS, CHARACTER_EAGERNESS, COMMON_WORD = 4.0, 2.0, -11.0
PRIOR_PAIRS = 30.0
DISCOUNT = 0.7
BORROWED_SHARE = 0.3
"""The least share of a word's followers that is left to the model before it was adapted."""


def eagerness(unigrams: Nats, lengths: Integers) -> Nats:
    """What the lattice adds to a disguised word's score, so that the reranker sees doubtful words too.

    People disguise the words that carry the meaning, and seldom the commonest.
    """
    return nats(np.where(lengths > 1, WORD_EAGERNESS, CHARACTER_EAGERNESS) - np.maximum(unigrams - COMMON_WORD, 0) / 2)


def pair_keys(first: Integers, second: Integers) -> Keys:
    return scramble((first << 24 | second).view(np.uint64))


@dataclass(frozen=True)
class WordModel:
    spellings: Spellings
    unigrams: Nats
    backoffs: Nats
    hiding: Nats
    """The log of how much more often than others a word is disguised."""
    pairs: HashTable
    gains: Nats
    """By the number that `pairs` holds."""
    learned_pairs: SortedKeys
    learned_gains: Nats

    @cached_property
    def index(self) -> SpellingIndex:
        return SpellingIndex(self.spellings)

    def gain(self, first: Integers, second: Integers) -> Nats:
        keys = pair_keys(first, second)
        gains = self.gains.take(self.pairs.find(keys), mode="clip")
        if len(self.learned_gains):
            which, places = self.learned_pairs.find(keys)
            gains.flat[which] += self.learned_gains.take(places)
        return gains

    def adapted(
        self, words: Mapping[str, int], pairs: Mapping[tuple[str, str], int], most: float = LEARNED_SHARE
    ) -> Self:
        """With the counts of a corpus: its unigrams are mixed in, and its bigrams by absolute discounting."""
        model = self._with_words([word for word, count in words.items() if count >= LEAST_NEW_COUNT])
        places = {word: place for place, word in enumerate(words)}
        numbers, size = model._numbers(list(words)), len(model.unigrams)
        counts = np.bincount(numbers, list(words.values()), size)
        share = most * counts.sum() / (counts.sum() + PRIOR_WORDS)
        unigrams = np.log((1 - share) * np.exp(model.unigrams) + share * counts / max(counts.sum(), 1))
        # A word that the corpus has once is no likelier than any other unknown word.
        unigrams[UNKNOWN_WORD] = model.unigrams[UNKNOWN_WORD]

        listed = np.array([(places[first], places[second], count) for (first, second), count in pairs.items()], np.intp)
        first, second = numbers.take(listed.reshape(-1, 3)[:, :2]).T
        both, which = np.unique(first * size + second, return_inverse=True)
        first, second = np.divmod(both, size)
        seen = np.bincount(which, listed.reshape(-1, 3)[:, 2])
        kept = (seen - DISCOUNT) * (first != UNKNOWN_WORD) * (second != UNKNOWN_WORD)
        total, all_kept = np.bincount(first, seen, size) + PRIOR_PAIRS, np.bincount(first, kept, size)
        left = np.maximum(1 - all_kept / total, BORROWED_SHARE)
        own = kept * ((1 - left) / np.maximum(all_kept, 1e-9)).take(first)
        borrowed = left.take(first) * np.exp(unigrams[second] + model.backoffs[first] + model.gain(first, second))
        keys = pair_keys(first, second)
        order = keys.argsort()
        return replace(
            model,
            unigrams=nats(unigrams),
            backoffs=nats(model.backoffs + np.log(left)),
            learned_pairs=SortedKeys(keys.take(order)),
            learned_gains=nats(np.log1p(own / borrowed)).take(order),
        )

    def _numbers(self, words: list[str]) -> Integers:
        numbers = self.index.numbers(Spellings.of(words, load_channel()))
        numbers[numbers < 0] = UNKNOWN_WORD
        numbers[[word.isascii() for word in words]] = LATIN_WORD
        numbers[[not word for word in words]] = BREAK_WORD
        return numbers

    def _with_words(self, words: list[str]) -> Self:
        spellings = Spellings.of(words, load_channel())
        new = (self._numbers(words) == UNKNOWN_WORD) & spellings.known() & (spellings.lengths <= LONGEST_WORD)
        places, _ = ranges(spellings.starts[new], spellings.lengths[new])
        zeros = np.zeros(new.sum(), np.float32)
        return replace(
            self,
            spellings=self.spellings.joined(Spellings(spellings.ids[places], spellings.lengths[new])),
            unigrams=np.append(self.unigrams, zeros + self.unigrams[UNKNOWN_WORD]),
            backoffs=np.append(self.backoffs, zeros),
            hiding=np.append(self.hiding, zeros),
        )


@cache
def load_word_model() -> WordModel:
    pilots, slots = (np.asarray(np.load(FOLDER / f"{name}.npy", mmap_mode="r")) for name in ("pilots", "slots"))
    with np.load(FOLDER / "words.npz") as stored:
        unigrams, backoffs, hiding = stored["scores"] / np.float32(64)
        spellings = Spellings(stored["ids"].astype(np.intp), stored["lengths"].astype(np.intp))
        gains = np.append(stored["gains"], np.float32(0))
    return WordModel(
        spellings,
        unigrams,
        backoffs,
        hiding,
        HashTable(pilots, slots),
        gains,
        SortedKeys(np.zeros(0, np.uint64)),
        gains[:0],
    )
