"""What is believed of each feature's effect on the logits, before a round of queries on one text.

The first guess is a weighted sum of four hints, which cost no query:

- the logits of the originals that have the feature, less those of all originals;
- this text's own logits, since most of a text speaks for its label;
- the logits that each part of the feature's vector points to (`../features/vectors.py`).

Its variance is a constant plus (relative_std * guess)**2. That Gaussian is multiplied by the one that the profile holds
from earlier queries. The result is the effect that all texts share. In this text the feature has a local effect too,
with a mean of 0 and a variance of the same form. `calibration.py` has the weights and the constants.
"""

from typing import NamedTuple

import numpy as np

from argot_cli.language.joined import Indexes
from argot_cli.search.features.changes import ABSENT, Changes, groups_of
from argot_cli.search.features.hashes import Floats, Hashes, amounts, text_features
from argot_cli.search.features.vectors import known_vectors
from argot_cli.search.guided.calibration import Calibration
from argot_cli.search.guided.margins import Margins
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.profile.table import Profile
from argot_cli.search.ranking import Words
from argot_cli.search.state import AttackState

_LARGEST_IMPORTANCE = 50


class RunModel(NamedTuple):
    """What all the texts of a run share of the victim's model."""

    profile: Profile
    calibration: Calibration
    parameters: Parameters


class Effects(NamedTuple):
    """The last axis of each array is that of the features."""

    mean: Floats
    """For each label."""
    variances: Floats
    """Of the shared effect and of the local one, on the margin."""
    hints: Floats
    """For each hint and label: how much a unit of the hint's weight adds to the mean."""


class Prior:
    """Arrays that end in `_at` follow the text's `hashes`, and have one more place for a feature that it lacks."""

    def __init__(self, state: AttackState, margins: Margins, model: RunModel) -> None:
        self.model, self.labels, self._logits = model, margins.labels, margins.original.logits[:, None]
        self.text = text = text_features(state.text, state.words)
        self.hash_at, self.group_at = np.append(text.hashes, ABSENT), groups_of(text)
        _, which, counts = np.unique(text.hashes, return_inverse=True, return_counts=True)
        self.count_at: Floats = np.append(counts[which], 0).astype(np.float32)
        self.share_at: Floats = amounts(self.count_at, text.length) / np.maximum(self.count_at, 1)
        """Each occurrence's share of its feature's amount."""
        self._slopes = model.calibration.slopes(self.labels)
        self._shift_at = np.zeros((len(self.labels), len(self.hash_at)), np.float32)
        if any(word.get("importance") for word in state.words):
            self._use_importances(state.words, margins.descent)

    def effects(self, hashes: Hashes, places: Indexes | slice, groups: Indexes) -> Effects:
        """`places` says where each feature is in the text."""
        profile, calibration, parameters = self.model
        originals, precision, centred_logits, weighted_mean = profile.look_up(hashes, self.labels)
        hints = np.zeros((len(calibration.weights), *centred_logits.shape), np.float32)
        hints[0], hints[1] = centred_logits / (originals + parameters.pseudo_count), self._logits
        known, vectors = known_vectors(hashes)
        hints[2:, :, known] = self._slopes @ vectors.T
        guess = np.add.reduce(hints * calibration.weights.take(groups, axis=1)[:, None])

        relative = 2 * parameters.relative_std**2 / (len(guess) - 1)
        factors = calibration.factors.take(groups, axis=1)
        shared, local = variances = calibration.variances.take(groups, axis=1) * profile.logit_scale**2
        shared += relative * np.add.reduce(guess * guess)
        guess_share = 1 / (1 + factors[0] * shared * precision)
        shared *= guess_share
        mean = guess * guess_share + weighted_mean * (factors[0] * shared) + self._shift_at[:, places]
        local += relative * np.add.reduce(mean * mean)
        return Effects(mean, variances * factors, hints * guess_share)

    def edit_gains(self, changes: Changes, descent: Floats) -> tuple[Floats, Floats]:
        """The mean and the standard deviation of how much each edit lowers the margin."""
        edit, column = present = changes.added.nonzero()
        own, amount = self._own_effects(), amounts(np.ones(1, np.float32), self.text.length)
        added = self.effects(changes.added[present], slice(-1, None), changes.added_groups[column])
        gain = np.bincount(edit, descent.dot(added.mean), len(changes.rows)) * amount
        gain -= (descent.dot(own.mean) * self.share_at)[changes.removed].sum(axis=1)
        variance = np.bincount(edit, added.variances.sum(axis=0), len(changes.rows)) * amount**2
        variance += (own.variances.sum(axis=0) * self.share_at**2)[changes.removed].sum(axis=1)
        return gain, np.sqrt(variance)

    def _own_effects(self) -> Effects:
        return self.effects(self.hash_at, slice(None), self.group_at)

    def _use_importances(self, words: Words, descent: Floats) -> None:
        """Shift each word's effect, so that deleting the word gains what argot-rank measured or the user wrote."""
        text, places = self.text, slice(self.text.first_word, -1)
        given = np.array([word.get("importance") for word in words if word["end"] > word["start"]], float)
        gain = -descent.dot(self._own_effects().mean) * self.share_at
        of_characters = gain[: text.length] + gain[text.length : 2 * text.length]
        expected = gain[places] + np.add.reduceat(of_characters, text.word_bounds[:-1])
        error = np.nan_to_num(given.clip(-_LARGEST_IMPORTANCE, _LARGEST_IMPORTANCE) - expected)
        self._shift_at[:, places] = np.outer(descent / descent.dot(descent), -error / self.share_at[places])
