"""The margins of one text's plans: measured for those that were sent, and predicted for the others.

The surrogate model predicts a difference between two texts. So a plan's margin is predicted from the nearest plan that
was measured, its reference, where the error of a linear model is smallest.

An answer updates the surrogate model in one of two ways.

An exact answer gives the Gaussian update of surrogate.py. Real effects are sparse: most are zero and a few are large.
A Gaussian is not like that, so two corrections are made. After a very large error, the variance of the changed
indicators is raised. After almost no response, their activity (a factor from 0 to 1 on each) is lowered, since it is
likelier that each has no effect than that their effects cancel.

A censored answer shows only that the margin lies on one side of a bound. There are three cases:

- a label without scores, where the bound is 0;
- a score on a plateau, which many different texts share. It measures nothing, so here too the bound is 0;
- a score of exactly 0 or 1, where the bound is the largest margin that the victim is able to show.

The posterior is then a truncated Gaussian. Assumed density filtering replaces it with the Gaussian that has the same
mean and variance. If the predicted margin is N(mu, s**2), and side is +1 for a margin above the bound and -1 below:

    z = side * (mu - bound) / s,    h = pdf(z) / cdf(z)    (of the standard normal distribution)
    new mean = mu + side * s * h,    new variance = s**2 * (1 - h * (h + z))
"""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from argot_cli.search.guided.indicators import INTERCEPT, Indicators
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.planner import Plan
from argot_cli.search.guided.surrogate import LogitChange, Surrogate
from argot_cli.search.profile.table import Floats, Profile
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction

_SATURATED_MARGIN = 40.0
_RECENT_OBSERVATIONS = 6
_INDICATORS_PER_EDIT = 5
_IMPORTANCE_WEIGHT = 0.7


class Observation(NamedTuple):
    """A plan that was sent, and the victim's answer."""

    plan: Plan
    logits: Floats
    margin: float
    variance: float
    """Of the measured margin."""
    bound: float | None
    """For a censored answer, the value that the true margin is known to lie beyond. None for an exact one."""

    @property
    def censored(self) -> bool:
        return self.bound is not None


class MarginEstimate(NamedTuple):
    """The predicted margin of a plan: a Gaussian."""

    reference: Observation
    change: LogitChange
    """From the reference to the plan."""
    mean: float
    variance: float
    """With the noise."""

    def probability_below(self, margin: float) -> float:
        return _normal_cdf((margin - self.mean) / math.sqrt(self.variance))


def _normal_cdf(z: float) -> float:
    return 0.5 * math.erfc(-z / math.sqrt(2))


def truncated_gaussian_update(mean: float, variance: float, bound: float, side: int) -> tuple[float, float]:
    """The step and precision of a censored update: mean += step * variance, variance -= precision * variance**2."""
    std = math.sqrt(variance)
    z = max(side * (mean - bound) / std, -6)
    h = math.exp(-z * z / 2) / math.sqrt(2 * math.pi) / _normal_cdf(z)
    return side * h / std, h * (h + z) / variance


