"""What is believed of each feature's effect on the logits, before a round of queries on one text.

    guess    = slope * (centred logits of the originals that have it, summed) / (their number + pseudo_count)
               + salience_slope * salience**2 * this text's logits
    variance = (effect_std * salience)**2 + (relative_std * guess)**2

That Gaussian is multiplied by the one that the profile holds from earlier queries. The result is the effect that all
texts share. In this text the feature has a local effect too, with a mean of 0.

A feature that occurs c times in a text of n characters counts for sqrt(c * 60 / n), shared among its occurrences.
One that an edit adds counts for (60 / n) ** 0.3, since a long text dilutes it less. Saved profiles are in these units.
"""

from typing import NamedTuple

import numpy as np

from argot_cli.search.guided.changes import ABSENT, Changes
from argot_cli.search.guided.features import Hashes, Indexes, text_features
from argot_cli.search.guided.margins import Margins
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.salience import salience
from argot_cli.search.profile.table import UNIT_LENGTH, Floats, Profile
from argot_cli.search.ranking import Words
from argot_cli.search.state import AttackState


class Effects(NamedTuple):
    """Of some features. The mean has a row for each label, and the variances are those of the margin."""

    mean: Floats
    shared_variance: Floats
    variance: Floats


class Prior:
    """Arrays that end in `_at` follow the text's `hashes`, and have one more place for a feature that it lacks."""

    def __init__(self, state: AttackState, profile: Profile, margins: Margins, parameters: Parameters) -> None:
        self.profile, self.labels, self.parameters = profile, margins.labels, parameters
        self.text = text_features(state.text, state.words)
        self.hash_at = np.append(self.text.hashes, ABSENT)
        _, which, counts = np.unique(self.text.hashes, return_inverse=True, return_counts=True)
        self.added_weight = np.float32((UNIT_LENGTH / len(state.text)) ** 0.3)
        self.weight_at = np.append(-np.sqrt(UNIT_LENGTH / len(state.text) / counts[which]), 0).astype(np.float32)
        own, logits = salience(state.words, self.text), margins.original.logits
        self._std_at = np.append(parameters.effect_std * own, np.float32(parameters.added_std))
        self._guess_at = np.outer(parameters.salience_slope * logits, np.append(own * own, np.float32(0)))
        self._shift_at = np.zeros_like(self._guess_at)
        if any(word.get("importance") for word in state.words):
            self._use_importances(state.words, margins.descent(margins.original))

    def effects(self, hashes: Hashes, places: Indexes | slice) -> Effects:
        """`places` says where each feature is in the text."""
        p, variance = self.parameters, (self._std_at[places] * self.profile.logit_scale) ** 2
        originals, precision, centred_logits, weighted_mean = self.profile.look_up(hashes, self.labels)

        def spread(mean: Floats) -> Floats:
            return variance + 2 * p.relative_std**2 * np.add.reduce(mean * mean)

        guess = centred_logits * (p.slope / (originals + p.pseudo_count)) + self._guess_at[:, places]
        guess_precision = 1 / spread(guess)
        shared = 1 / (guess_precision + precision)
        mean = (guess * guess_precision + weighted_mean) * shared + self._shift_at[:, places]
        return Effects(mean, shared, shared + p.local_share**2 * spread(mean))

    def edit_gains(self, changes: Changes, descent: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of how much each edit lowers the margin."""
        hashes = np.hstack((changes.added, changes.words))
        edit, _ = present = hashes.nonzero()
        own, added = self.effects(self.hash_at, slice(None)), self.effects(hashes[present], slice(-1, None))
        gain = (descent.dot(own.mean) * self.weight_at)[changes.removed].sum(axis=1)
        gain += np.bincount(edit, descent.dot(added.mean), len(hashes)) * self.added_weight
        variance = (own.variance * self.weight_at**2)[changes.removed].sum(axis=1)
        variance += np.bincount(edit, added.variance, len(hashes)) * self.added_weight**2
        return gain, np.sqrt(variance)

    def _use_importances(self, words: Words, descent: Floats) -> None:
        """Shift each word's effect, so that deleting the word gains what argot-rank measured or the user wrote."""
        text, places = self.text, slice(self.text.first_word, -1)
        given = np.array([word.get("importance") for word in words if word["end"] > word["start"]], float)
        gain = descent.dot(self.effects(self.hash_at, slice(None)).mean) * self.weight_at
        of_characters = gain[: text.length] + gain[text.length : 2 * text.length]
        error = np.nan_to_num(
            given.clip(-50, 50) - gain[places] - np.add.reduceat(of_characters, text.word_bounds[:-1])
        )
        self._shift_at[:, places] = np.outer(descent / descent.dot(descent), error / self.weight_at[places])
