"""The character trigram language model, and the counts of words.

It is a back-off model with Kneser-Ney smoothing. The back-off weights are folded into the n-grams' own, so that

    log P(text) = the sum of w(g) over every unigram, bigram and trigram g of the text,

where w(g) = 0 for an n-gram that the model lacks. A change to one character then changes only the terms that hold it.
Every weight is a multiple of 1/64, so a sum is exact in any order, and a text scores the same in any batch.

`Ngrams` and `Contexts` are the interface. They take characters as ids, from `Ngrams.encode`, and answer in nats.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.characters import CHINESE_RANGES
from argot_cli.language.hashing import HashTable, Keys, scramble
from argot_cli.language.tables import read_table
from argot_cli.paths import SHARE

Ids = NDArray[np.intp]
Scores = NDArray[np.float32]

FOLDER = SHARE / "ngrams"
ORDER = 3
"""Four-grams were tried: for twice the size and time, they chose among homophones 0.1 points better."""
REACH = ORDER - 1
LONGEST_WORD = 4

BREAK = 0
"""The id of everything that is not a Chinese character, and of the space around a text."""
UNKNOWN = 1
"""The id of a Chinese character outside the model. All such characters share its n-grams, and it is in no word."""

TOUCHING = [(order, before) for order in range(2, ORDER + 1) for before in range(order)]
"""The n-grams that hold a given position: (length, characters before the position)."""

_EDGE = np.full(REACH, BREAK)


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _ngram_ends(width: int) -> Ids:
    """Where a row's unigrams end, then its bigrams, and then its trigrams."""
    return np.concatenate([np.arange(order, width + 1) for order in range(1, ORDER + 1)])


def _running_keys(codes: Keys, ids: Ids) -> Keys:
    """keys[length - 1, end - 1] is the key of ids[end - length : end], wherever that span fits."""
    keys = codes.take(ids, axis=1)
    for before in range(1, len(codes)):
        keys[before, before:] += keys[before - 1, before - 1 : -1]
    return keys


def _span_keys(codes: Keys, ids: Ids, starts: Ids, lengths: Ids) -> Keys:
    return _running_keys(codes, ids).take((lengths - 1) * (len(ids) + 1) + starts)


class Alphabet:
    """Numbers the characters. The hash key of an n-gram or a word is the sum of one code for each character in it."""

    def __init__(self, characters: NDArray[np.uint32]) -> None:
        self.characters = characters
        """Code points, by id."""
        self._ids = np.full(CHINESE_RANGES[-1][1] + 2, BREAK, np.uint16)
        for first, last in CHINESE_RANGES:
            self._ids[first : last + 1] = UNKNOWN
        self._ids[characters[2:]] = np.arange(2, len(characters))
        simpler = read_table("to_simplified")
        self._ids[code_points("".join(simpler))] = self._ids[code_points("".join(simpler.values()))]
        self._listed_ids = self._ids.data
        codes = scramble(np.arange((ORDER + LONGEST_WORD) * len(characters), dtype=np.uint64))
        self.gram_codes, self.word_codes = np.split(codes.reshape(-1, len(characters)), [ORDER])

    def encode(self, text: str) -> Ids:
        """One id a character. A traditional character has the id of its simplified form."""
        return self.encode_code_points(code_points(text))

    def encode_code_points(self, codes: NDArray[np.uint32]) -> Ids:
        return self._ids.take(codes, mode="clip").astype(np.intp)

    def ids_of(self, word: str) -> list[int]:
        """Like `encode`, and quicker for a few characters."""
        ids, last = self._listed_ids, len(self._listed_ids) - 1
        return [ids[code if code < last else last] for code in map(ord, word)]

    def word_key(self, word: str) -> Keys:
        key: Keys = self.word_codes[range(len(word)), self.ids_of(word)].sum(dtype=np.uint64, keepdims=True)
        return key

    def word_keys(self, ids: Ids, starts: Ids, lengths: Ids) -> Keys:
        """Of each word `ids[start : start + length]`."""
        return _span_keys(self.word_codes, ids, starts, lengths)

    def gram_keys(self, ids: Ids) -> list[Keys]:
        """For each length from 2 to ORDER, the keys of the n-grams that start at each position of the last axis."""
        keys = _running_keys(self.gram_codes, ids.T)
        return [keys[before, before:].T for before in range(1, ORDER)]


