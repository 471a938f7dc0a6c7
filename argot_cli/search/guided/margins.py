"""What the victim's answers for one text show of the margin: the log-odds that stand between an answer and the goal.

An exact answer measures it. A censored one shows only that it lies on one side of a bound:

- the bound is 0 for a label without scores, and for scores that the label contradicts. It is also 0 if the original is
  on a plateau, where many texts have the same scores, until plans that do not flip get scores of their own;
- for a score of exactly 0 or 1, it is the largest margin that the victim has been able to show.
"""

from typing import NamedTuple

import numpy as np

from argot_cli.search.features.hashes import Floats
from argot_cli.search.profile.table import Profile
from argot_cli.search.state import AttackState
from argot_cli.victims.answers import Prediction

_SCORES_FOR_A_SLOPE = 2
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
        self._on_plateau, self._off_plateau = state.quality.is_plateau(state.original), set[float]()
        self._measured: list[float] = []
        self._offset = 0.0
        """What `--min-confidence`, and the labels that are not modelled, added to the latest margin."""
        self.descent = self._descent_at(self.original.logits)
        """The margin's negative gradient with respect to the logits."""

    @property
    def original(self) -> Observation:
        """It is read afresh, since its scores may have turned out to be a measurement."""
        return self._read(self._state.original)

    def read(self, prediction: Prediction) -> Observation:
        goal, quality = self._state.goal, self._state.quality
        if self._on_plateau and not (goal.reached(prediction) or quality.texts_with(prediction)):
            self._off_plateau.add(goal.margin(prediction))
            self._on_plateau = len(self._off_plateau) < _SCORES_FOR_A_SLOPE
        observation = self._read(prediction)
        if observation.bound is None:
            self._measured.append(observation.margin)
            # The rival label changes from plan to plan. An average does not forget one that was held down.
            self.descent = (self.descent + self._descent_at(observation.logits)) / 2
        return observation

    def drop_flat_scores(self, at_the_end: bool) -> bool:
        """Go on with the labels alone if the scores took only two values or, at the end, if most were repeats."""
        answers, values = len(self._measured), len(set(self._measured))
        flat = self._uses_scores and 2 * values < answers and (at_the_end or values <= 2)
        self._uses_scores &= not flat
        return flat

    def of(self, logits: Floats) -> Floats:
        """The margin for each column."""
        margins: Floats = self._sign * (logits[0] - np.maximum.reduce(logits[1:])) + self._offset
        return margins

    def logit_step(self, gain: float) -> Floats:
        """The smallest change in the logits that lowers the margin by `gain`."""
        return self.descent * (gain / float(self.descent.dot(self.descent)))

    def _descent_at(self, logits: Floats) -> Floats:
        """The other labels count by their softmax."""
        odds = np.exp(logits[1:] - logits[1:].max())
        return np.concatenate(([-self._sign], odds * (self._sign / odds.sum())), dtype=np.float32)

    def _read(self, prediction: Prediction) -> Observation:
        goal, quality = self._state.goal, self._state.quality
        logits = np.array(self._profile.logits(prediction, quality.floor), np.float32)[self.labels]
        margin, reached, bound = goal.margin(prediction), goal.reached(prediction), None
        if not self._uses_scores or self._on_plateau or (margin > 0 if reached else margin < 0):
            bound = 0.0
        elif quality.is_saturated(margin):
            bound = margin = self._sign * float(logits[0] - logits[1:].max())
        else:
            self._offset += margin - float(self.of(logits))
        # A deep flip is taken at its word. If the model put it down to noise, it would see nothing left to shrink.
        return Observation(logits, margin, quality.variance(0 if reached else margin), reached, bound)
