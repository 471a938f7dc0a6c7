"""The model of the victim on one text, for one round of queries: a Gaussian process.

Let x say how much a plan changes the amount of each feature (`../features/hashes.py`). With the prior's means m and
variances D (`prior.py`), and |x| = sqrt(x' D x), the logits have

    mean(x) = the original's logits + m . x
    kernel(x, y) = x' D y + roughness * (|x| + |y| - |x - y|) / 2

The first term is a sum of effects. The second is Brownian motion, for all that a sum cannot explain: it makes a
forecast surest near the plans that were sent. If the original's margin is hidden, a constant is added. Each label has
its own mean, and all share the kernel.

The answers are kept in the usual Cholesky form. With K = L L' over the plans that were sent, `_whitening` is the
inverse of L, and `_surprises` is that times their errors.

A censored answer makes the posterior a truncated Gaussian, which is replaced by the Gaussian that has the same mean and
variance (assumed density filtering). So a label is a group test: it moves the blame among the features of its plan.
"""

import math
from typing import NamedTuple

import numpy as np

from argot_cli.language.joined import Indexes
from argot_cli.search.features.changes import ABSENT, GROUPS, Changes
from argot_cli.search.features.hashes import UNIT_LENGTH, Floats, amounts
from argot_cli.search.guided.margins import Margins, Observation
from argot_cli.search.guided.prior import Prior
from argot_cli.search.profile.table import USUAL_LEAD

_JITTER = 1e-3
"""Keeps the variances above zero, whatever the rounding errors."""