class Ngrams:
    """The model. It is read-only, so threads and forked processes can share it.

    It keeps fingerprints and not the n-grams themselves, so one absent n-gram or word in 2,048 gets another's value.
    """

    def __init__(self, folder: Path = FOLDER) -> None:
        def load(name: str) -> NDArray[np.generic]:
            return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

        self.alphabet = Alphabet(load("characters").view(np.uint32))
        self.encode = self.alphabet.encode
        """A text's ids, one for each character. A traditional character has the id of its simplified form."""
        self.log_frequency = load("frequency").view(np.float32)
        """By id, the log of the character's share of running text."""
        self._unigrams = load("unigrams").view(np.float32)
        self._table = HashTable(load("pilots").view(np.uint8), load("slots").view(np.uint16))
        self._levels = np.append(load("levels").view(np.float32), np.float32(0))
        self._touching_codes = self.alphabet.gram_codes[[before for _, before in TOUCHING]]
        self.frequency = self.log_frequency
        self.unknown_score = float(self._unigrams[UNKNOWN])
        """What each UNKNOWN adds to a log-probability."""

    def decode(self, ids: Ids) -> str:
        """The simplified characters with these ids, row after row. BREAK is a space, and UNKNOWN is U+FFFD."""
        return self.alphabet.characters.take(ids).tobytes().decode("utf-32-le")

    def log_probability(self, ids: Ids, lengths: Ids | None = None) -> Scores:
        """log P(text) of each row, or of its first `lengths` ids if the rows are padded.

        Two windows on a longer text compare fairly if they share their first and last REACH ids.
        """
        # Transposed, since numpy is slow along a short last axis.
        columns = np.ascontiguousarray(ids.T)
        keys = np.concatenate([grams.T for grams in self.alphabet.gram_keys(columns.T)])
        terms = np.concatenate((self._unigrams.take(columns), self.weights(keys)))
        if lengths is not None:
            terms *= np.less_equal.outer(_ngram_ends(len(columns)), lengths.T)
        total: Scores = np.add.reduce(terms).T
        return total

    def ngram_weights(self, ids: Ids, starts: Ids, lengths: Ids) -> Scores:
        """w(g) of each bigram or trigram `ids[start : start + length]`."""
        return self.weights(_span_keys(self.alphabet.gram_codes, ids, starts, lengths))

    def word_log_counts(self, ids: Ids, starts: Ids, lengths: Ids) -> Scores:
        """The log count in a hundred million of each word `ids[start : start + length]`, or 0 if it is no word.

        A word has from 2 to LONGEST_WORD characters.
        """
        return self.weights(self.alphabet.word_keys(ids, starts, lengths))

    def bigram_weights(self, first: Ids, second: Ids) -> Scores:
        codes = self.alphabet.gram_codes
        return self.weights(codes[0].take(first) + codes[1].take(second))

    def terms_by_end(self, ids: Ids) -> Scores:
        """[length - 1, position]: w(g) of the n-gram that ends there. A column's sum stands for that character."""
        terms = np.zeros((ORDER, len(ids)), np.float32)
        terms[0] = self._unigrams.take(ids)
        for before, keys in enumerate(self.alphabet.gram_keys(ids), 1):
            terms[before, before:] = self.weights(keys)
        return terms

    def contexts(self, ids: Ids) -> Contexts:
        """For scoring other characters at the positions of one text."""
        return Contexts(self, self.surroundings(ids))

    # What follows deals in hash keys. New code should need only what is above.

    score = log_probability

    def weights(self, keys: Keys) -> Scores:
        """What is stored for each key, or 0: an n-gram's weight, or a word's log count in a hundred million."""
        return self._levels.take(self._table.find(keys), mode="clip")

    def surroundings(self, ids: Ids) -> Keys:
        """For each position, the keys of the n-grams in TOUCHING, less the code of the character that is there."""
        keys = self.alphabet.gram_keys(np.concatenate((_EDGE, ids, _EDGE)))
        columns = np.array([keys[order - 2][REACH - before :][: len(ids)] for order, before in TOUCHING])
        columns -= self._touching_codes.take(ids, axis=1)
        return columns

    def terms(self, surroundings: Keys, at: Ids, characters: Ids) -> tuple[Scores, Scores]:
        """See `Contexts.weights`."""
        keys = surroundings.take(at, axis=1)
        keys += self._touching_codes.take(characters, axis=1)
        return self._unigrams.take(characters), self.weights(keys)

    def fit(self, surroundings: Keys, at: Ids, characters: Ids) -> Scores:
        """See `Contexts.log_probability`."""
        own, shared = self.terms(surroundings, at, characters)
        total: Scores = own + shared.sum(axis=0)
        return total


class Contexts:
    """The context of each position of a text. In both methods, `characters[i]` is put at the position `at[i]`."""

    def __init__(self, ngrams: Ngrams, surroundings: Keys) -> None:
        self._ngrams, self._surroundings = ngrams, surroundings

    def log_probability(self, at: Ids, characters: Ids) -> Scores:
        """log P(character | the text on both sides), plus a constant that depends only on the position."""
        return self._ngrams.fit(self._surroundings, at, characters)

    def weights(self, at: Ids, characters: Ids) -> tuple[Scores, Scores]:
        """The terms of that sum: the unigram's weight, and a row for each bigram and trigram that holds it."""
        return self._ngrams.terms(self._surroundings, at, characters)


@cache
def load_ngrams() -> Ngrams:
    return Ngrams()
