"""The surrogate model of the victim, for one text: Bayesian linear regression.

The model. Take two edited versions of the text. Let x be the difference of their indicator variables (indicators.py),
and y the difference of the victim's logits for one label. Then

    y = x . w + noise,    noise ~ N(0, r)

where w holds the effect of each indicator. Each label has its own mean of w. All labels share one covariance.

The prior is w ~ N(m, D), with D diagonal. An indicator's effect is a weighted sum of the effects of features, plus a
local effect that belongs to this text alone and has mean 0. What is known of a feature comes from the profile:

    from the originals:  mean m0 = slope * (sum of their centred logits) / (their number + pseudo_count)
                         precision p0 = 1 / (std**2 + 2 * prior_relative_std**2 * |m0|**2)
    with the queries:    precision = p0 + the profile's precision
                         mean = (p0 * m0 + the profile's weighted mean) / precision

The update. One answer gives an exact rank-one update of the mean m and the covariance S, as in a Kalman filter:

    c = S x,    v = x . c + r,    m += c * (y - x . m) / v,    S -= c c' / v

S is never built, since a text has thousands of indicators. It is kept as S = D - F' F, where F gains the row
c / sqrt(v) with each query. So a query costs O(indicators * queries).

Restarts keep F small. After `restart_interval` queries the model adds what it has learned to the profile, and builds
a new prior from the profile. That also brings in what other texts have learned meanwhile.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from argot_cli.search.guided.features import Indexes
from argot_cli.search.guided.indicators import INTERCEPT, ChangeType, Indicators
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.profile.table import Floats, Profile

_FACTOR_ROWS = 6
"""F grows by this many rows at a time: most texts need no more, and many are under attack at once."""
_IS_REMOVAL = np.array([change < ChangeType.ADDED_CHARACTER for change in ChangeType])


class LogitChange(NamedTuple):
    """The model's prediction of how the logits differ between two texts."""

    indicators: Indexes
    """Where x is not zero."""
    x: Floats
    """Its values there."""
    projection: Floats
    """F x."""
    mean: Floats
    """x . m, for each label."""
    variance: float
    """x' S x, which leaves out the noise."""


@cache
def _priors(p: Parameters) -> Floats:
    """Four rows, by ChangeType: a feature's slope and std, and a local effect's fixed and relative std."""
    removed, added = p.local_removed_relative_std, p.local_added_relative_std
    table = {
        ChangeType.REMOVED_CHARACTER: (p.removed_slope, p.character_std, p.local_removed_std, removed),
        ChangeType.REMOVED_PAIR: (p.removed_slope, p.pair_std, p.local_removed_std, removed),
        ChangeType.REMOVED_WORD: (p.removed_slope, p.word_std, p.local_word_std, removed),
        ChangeType.ADDED_CHARACTER: (p.added_slope, p.added_character_std, p.local_added_std, added),
        ChangeType.ADDED_PAIR: (p.added_slope, p.added_pair_std, 0, 0),
        ChangeType.ADDED_WORD: (p.added_word_slope, p.added_word_std, 0, 0),
        ChangeType.EDIT: (0, p.kind_std, p.local_edit_std, added),
        ChangeType.INTERCEPT: (0, 0, 0, 0),
    }
    return np.array([table[change] for change in ChangeType], np.float32).T


