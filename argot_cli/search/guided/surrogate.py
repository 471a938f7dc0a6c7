"""The model of the victim on one text, for one round of queries: a Gaussian process.

Let x say how much of each feature a plan adds, or removes. A place in the text is removed once, however many edits
touch it. With the prior's means m and variances D (`prior.py`), the logits have

    mean(x) = the original's logits + m . x
    kernel(x, x') = k + interaction * k**2,    where k = x' D x

The first term is a sum of effects, and the second gives each pair of features a joint effect. If the original's margin
is hidden, a constant is added. Each label has its own mean, and all share the kernel.

The answers are kept in the usual Cholesky form. With K = L L' over the plans that were sent, `_whitening` is the
inverse of L, `_surprises` is that times their errors, and `_covariances` has a row D x for each.

A censored answer makes the posterior a truncated Gaussian, which is replaced by the Gaussian that has the same mean and
variance (assumed density filtering). So a label is a group test: it moves the blame among the features of its plan.
"""

import math
from typing import NamedTuple

import numpy as np

from argot_cli.search.guided.changes import ABSENT, Changes
from argot_cli.search.guided.features import Indexes
from argot_cli.search.guided.margins import Margins, Observation
from argot_cli.search.guided.prior import Prior
from argot_cli.search.profile.table import USUAL_LEAD, Floats

_JITTER = 1e-3
"""Keeps the variances above zero, whatever the rounding errors."""


class Forecast(NamedTuple):
    """For some plans, with a column for each."""

    features: Indexes
    x: Floats
    projection: Floats
    logits: Floats
    margin: Floats
    variance: Floats


def truncated_gaussian_update(mean: float, variance: float, bound: float, side: int) -> tuple[float, float]:
    """Above the bound (side 1) or below it (-1): mean += step * variance, variance -= precision * variance**2."""
    std = math.sqrt(variance)
    z = max(side * (mean - bound) / std, -6)
    hazard = math.exp(-z * z / 2) / math.sqrt(math.pi / 2) / math.erfc(-z / math.sqrt(2))
    return side * hazard / std, hazard * (hazard + z) / variance


