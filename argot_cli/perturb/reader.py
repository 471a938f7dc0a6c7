"""The model of the reader: how surely someone who sees an edit in its place takes the original meaning.

The reader is a noisy channel. They weigh the original against taking the text at its word, and against the other
characters that the substitute could stand for; and where the substitute is a poor hint and the context a poor guide,
they are lost. Each way of going wrong adds to their doubt, the odds of misreading.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.perturb.ngrams import BREAK, LONGEST_WORD, REACH, TOUCHING, UNKNOWN, Ids, Ngrams, Scores
from argot_cli.perturb.offers import RIVALS, Offers, Way

# In nats. Readers expect no disguise, so the original has to be far likelier than what they see.
TRUST_IN_TEXT = 4.0
TRUST_IN_SPAN = {Way.PARTS: 5.0, Way.ORDER: 5.0, Way.HOMOPHONE: 9.0}
TEXT_SOFTNESS = 1.5
RIVAL_SOFTNESS = 1.3
SYNONYM_ALLOWANCE = 8.5
"""How much less likely than the original a synonym can make the text before half of readers stumble."""
KNOWN_WORD = 3.0
"""The log count in a hundred million from which a reader takes some characters for a word."""

USELESS_LIKENESS = 0.58
HINT = 32.0
"""The nats by which a substitute helps to guess the original, for each unit of likeness above the useless."""
FIT_OF_EVEN_ODDS = 2.0
"""The fit at which, on average, a character is as likely in its place as all others together."""
EFFORT = 2.2
"""The doubt that no context removes, for a substitute with no likeness at all. It falls with the square."""
LEAST_DOUBT = 0.002
HOPELESS = 1e3
SPOILED = 0.25
"""The share of a neighbour's evidence that survives its own disguise."""
BESIDE_SPAN = 1.0
"""The log-odds that an edit of several characters loses when its neighbour is edited too."""
BESIDE_LITERAL = 0.25

_TRUST_BY_WAY = np.array([TRUST_IN_SPAN.get(way, 0) for way in Way], np.float32)
_VIEWS = np.array(
    [
        [1 for _ in TOUCHING],
        [SPOILED if before > 0 else 1 for _, before in TOUCHING],
        [SPOILED if before < order - 1 else 1 for order, before in TOUCHING],
    ],
    np.float32,
)
"""What each n-gram counts for: with both neighbours intact, with the left one disguised, and with the right."""


class Odds(NamedTuple):
    """Log-odds that the reader takes the original meaning."""

    alone: Scores
    left_loss: Scores
    """What is lost if the character before the edit is disguised too."""
    right_loss: Scores


