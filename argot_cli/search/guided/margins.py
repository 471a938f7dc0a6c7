"""What the victim's answers for one text show of the margin: the log-odds that stand between an answer and the goal.

An exact answer measures it. A censored one shows only that it lies on one side of a bound:

- the bound is 0 for a label without scores, for scores that the label contradicts, and for scores that many different
  texts share, until a plan gets scores of its own without a flip;
- for a score of exactly 0 or 1, it is the largest margin that the victim has been able to show.
"""

from typing import NamedTuple

import numpy as np

from argot_cli.search.profile.table import Floats, Profile
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction

_MOST_LABELS = 6
"""Only the goal's label and the original's leading ones are modelled, so that thousands cost no more than a few."""


class Observation(NamedTuple):
    logits: Floats
    margin: float
    variance: float
    """Of the measured margin."""
    reached: bool
    bound: float | None
    """None for an exact answer."""


class Margins:
    def __init__(self, state: AttackState, profile: Profile) -> None:
        self._state, self._profile = state, profile
        profile.add_labels([state.goal.label])
        leading = np.argsort(profile.logits(state.original, state.quality.floor), stable=True)[::-1][:_MOST_LABELS]
        self.labels = np.array([*dict.fromkeys([profile.labels[state.goal.label], *leading.tolist()])])
        """Their numbers in the profile, the goal's first."""
        self._sign = 1 if state.goal.target is None else -1
        self._uses_scores = state.original.logits is not None
        self._has_slope = False
        self._measured: list[float] = []

    @property
    def original(self) -> Observation:
        """It is read afresh, since other texts may have shown that its scores are a plateau."""
        return self._read(self._state.original)

    def read(self, prediction: Prediction) -> Observation:
        observation = self._read(prediction)
        if observation.bound is None:
            self._measured.append(observation.margin)
            self._has_slope |= not (observation.reached or self._state.quality.texts_with(prediction))
        return observation

    def drop_flat_scores(self, at_the_end: bool) -> bool:
        """Go on with the labels alone if the scores took only two values or, at the end, if most were repeats."""
        answers, values = len(self._measured), len(set(self._measured))
        flat = self._uses_scores and 2 * values < answers and (at_the_end or values <= 2)
        self._uses_scores &= not flat
        return flat

    def descent(self, observation: Observation) -> Floats:
        """The margin's negative gradient with respect to the logits. The other labels count by their softmax."""
        others = observation.logits[1:]
        odds = np.exp(others - others.max())
        return np.concatenate(([-self._sign], odds * (self._sign / odds.sum())), dtype=np.float32)

    def _read(self, prediction: Prediction) -> Observation:
        goal, quality = self._state.goal, self._state.quality
        logits = np.array(self._profile.logits(prediction, quality.floor), np.float32)[self.labels]
        margin, reached, bound = goal.margin(prediction), goal.reached(prediction), None
        flat = not self._has_slope and quality.is_plateau(prediction)
        if not self._uses_scores or flat or (margin > 0 if reached else margin < 0):
            bound = 0.0
        elif quality.is_saturated(margin):
            bound = margin = self._sign * float(logits[0] - logits[1:].max())
        return Observation(logits, margin, quality.variance(margin), reached, bound)