class MarginModel:
    """Turns the surrogate model's logits into margins and gains for one goal, and the victim's answers into updates."""

    def __init__(
        self, state: AttackState, indicators: Indicators, profile: Profile, parameters: Parameters, use_scores: bool
    ) -> None:
        self._state, self._profile, self._parameters = state, profile, parameters
        self.uses_scores = use_scores
        self._answers = self._flat_answers = 0
        profile.add_labels([state.goal.label])
        self._goal_label, self._labels = profile.labels[state.goal.label], len(profile.logit_sum)
        self._sign = 1 if state.goal.target is None else -1
        self.surrogate = Surrogate(indicators, profile, parameters)
        scale, (removed_factor, _) = self.surrogate.logit_scale, parameters.length_factors(len(state.text))
        self._noise_per_indicator = (parameters.noise_std * scale * removed_factor) ** 2 / _INDICATORS_PER_EDIT
        original = self._observation(Plan(frozenset(), set(), [], 0), state.original)
        self._set_descent(original)
        if original.censored:
            original = original._replace(plan=original.plan._replace(indicators={INTERCEPT}), variance=0.0)
            self.surrogate.set_intercept(
                self._logit_step(scale if original.bound else 0), (parameters.intercept_std * scale) ** 2
            )
        self.original = original
        self.last_exact = original
        """The latest current plan whose margin is not censored, or else the original."""
        self._recent: deque[Observation] = deque(maxlen=_RECENT_OBSERVATIONS)
        importances = [word.get("importance") for word in state.words if word["end"] > word["start"]]
        if any(importances):
            clipped = np.array(importances, float).clip(-_SATURATED_MARGIN, _SATURATED_MARGIN)
            self._use_importances(indicators, clipped.astype(np.float32))

    def _use_importances(self, indicators: Indicators, importances: Floats) -> None:
        """Move the prior towards what argot-rank measured, or the user wrote, for each word. NaN stands for none."""
        words, expected = indicators.deletion_gains(self.gains()[0])
        error = np.nan_to_num(importances - expected)
        self.surrogate.shift_prior(words, np.outer(self._logit_step(_IMPORTANCE_WEIGHT), error))

    def gains(self) -> tuple[Floats, Floats]:
        """For each indicator, the mean and the variance of its gain: how much it lowers the margin."""
        surrogate = self.surrogate
        return self._descent.dot(surrogate.mean) * surrogate.activity, surrogate.variance * surrogate.activity**2

    @property
    def scores_may_mislead(self) -> bool:
        """Whether the scores are in use, but may not show how near a flip is: they jump, or were mostly flat here."""
        return self.uses_scores and (not self._state.quality.is_smooth or 2 * self._flat_answers > self._answers)

    def set_current(self, observation: Observation) -> None:
        """Follow the search to its new current plan."""
        if not observation.censored:
            self.last_exact = observation
            if self._labels > 2:
                self._set_descent(observation)

    def estimate(self, plan: Plan) -> MarginEstimate:
        reference = self._nearest(plan)
        had = reference.plan.indicators
        change = self.surrogate.predict(plan.indicators - had, had - plan.indicators)
        gain = float(self._descent.dot(change.mean))
        if reference.censored:
            noise = (self._parameters.censored_noise_std * self.surrogate.logit_scale) ** 2
        else:
            # The victim is not linear: the further from the reference, the less a sum of effects says.
            relative_noise = (self._parameters.relative_noise_std * gain) ** 2
            noise = self._noise_per_indicator * len(change.indicators) + relative_noise + reference.variance
        return MarginEstimate(reference, change, reference.margin - gain, change.variance + noise + 1e-9)

    def _nearest(self, plan: Plan) -> Observation:
        """The measured plan that differs from this one in the fewest moves."""
        nearest, least = self.last_exact, len(self.last_exact.plan.moves ^ plan.moves)
        for observation in self._recent:
            if (apart := len(observation.plan.moves ^ plan.moves)) < least or nearest.censored:
                nearest, least = observation, apart
        return self.original if len(plan.moves) < least and not self.original.censored else nearest

    def observe(self, plan: Plan, prediction: Prediction, estimate: MarginEstimate) -> Observation:
        """Learn from the victim's answer for a plan. `estimate` must have been made since the last update."""
        observation = self._observation(plan, prediction)
        reached = self._state.goal.reached(prediction)
        if self.uses_scores:
            self._state.quality.note_margin(observation.margin, reached, self.surrogate.logit_scale)
            self._answers += 1
            self._flat_answers += observation.censored or observation.margin == estimate.reference.margin
        if observation.bound is not None:
            self._update_censored(estimate, observation.bound, -1 if reached else 1)
        else:
            self._update_exact(estimate, observation)
        return observation

    def _update_censored(self, estimate: MarginEstimate, bound: float, side: int) -> None:
        step, precision = truncated_gaussian_update(estimate.mean, estimate.variance, bound, side)
        self.surrogate.update(estimate.change, self._logit_step(-step), precision)

    def _update_exact(self, estimate: MarginEstimate, observation: Observation) -> None:
        parameters, (reference, change, expected, variance) = self._parameters, estimate
        moved, variance = observation.logits - reference.logits, variance + observation.variance
        if (excess := parameters.outlier_inflation * ((observation.margin - expected) ** 2 - 2 * variance)) > 0:
            self.surrogate.inflate_variance(change, excess)
            variance += excess
        self.surrogate.update(change, np.divide(moved - change.mean, variance, dtype=np.float32), 1 / variance)
        self._recent.append(observation)
        if reference.censored:
            return
        squared_response = 2 * float(moved.dot(moved)) / (self._labels - 1)
        error_variance = observation.variance + reference.variance
        share = math.sqrt((squared_response + 4 * error_variance) / (variance + (expected - reference.margin) ** 2))
        if share < parameters.inactive_below:
            factor = max(share / parameters.inactive_below, parameters.least_activity_factor)
            self.surrogate.activity[change.indicators] *= factor
        if changed := set(observation.plan.rows).symmetric_difference(reference.plan.rows):
            position = self._state.candidates.start.item(min(changed))
            self._state.quality.note_change(position, squared_response, error_variance)

    def _observation(self, plan: Plan, prediction: Prediction) -> Observation:
        quality = self._state.quality
        if not self.uses_scores:
            prediction = Prediction(prediction.label)
        logits = self._profile.logits(prediction, quality.floor)[: self._labels]
        vector, own = np.array(logits, np.float32), logits.pop(self._goal_label)
        margin = self._sign * (own - max(logits))
        if not self.uses_scores:
            return Observation(plan, vector, margin * self.surrogate.logit_scale, 0.0, bound=0.0)
        bound = None
        if abs(self._state.goal.margin(prediction)) > _SATURATED_MARGIN:
            bound = margin
        elif quality.is_plateau(prediction):
            bound = 0.0
        return Observation(plan, vector, margin, quality.variance(margin), bound)

    def _set_descent(self, observation: Observation) -> None:
        """Find the margin's negative gradient with respect to the logits. The other labels count by their softmax."""
        logits = observation.logits.tolist()
        logits[self._goal_label] = -math.inf
        top = max(logits)
        odds = [math.exp(logit - top) for logit in logits]
        total = sum(odds)
        odds[self._goal_label] = -total
        self._descent: Floats = np.array(odds, np.float32) * (self._sign / total)

    def _logit_step(self, gain: float) -> Floats:
        """The smallest change in the logits that lowers the margin by `gain`."""
        return self._descent * (gain / float(self._descent.dot(self._descent)))