class Surrogate:
    """The Gaussian posterior over the effects w. `mean` has a row for each label; `variance` is the diagonal of S."""

    def __init__(self, indicators: Indicators, profile: Profile, parameters: Parameters) -> None:
        self._terms, self._profile, self._parameters = indicators.terms, profile, parameters
        self.logit_scale = profile.logit_scale
        types, length_factors = indicators.type, parameters.length_factors(indicators.text.length)
        _, _, fixed_std, relative_std = _priors(parameters)
        fixed_std = fixed_std * self.logit_scale * np.where(_IS_REMOVAL, *map(np.float32, length_factors))
        self._fixed_variance, self._relative_variance = (fixed_std**2).take(types), (2 * relative_std**2).take(types)
        self._local_mean = np.zeros((len(profile.logit_sum), len(types)), np.float32)
        self._local_variance_left = np.ones(len(types), np.float32)
        self.activity = np.ones(len(types), np.float32)
        """A factor from 0 to 1 on each indicator in x. It is lowered for those that seem to have no effect."""
        self._factors = np.empty((_FACTOR_ROWS, len(types)), np.float32)
        self._set_prior()

    def _set_prior(self) -> None:
        terms, (labels, size), parameters = self._terms, self._local_mean.shape, self._parameters
        indicator, (slope, std) = terms.indicator.astype(np.intp), _priors(parameters)[:2].take(terms.type, axis=1)
        originals, precision, centred_logits, weighted_mean = self._profile.look_up(terms.feature)
        m0 = centred_logits[:labels] * (slope / (originals + parameters.pseudo_count))
        p0 = 1 / ((std * self.logit_scale) ** 2 + 2 * parameters.prior_relative_std**2 * np.add.reduce(m0 * m0))
        self._feature_variance = 1 / (p0 + precision)
        self._feature_mean = (m0 * p0 + weighted_mean[:labels]) * self._feature_variance
        mean = np.array([np.bincount(indicator, row, size) for row in self._feature_mean * terms.weight], np.float32)
        self._local_variance = self._fixed_variance + self._relative_variance * np.add.reduce(mean * mean)
        self._local_variance *= self._local_variance_left
        self._prior_variance = np.bincount(indicator, self._feature_variance * terms.weight**2, size).astype(np.float32)
        self._prior_variance += self._local_variance
        self._prior_mean = mean + self._local_mean
        self.mean, self.variance = self._prior_mean.copy(), self._prior_variance.copy()
        self._queries = 0

    def set_intercept(self, mean: Floats, variance: float) -> None:
        """Before any query: give the intercept a prior, for an original whose logits are not all shown."""
        self.shift_prior(np.array([INTERCEPT]), mean[:, None])
        self._fixed_variance[INTERCEPT] = self._local_variance[INTERCEPT] = self._prior_variance[INTERCEPT] = variance

    def shift_prior(self, indicators: Indexes, by: Floats) -> None:
        """Before any query: add to some local effects what is known of this text from elsewhere."""
        for mean in (self._local_mean, self._prior_mean, self.mean):
            mean[:, indicators] += by

    def predict(self, switched_on: set[int], switched_off: set[int]) -> LogitChange:
        """How the logits change when some indicators go from 0 to 1, and others from 1 to 0."""
        indicators = np.array([*switched_on, *switched_off], np.intp)
        x = self.activity[indicators]
        x[len(switched_on) :] *= -1
        projection = self._factors[: self._queries].take(indicators, axis=1).dot(x)
        variance = float((self._prior_variance[indicators] * x).dot(x) - projection.dot(projection))
        return LogitChange(indicators, x, projection, self.mean.take(indicators, axis=1).dot(x), max(variance, 0.0))

    def inflate_variance(self, change: LogitChange, extra: float) -> None:
        """Raise a prediction's variance by `extra`. Its indicators share that in proportion to their prior variance."""
        had = self._prior_variance[change.indicators]
        more = had * (extra / (float((had * change.x).dot(change.x)) + 1e-30))
        self._prior_variance[change.indicators] += more
        self.variance[change.indicators] += more

    def update(self, change: LogitChange, step: Floats, precision: float) -> None:
        """The rank-one update: m += step * c for each label, and S -= precision * c c'.

        For an exact answer, step = (y - x . m) / v and precision = 1 / v. margin_model.py gives both for a bound.
        """
        covariance = (-change.projection) @ self._factors[: self._queries]
        covariance[change.indicators] += self._prior_variance[change.indicators] * change.x
        self.mean += step[:, None] * covariance
        factor = np.multiply(covariance, math.sqrt(precision), out=self._factors[self._queries])
        self.variance -= factor * factor
        self._queries += 1
        if self._queries == self._parameters.restart_interval:
            self._restart()
        elif self._queries == len(self._factors):
            self._factors = np.concatenate((self._factors, np.empty_like(self._factors[:_FACTOR_ROWS])))

    def update_profile(self) -> tuple[Floats, Floats]:
        """Add to the profile what the queries since the last restart said of each feature.

        As in expectation propagation, that is the feature's posterior divided by its prior: in natural parameters, a
        difference. It follows from two numbers for each indicator, which are returned: the curvature (D - S) / D**2
        and the gradient (posterior mean - prior mean) / D of the answers' log-likelihood.
        """
        terms, inverse = self._terms, 1 / (self._prior_variance + 1e-12)
        curvature = (self._prior_variance - self.variance) * inverse**2
        curvature[INTERCEPT] = 0
        gradient = (self.mean - self._prior_mean) * inverse
        if self._parameters.update_profile:
            seen = (curvature > 0).take(terms.indicator).nonzero()[0]
            indicator, weight = terms.indicator[seen], terms.weight[seen]
            precision = curvature[indicator] * weight**2
            weighted_mean = precision * self._feature_mean.take(seen, axis=1)
            weighted_mean += gradient.take(indicator, axis=1) * weight
            # The feature's own variance was part of each prediction's. To the profile it is not noise.
            correction = 1 / np.maximum(1 - self._feature_variance[seen] * precision, 0.01)
            self._profile.learn(terms.feature[seen], precision * correction, weighted_mean * correction)
        return curvature, gradient

    def _restart(self) -> None:
        """Start from the profile again, but keep a share of what was found of the local effects."""
        curvature, gradient = self.update_profile()
        kept = self._parameters.restart_retention
        self._local_mean = kept * (self._local_mean + gradient * self._local_variance)
        self._local_mean[:, INTERCEPT] = self.mean[:, INTERCEPT]
        explained = 1 - self._local_variance_left * (1 - curvature * self._local_variance)
        self._local_variance_left = 1 - kept**2 * explained
        self.activity += self._parameters.activity_recovery * (1 - self.activity)
        self._set_prior()
