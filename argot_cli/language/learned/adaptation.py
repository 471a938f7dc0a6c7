"""The shipped n-gram model, adapted to the counts of a user's texts.

The shipped model is the prior of a Pitman-Yor model. For a history h, with h' for h less its first character:

    P'(c | h) = max(n(hc) - DISCOUNT, 0) / (n(h) + strength) + rest(h) * P(c | h) * P'(c | h') / P(c | h')

`rest(h)` is the share that the first term leaves. So a history that the user's texts lack changes only through shorter
ones, and a few texts change little. As in Kneser-Ney smoothing, a shorter n-gram counts its different left neighbours.
log(P' / P) splits into one term for each n-gram seen, and a share of each term is added to that n-gram's weight.
"""

from collections.abc import Mapping
from typing import override

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.hashing import Keys, SortedKeys
from argot_cli.language.ngrams import ORDER, Ids, Ngrams, Scores

Numbers = NDArray[np.float64]

DISCOUNT = 0.8
STRENGTHS = (5000, 5, 3)
"""By length, for how many sightings the shipped model counts."""
SHARE = 0.5
"""The result is the geometric mean of P' and P, which chooses among homophones better than either."""
_USUAL_BACKOFF = -1.0
"""The shipped weights have their back-off weights folded in, so P is known only roughly."""


class AdaptedNgrams(Ngrams):
    """Characters' frequencies and the counts of words stay as they are shipped."""

    def __init__(self, trigrams: Mapping[str, int]) -> None:
        super().__init__()
        size, shipped = len(self._unigrams), super().weights
        # Characters outside the model share an id, so their trigrams are added up.
        numbers = self.encode("".join(trigrams)).reshape(-1, ORDER) @ (size * size, size, 1)
        triples, index = np.unique(numbers, return_inverse=True)
        counts = np.bincount(index, np.fromiter(trigrams.values(), float, len(trigrams)))
        pairs, index = np.unique(np.concatenate((triples // size, triples % size**2)), return_inverse=True)
        (opening, closing), (first, second) = index.reshape(2, -1), np.divmod(pairs, size)
        codes = self.alphabet.gram_codes
        pair_keys = codes[0, first] + codes[1, second]
        triple_keys = pair_keys[opening] + codes[2, triples % size]

        pair_counts = np.bincount(closing, minlength=len(pairs)).astype(float)
        single_counts = np.bincount(second, pair_counts > 0, size)
        alone = np.exp(self._unigrams.astype(float))
        alone /= alone.sum()
        after_one = np.minimum(alone[second] * np.exp(shipped(pair_keys) + _USUAL_BACKOFF), 1)
        after_two = np.minimum(after_one[closing] * np.exp(shipped(triple_keys)), 1)

        of_singles = np.log((single_counts / alone + STRENGTHS[0]) / (single_counts.sum() + STRENGTHS[0]))
        so_far = of_singles[second]
        of_pairs, after_singles = _changes(pair_counts, first, size, after_one * np.exp(so_far), STRENGTHS[1])
        so_far = (so_far + after_singles[first] + of_pairs)[closing]
        of_triples, after_pairs = _changes(counts, opening, len(pairs), after_two * np.exp(so_far), STRENGTHS[2])

        self._unigrams = self._unigrams + _as_weights(of_singles + after_singles)
        keys = np.concatenate((pair_keys, triple_keys))
        order = keys.argsort()
        self._keys = SortedKeys(keys[order])
        self._changes = _as_weights(np.concatenate((of_pairs + after_pairs, of_triples)))[order]

    @override
    def weights(self, keys: Keys) -> Scores:
        weights = super().weights(keys)
        which, places = self._keys.find(keys)
        weights.flat[which] += self._changes.take(places)
        return weights


def _changes(counts: Numbers, history: Ids, histories: int, prior: Numbers, strength: float) -> tuple[Numbers, Numbers]:
    """For each n-gram, the log of its gain over the second term alone. For each history, log rest(h)."""
    totals = np.bincount(history, counts, histories) + strength
    kept = np.maximum(counts - DISCOUNT, 0)
    rest = 1 - np.bincount(history, kept, histories) / totals
    return np.log1p(kept / totals[history] / np.minimum(rest[history] * prior, 1)), np.log(rest)


def _as_weights(changes: Numbers) -> Scores:
    """Multiples of 1/64, like the shipped ones."""
    return (np.round(SHARE * changes * 64) / 64).astype(np.float32)