class Page:
    """A text before the reader."""

    def __init__(self, ngrams: Ngrams, text: str, word_lengths: Sequence[int]) -> None:
        self._ngrams = ngrams
        self.ids = ngrams.encode(text)
        self._surroundings = ngrams.surroundings(self.ids)
        self._padded = np.concatenate(([BREAK] * REACH, self.ids, [BREAK] * (REACH + LONGEST_WORD)))
        lengths = np.array(word_lengths, np.intp)
        starts = lengths.cumsum() - lengths
        self._in_word = np.minimum(np.arange(len(text)) - starts.repeat(lengths), LONGEST_WORD - 1)
        self._word_keys = np.add.reduceat(self._codes(np.arange(len(text)), self.ids), starts).repeat(lengths)

    def judge(self, offers: Offers, at: Ids) -> Odds:
        """For offers that begin at the given places."""
        way, likeness = offers["way"], offers["likeness"]
        doubt = np.empty((len(_VIEWS), len(offers)), np.float32)
        doubt[0] = 1 / np.maximum(likeness, 1 / HOPELESS) - 1 + LEAST_DOUBT
        doubt[1:] = doubt[0] * np.exp(BESIDE_LITERAL)
        if len(rows := np.flatnonzero(way == Way.CHARACTER)):
            doubt[:, rows] = self._character_doubt(offers.take(rows), at[rows])
        if len(rows := np.flatnonzero((way != Way.CHARACTER) & (way != Way.NOTHING))):
            doubt[0, rows] = self._span_doubt(offers.take(rows), at[rows])
            doubt[1:, rows] = doubt[0, rows] * np.exp(BESIDE_SPAN)
        against = np.log(np.minimum(doubt, HOPELESS))
        left, right = np.maximum(against[1:] - against[0], 0)
        return Odds(-against[0], left, right)

    def _character_doubt(self, offers: Offers, at: Ids) -> Scores:
        seen = offers["ids"][:, 0].astype(np.intp)
        rivals = np.ascontiguousarray(offers["rivals"])
        # Offers of one kind for one place share their rivals, and follow each other.
        alike = rivals.view(np.uint64)[:, 0]
        opens = np.concatenate(([True], (at[1:] != at[:-1]) | (alike[1:] != alike[:-1])))
        group, places = opens.cumsum() - 1, at[opens]
        guesses = np.concatenate((seen, self.ids[places], rivals[opens].T.ravel()))
        own, shared = self._ngrams.terms(self._surroundings, np.concatenate((at, *[places] * (1 + RIVALS))), guesses)
        fit = own + _VIEWS @ shared
        original = fit[:, len(at) :][:, : len(places)]
        others = fit[:, len(at) + len(places) :].reshape(len(_VIEWS), RIVALS, -1)
        mistaken = _odds(others - original[:, None], RIVAL_SOFTNESS).sum(axis=1)
        original, likeness = original.take(group, axis=1), offers["likeness"]
        believed = _odds(fit[:, : len(at)] - original + TRUST_IN_TEXT, TEXT_SOFTNESS)
        lost = _odds(FIT_OF_EVEN_ODDS - HINT * (likeness - USELESS_LIKENESS) - original, TEXT_SOFTNESS)
        doubt = _with_likeness(mistaken.take(group, axis=1) + believed + lost, likeness)
        doubt[:, self._spells_word(at, seen)] = HOPELESS
        return doubt

    def _span_doubt(self, offers: Offers, at: Ids) -> Scores:
        way = offers["way"]
        width, length = offers["width"].astype(np.intp), offers["length"].astype(np.intp)
        column = np.arange(2 * REACH + LONGEST_WORD)
        before = self._padded[at[:, None] + column]
        after = self._padded.take((at + width - length)[:, None] + column, mode="clip")
        after[:, :REACH] = before[:, :REACH]
        np.copyto(after[:, REACH:-REACH], offers["ids"], where=column[:LONGEST_WORD] < length[:, None])
        before[column >= 2 * REACH + width[:, None]] = UNKNOWN
        after[column >= 2 * REACH + length[:, None]] = UNKNOWN
        scores = self._ngrams.score(np.stack((before, after)))
        # Both are padded with UNKNOWN, the shorter one more.
        padding = self._ngrams.score(np.full((1, 1), UNKNOWN)) * (length - width).astype(np.float32)
        gain = scores[1] - scores[0] + padding
        doubt = _odds(np.where(way == Way.SYNONYM, -gain - SYNONYM_ALLOWANCE, gain + _TRUST_BY_WAY[way]), TEXT_SOFTNESS)
        doubt = _with_likeness(doubt, offers["likeness"])
        swaps = np.flatnonzero(way == Way.ORDER)
        first, second = offers["ids"][swaps, :2].T
        unknown_word = self._ngrams.weights(self._word_keys[at[swaps]]) < KNOWN_WORD
        doubt[swaps[unknown_word | self._spells_word(at[swaps], first, second)]] = HOPELESS
        return doubt

    def _spells_word(self, at: Ids, *seen: Ids) -> NDArray[np.bool_]:
        """Whether these characters, from these places on, turn their word into another that the reader knows."""
        keys = self._word_keys[at]
        for step, ids in enumerate(seen):
            keys += self._codes(at + step, ids) - self._codes(at + step, self.ids[at + step])
        return self._ngrams.weights(keys) >= KNOWN_WORD

    def _codes(self, at: Ids, ids: Ids) -> NDArray[np.uint64]:
        codes = self._ngrams.alphabet.word_codes
        return codes.take(self._in_word[at] * codes.shape[1] + ids)


def _odds(nats: Scores, softness: float) -> Scores:
    odds: Scores = np.exp(np.minimum(nats / softness, 20))
    return odds


def _with_likeness(doubt: Scores, likeness: Scores) -> Scores:
    total: Scores = doubt / likeness + EFFORT * (1 - likeness) ** 2 + LEAST_DOUBT
    return total