class Surrogate:
    """Edits are numbered as in `changes`. A gain is a fall in the margin."""

    def __init__(self, prior: Prior, changes: Changes, margins: Margins) -> None:
        self._prior, self._margins, self._removed = prior, margins, changes.removed
        parameters, self._scale = prior.parameters, prior.profile.logit_scale
        added = np.hstack((changes.added, changes.words))
        hashes = np.hstack((prior.hash_at[changes.removed], added))
        self._hashes, features = np.unique(hashes, return_inverse=True)
        self._features, places = features.reshape(hashes.shape), np.full(len(self._hashes), -1)
        self._removals = slice(changes.removed.shape[1])
        places[self._features[:, self._removals]] = changes.removed
        self._effects = prior.effects(self._hashes, places)
        self._mean = self._effects.mean.copy()

        original = margins.original
        self.original_is_hidden = original.bound is not None
        self._descent, self._offset = margins.descent(original), 0.0
        self.follow(original)
        self._base, self._base_variance = original.logits, 0.0
        if original.bound is not None:
            self._base = self._logit_step(-max(original.bound, USUAL_LEAD * self._scale))
            self._base_variance = (USUAL_LEAD * self._scale / 2) ** 2

        self._weights: Floats = np.hstack((prior.weight_at[changes.removed], prior.added_weight * (added != ABSENT)))
        self._edit_variance = np.vecdot(self._effects.variance[self._features], self._weights**2)

        most = parameters.round_length + 2
        self._answers = self._assumed = 0
        self._assumed_mean = self._effects.mean
        self._covariances = np.zeros((most, len(self._hashes)), np.float32)
        self._whitening = np.zeros((most, most), np.float32)
        self._surprises = np.zeros((len(self._mean), most), np.float32)
        if self.original_is_hidden:
            self._assume_that_the_verdict_rests_on_the_text()

    def _assume_that_the_verdict_rests_on_the_text(self) -> None:
        """Without any of its features, the text would be as far on the other side.

        So when a plan does not flip, the blame moves to what it left alone.
        """
        gone, prior = np.unique(self._removed), self._prior
        x = np.bincount(self._hashes.searchsorted(prior.hash_at[gone]), prior.weight_at[gone], len(self._hashes))
        forecast = self._forecast(np.arange(len(x)), x.astype(np.float32)[:, None])
        self.assume(forecast, Observation(-self._base, 0.0, self._scale**2, True, None))

    def assume(self, forecast: Forecast, observation: Observation) -> None:
        """Before any query: take an answer as given. It is no news to the profile."""
        self.observe(forecast, 0, observation)
        self._assumed, self._assumed_mean = self._answers, self._mean.copy()

    def follow(self, observation: Observation) -> None:
        """Take the margin to be linear in the logits, as it is near this answer."""
        if observation.bound is None:
            self._descent = self._margins.descent(observation)
            self._offset = observation.margin + float(self._descent.dot(observation.logits))

    def term_gains(self) -> Floats:
        """For each edit, the mean gain of each thing that it does. The removals come first, as in `changes.removed`."""
        gains: Floats = self._descent.dot(self._mean).take(self._features) * self._weights
        return gains

    def edit_stds(self) -> Floats:
        stds: Floats = np.sqrt(abs(self._edit_variance))
        return stds

    def forecast(self, edits: Indexes, first_plan: Indexes) -> Forecast:
        """For nested plans: each edit is in the plan that `first_plan` gives, and in all later ones."""
        plans = first_plan.item(-1) + 1
        weights, removed, terms = self._weights[edits], self._removed[edits], self._features[edits].ravel()
        order = np.arange(len(edits))[:, None]
        first_edit = np.empty(len(self._prior.hash_at), np.intp)
        # Where an index is repeated, the last value is the one that stays.
        first_edit[removed[::-1].ravel()] = order[::-1].repeat(removed.shape[1])
        weights[:, self._removals] *= first_edit[removed] == order
        (features,) = np.bincount(terms).nonzero()
        cells = features.searchsorted(terms) * plans + first_plan.repeat(weights.shape[1])
        x = np.bincount(cells, weights.ravel(), len(features) * plans).reshape(-1, plans).cumsum(1, np.float32)
        return self._forecast(features, x)

    def _forecast(self, features: Indexes, x: Floats) -> Forecast:
        n = self._answers
        projection = self._whitening[:n, :n].dot(self._kernel(self._covariances[:n].take(features, axis=1).dot(x)))
        logits = self._base[:, None] + self._effects.mean.take(features, axis=1).dot(x)
        logits += self._surprises[:, :n].dot(projection)
        variance = self._kernel(self._effects.variance[features].dot(x * x)) - np.add.reduce(projection * projection)
        variance = abs(variance) + _JITTER * self._scale**2
        return Forecast(features, x, projection, logits, self._offset - self._descent.dot(logits), variance)

    def observe(self, forecast: Forecast, plan: int, observation: Observation) -> None:
        """Learn from the answer for one plan of the latest forecast."""
        n, variance = self._answers, forecast.variance.item(plan)
        if observation.bound is None:
            precision = 1 / (variance + observation.variance)
            step = (observation.logits - forecast.logits[:, plan]) * precision
        else:
            side = -1 if observation.reached else 1
            rise, precision = truncated_gaussian_update(forecast.margin.item(plan), variance, observation.bound, side)
            step = self._logit_step(-rise)
        if precision * variance < _JITTER**2:
            return
        root, self._answers = math.sqrt(precision), n + 1
        self._covariances[n, forecast.features] = self._effects.variance[forecast.features] * forecast.x[:, plan]
        self._whitening[n, :n] = -root * forecast.projection[:, plan].dot(self._whitening[:n, :n])
        self._whitening[n, n] = root
        self._surprises[:, n] = step / root
        direction = self._whitening[n, : n + 1].dot(self._covariances[: n + 1])
        self._mean += self._surprises[:, n, None] * direction
        self._edit_variance -= np.vecdot(direction.take(self._features), self._weights) ** 2

    def update_profile(self) -> None:
        """Add what the answers said of each feature: its posterior over its prior, as in expectation propagation."""
        n, news, (_, shared_variance, variance) = self._answers, slice(self._assumed, self._answers), self._effects
        (seen,) = self._covariances[:n].any(axis=0).nonzero()
        whitened = self._whitening[news, :n].dot(self._covariances[:n, seen] / variance[seen])
        precision = np.add.reduce(whitened * whitened)
        weighted_mean = precision * self._assumed_mean[:, seen] + self._surprises[:, news].dot(whitened)
        # The feature's own variance was part of each forecast's. To the profile it is not noise.
        kept = np.maximum(1 - shared_variance[seen] * precision, 1 - shared_variance[seen] / variance[seen])
        self._prior.profile.learn(self._hashes[seen], self._prior.labels, precision / kept, weighted_mean / kept)

    def _kernel(self, linear: Floats) -> Floats:
        return self._base_variance + linear * (1 + self._prior.parameters.interaction / self._scale**2 * linear)

    def _logit_step(self, gain: float) -> Floats:
        """The smallest change in the logits that lowers the margin by `gain`."""
        return self._descent * (gain / float(self._descent.dot(self._descent)))