class Forecast(NamedTuple):
    """For some plans, with a column for each."""

    features: Indexes
    x: Floats
    norm: Floats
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
        profile, calibration, parameters = prior.model
        self._scale = profile.logit_scale
        self._roughness = parameters.roughness * self._scale * math.sqrt(UNIT_LENGTH / prior.text.length)
        self._weights_used, self._factors_used = calibration.weights, calibration.factors

        # An edit has a term for each feature that it removes, and then one for each that it adds.
        hashes = np.hstack((prior.hash_at[changes.removed], changes.added))
        self._hashes, features = np.unique(hashes, return_inverse=True)
        self._features, self._removals = features.reshape(hashes.shape), slice(changes.removed.shape[1])
        places, self._groups = np.full((2, len(self._hashes)), -1)
        self._groups[self._features[:, self._removals.stop :]] = changes.added_groups
        self._groups[self._features[:, self._removals]] = prior.group_at[changes.removed]
        places[self._features[:, self._removals]] = changes.removed
        self._effects = prior.effects(self._hashes, places, self._groups)
        self._mean, self._variance = self._effects.mean.copy(), self._effects.variances.sum(axis=0)
        self._counts = prior.count_at[places]
        self._amounts = amounts(self._counts, prior.text.length)
        self._count_steps = (hashes != ABSENT).astype(np.float32)
        one_more = amounts(self._counts + 1, prior.text.length) - self._amounts
        self._amount_steps = self._count_steps * one_more[self._features]
        self._count_steps[:, self._removals] *= -1
        self._amount_steps[:, self._removals] = -prior.share_at[changes.removed]
        self._edit_variance = np.vecdot(self._variance[self._features], self._amount_steps**2)

        most = parameters.round_length + 2
        self._answers = self._assumed = 0
        self._assumed_mean = self._effects.mean
        self._sent, self._sent_norms = np.zeros((most, len(self._hashes)), np.float32), np.zeros((most, 1), np.float32)
        self._whitening = np.zeros((most, most), np.float32)
        self._surprises = np.zeros((len(self._mean), most), np.float32)

        original = margins.original
        self.original_is_hidden = original.bound is not None
        self._base, self._base_variance = original.logits, 0.0
        if original.bound is not None:
            lead = USUAL_LEAD * self._scale
            self._base, self._base_variance = margins.logit_step(-max(original.bound, lead)), (lead / 2) ** 2
            # Without its features, the text would be near the boundary. So a plan that fails blames what it left alone.
            empty = self._forecast(np.arange(len(self._amounts)), -self._amounts[:, None])
            self.assume(empty, Observation(0 * self._base, 0.0, self._scale**2, reached=True, bound=None))

    def assume(self, forecast: Forecast, observation: Observation) -> None:
        """Before any query: take an answer as given. It is no news to the profile."""
        self.observe(forecast, 0, observation)
        self._assumed, self._assumed_mean = self._answers, self._mean.copy()

    def term_gains(self) -> Floats:
        """For each edit, the mean gain of each of its terms. The removals come first, as in `changes.removed`."""
        gains: Floats = self._margins.descent.dot(self._mean).take(self._features) * self._amount_steps
        return gains

    def edit_stds(self) -> Floats:
        stds: Floats = np.sqrt(abs(self._edit_variance))
        return stds

    def forecast(self, edits: Indexes, first_plan: Indexes) -> Forecast:
        """For nested plans: each edit is in the plan that `first_plan` gives, and in all later ones."""
        plans, order = first_plan.item(-1) + 1, np.arange(len(edits))[:, None]
        steps, removed, terms = self._count_steps[edits], self._removed[edits], self._features[edits].ravel()
        # A place is removed once, by the first edit to touch it. Of repeated indexes, the last value is the one kept.
        first_edit = np.empty(len(self._prior.hash_at), np.intp)
        first_edit[removed[::-1].ravel()] = order[::-1].repeat(removed.shape[1])
        steps[:, self._removals] *= first_edit[removed] == order
        (features,) = np.bincount(terms).nonzero()
        cells = features.searchsorted(terms) * plans + first_plan.repeat(steps.shape[1])
        counts = np.bincount(cells, steps.ravel(), len(features) * plans).reshape(-1, plans).cumsum(1, np.float32)
        counts += self._counts[features, None]
        return self._forecast(features, amounts(counts, self._prior.text.length) - self._amounts[features, None])

    def _forecast(self, features: Indexes, x: Floats) -> Forecast:
        n, weighted = self._answers, self._variance[features, None] * x
        products, square = self._sent[:n].take(features, axis=1).dot(weighted), np.add.reduce(weighted * x)
        norms, norm = self._sent_norms[:n], np.sqrt(square)
        brownian = norms + norm - np.sqrt(abs(norms * norms + square - 2 * products))
        projection = self._whitening[:n, :n].dot(self._base_variance + products + self._roughness / 2 * brownian)
        logits = self._effects.mean.take(features, axis=1).dot(x) + self._surprises[:, :n].dot(projection)
        logits += self._base[:, None]
        variance = self._base_variance + square + self._roughness * norm - np.add.reduce(projection * projection)
        variance = abs(variance) + _JITTER * self._scale**2
        return Forecast(features, x, norm, projection, logits, self._margins.of(logits), variance)

    @property
    def misfit(self) -> float:
        """How many times larger than forecast the errors have been, but at least 1, as in a Student-t process."""
        squares = 2 / (len(self._mean) - 1) * float(np.vdot(self._surprises, self._surprises))
        return math.sqrt(max((squares + 1) / (self._answers + 1), 1))

    def observe(self, forecast: Forecast, plan: int, observation: Observation) -> None:
        """Learn from the answer for one plan of the latest forecast."""
        n, variance = self._answers, forecast.variance.item(plan)
        if observation.bound is None:
            precision = 1 / (variance + observation.variance)
            step = (observation.logits - forecast.logits[:, plan]) * precision
        else:
            side = -1 if observation.reached else 1
            rise, precision = truncated_gaussian_update(forecast.margin.item(plan), variance, observation.bound, side)
            step = self._margins.logit_step(-rise)
        if precision * variance < _JITTER**2:
            return
        root, self._answers = math.sqrt(precision), n + 1
        self._sent[n, forecast.features], self._sent_norms[n] = forecast.x[:, plan], forecast.norm[plan]
        self._whitening[n, :n] = -root * forecast.projection[:, plan].dot(self._whitening[:n, :n])
        self._whitening[n, n] = root
        self._surprises[:, n] = step / root
        direction = self._whitening[n, : n + 1].dot(self._sent[: n + 1]) * self._variance
        self._mean += self._surprises[:, n, None] * direction
        self._edit_variance -= np.vecdot(direction.take(self._features), self._amount_steps) ** 2

    def share_findings(self) -> None:
        """Add what the answers said to the profile and to the calibration, for later rounds and other texts."""
        n, news, (profile, calibration, _) = self._answers, slice(self._assumed, self._answers), self._prior.model
        (seen,) = self._sent[:n].any(axis=0).nonzero()
        whitened, surprises = self._whitening[news, :n].dot(self._sent[:n, seen]), self._surprises[:, news]
        # Of the answers' log-likelihood, with respect to each feature's prior mean.
        curvature, gradient = np.add.reduce(whitened * whitened), surprises.dot(whitened)

        # As in expectation propagation, the profile gets each shared effect's posterior over its prior.
        shared, local = variances = self._effects.variances[:, seen]
        kept = np.maximum(1 - shared * curvature, local / (shared + local))
        weighted_mean = curvature * self._assumed_mean[:, seen] + gradient
        profile.learn(self._hashes[seen], self._prior.labels, curvature / kept, weighted_mean / kept)

        # The kernel is that of a margin, which has twice the variance of a logit.
        in_group, root = np.eye(GROUPS, dtype=np.float32)[self._groups[seen]], math.sqrt(2)
        by_hint = whitened @ (self._effects.hints[:, :, seen, None] * in_group)
        design = by_hint.transpose(1, 2, 0, 3).reshape(-1, self._weights_used.size)
        calibration.learn_weights(root * design, root * surprises.ravel(), self._weights_used)
        squares = 2 / (len(gradient) - 1) * np.add.reduce(gradient * gradient)
        found, expected = (variances * squares).dot(in_group), (variances * curvature).dot(in_group)
        calibration.learn_factors(found, expected, self._factors_used)
