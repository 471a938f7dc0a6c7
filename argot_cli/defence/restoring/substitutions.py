"""Guesses for characters that stand for others by sound or by look, alone or two in a row."""

import numpy as np
from numpy.typing import NDArray

from argot_cli.defence.restoring.draft import Draft
from argot_cli.defence.restoring.guesses import Guesses, Move, make_guesses
from argot_cli.paths import SHARE
from argot_cli.perturb.ngrams import ORDER, UNKNOWN, Ids, Ngrams, Scores

SUSPECTS = SHARE / "restore" / "suspects.npy"
SUSPECT = np.dtype([("original", np.uint16), ("sound", np.uint8), ("shape", np.uint8)])
"""A character that another may stand for, and their likeness in hundredths. Each row of SUSPECTS has the likeliest first."""

SAME_TONE, OTHER_TONE, CONFUSED, ACCENT, SLIP = 0.95, 0.85, 0.75, 0.66, 0.4
"""Likeness by sound. A slip is one letter of pinyin added, dropped, changed or swapped."""

WELL_SUPPORTED = 7.0
"""In nats: a character that its n-grams support this well is taken at its word."""
LOOSELY_JOINED = 2.0
BEST_CHARACTERS = 3
BEST_PAIRS = 2
PAIRED_SUSPECTS = 14
HOPELESS = -2.0


def log_prior(sound: Scores, shape: Scores) -> Scores:
    """Roughly how much less often a disguise is chosen than a perfect one, in nats."""
    prior: Scores = 6 * (np.maximum(sound, np.minimum(shape + 0.2, 1) * (shape > 0)) - 1)
    return prior


def kind_of(sound: float, shape: float) -> str:
    if shape and sound < CONFUSED:
        return "glyph"
    return "dialect" if round(float(sound), 2) == ACCENT else "pinyin"


def _best(scores: Scores, count: int) -> tuple[Ids, Ids]:
    """The rows and columns of each row's highest scores that are not hopeless. It spoils `scores`."""
    every = np.arange(len(scores))
    rows, columns = [], []
    for _ in range(count):
        column = scores.argmax(axis=1)
        hopeful = np.flatnonzero(scores[every, column] > HOPELESS)
        rows.append(hopeful)
        columns.append(column[hopeful])
        scores[every, column] = -np.inf
    return np.concatenate(rows), np.concatenate(columns)


class Substitutions:
    """Bigrams alone sift the suspects of each poorly supported place."""

    def __init__(self, ngrams: Ngrams) -> None:
        self._ngrams = ngrams
        table = np.load(SUSPECTS)
        self._originals: NDArray[np.uint16] = table["original"].copy()
        self._likeness = np.stack((table["sound"], table["shape"]), axis=-1) / np.float32(100)
        self._priors = log_prior(self._likeness[..., 0], self._likeness[..., 1])
        self._priors[self._originals == UNKNOWN] = -np.inf
        self._unigrams = ngrams.score(np.arange(len(table))[:, None])
        self._alone = self._priors + self._unigrams[self._originals]

    def guesses(self, draft: Draft) -> list[Guesses]:
        ids = draft.ids
        weights = [self._ngrams.weights(keys) for keys in self._ngrams.alphabet.gram_keys(ids)]
        support = np.zeros(len(ids), np.float32)
        for order, of_order in zip(range(2, ORDER + 1), weights, strict=True):
            for before in range(order):
                support[before : before + len(of_order)] += of_order
        at = np.flatnonzero(draft.fresh & draft.open & (ids > UNKNOWN) & (support < WELL_SUPPORTED))
        seen, joins = ids[at], weights[0]
        originals = self._originals[seen]
        alone = self._alone[seen] - self._unigrams[seen, None]
        left = self._bigrams(ids[at - 1, None], originals) - joins[at - 1, None]
        right = self._bigrams(originals, ids[at + 1, None]) - joins[at, None]

        rows, columns = _best(alone + left + right, BEST_CHARACTERS)
        singles = self._make(Move.CHARACTER, at[rows], seen[rows, None], columns[:, None])

        first = np.flatnonzero((np.diff(at) == 1) & (joins[at[:-1]] < LOOSELY_JOINED))
        sides = ((alone + left)[first], (alone + right)[first + 1])
        ones, others = (np.argsort(-side, axis=1, kind="stable")[:, :PAIRED_SUSPECTS] for side in sides)
        row = np.arange(len(first))[:, None]
        both = self._bigrams(
            originals[first[:, None], ones][:, :, None], originals[first[:, None] + 1, others][:, None]
        )
        both += (sides[0][row, ones] - joins[at[first], None])[:, :, None]
        both += sides[1][row, others][:, None]
        rows, cells = _best(both.reshape(len(first), PAIRED_SUSPECTS**2), BEST_PAIRS)
        columns = np.stack((ones[rows, cells // PAIRED_SUSPECTS], others[rows, cells % PAIRED_SUSPECTS]), axis=1)
        return [singles, self._make(Move.PAIR, at[first[rows]], seen[first[rows, None] + np.arange(2)], columns)]

    def _bigrams(self, first: NDArray[np.integer], second: NDArray[np.integer]) -> Scores:
        codes = self._ngrams.alphabet.gram_codes
        return self._ngrams.weights(codes[0].take(first) + codes[1].take(second))

    def _make(self, move: Move, start: Ids, seen: Ids, columns: Ids) -> Guesses:
        """The clues are the likeness by sound and by shape of the first character, and then of the last."""
        clues = self._likeness[seen, columns][:, [0, -1]].reshape(len(start), 4)
        to = self._originals[seen, columns].astype(np.intp)
        return make_guesses(move, start, seen.shape[1], to, self._priors[seen, columns].sum(axis=1), clues)
