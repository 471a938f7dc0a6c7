"""Finding the substitutes that would turn a word into another known word."""

from itertools import compress

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.lexicon import KNOWN_WORD
from argot_cli.language.meaning.word_classes import is_headword
from argot_cli.language.ngrams import BREAK, LONGEST_WORD, Ids, Ngrams


class WordFrames:
    """For each position of a text, the words that a new character there could turn into other words.

    There are three: the word that it was cut into, and the known pairs that it makes with each neighbour.
    """

    def __init__(self, ngrams: Ngrams, ids: Ids, word_lengths: Ids) -> None:
        self._ngrams = ngrams
        self._ids = np.append(ids, [BREAK] * LONGEST_WORD)
        positions, word_starts = np.arange(len(ids)), word_lengths.cumsum() - word_lengths
        self._starts = np.array((word_starts.repeat(word_lengths), positions, np.maximum(positions - 1, 0)))
        self._lengths = np.full_like(self._starts, 2)
        self._lengths[0] = word_lengths.repeat(word_lengths)
        whole = (self._lengths[0] > 1) & (self._lengths[0] <= LONGEST_WORD)
        self._keys = ngrams.alphabet.word_keys(self._ids, self._starts, self._lengths.clip(2, LONGEST_WORD))
        counts = ngrams.weights(self._keys[:2])
        self.in_known_word = whole & (counts[0] >= KNOWN_WORD)
        # The table mistakes a few absent keys for words, and the end of a text must read alike whatever follows it.
        pair = (counts[1] >= KNOWN_WORD) & (ids != BREAK) & (self._ids[1 : len(ids) + 1] != BREAK)
        # A pair that reaches into a known word from outside is there by chance, as 天心 is in 今天心情.
        seconds = word_starts[1:]
        pair[seconds - 1] &= ~(self.in_known_word[seconds - 1] | self.in_known_word[seconds])
        pair &= (self._lengths[0] != 2) | (self._starts[0] != positions)
        self._open = np.array((whole, pair, np.concatenate(([False], pair))[:-1]))

    def other_words(self, at: Ids, seen: Ids, with_rare: NDArray[np.bool_]) -> tuple[Ids, list[str], list[str]]:
        """The indexes of the characters that would spell other words, the old words and the new.

        Words that are too rare for the n-gram model are looked up only where `with_rare` says, since that is slow.
        """
        frame, which = self._open.take(at, axis=1).nonzero()
        at, seen = at[which], seen[which]
        cells, codes = frame * self._open.shape[1] + at, self._ngrams.alphabet.word_codes
        offsets = at - self._starts.take(cells)
        counts = self._ngrams.weights(self._keys.take(cells) - codes[offsets, self._ids[at]] + codes[offsets, seen])
        (possible,) = ((counts >= KNOWN_WORD) | with_rare[which]).nonzero()
        ids = self._ids.take(self._starts.take(cells[possible])[:, None] + np.arange(LONGEST_WORD))
        lengths = self._lengths.take(cells[possible])
        olds = self._spelled(ids, lengths)
        ids[np.arange(len(ids)), offsets[possible]] = seen[possible]
        news = self._spelled(ids, lengths)
        known = [
            sure or is_headword(new) for sure, new in zip((counts[possible] >= KNOWN_WORD).tolist(), news, strict=True)
        ]
        return which[possible][np.array(known, bool)], list(compress(olds, known)), list(compress(news, known))

    def _spelled(self, ids: Ids, lengths: Ids) -> list[str]:
        codes = self._ngrams.alphabet.characters.take(ids) * (np.arange(LONGEST_WORD) < lengths[:, None])
        words: list[str] = codes.view(f"U{LONGEST_WORD}").ravel().tolist()
        return words
