"""What counts as fooling the victim, and how far off that is."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from argot_cli.victims.answers import Prediction

_LOWEST_LOGIT = -50.0
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Goal:
    """Untargeted: any label but `source`. Targeted: the label `target`."""

    source: str
    """The victim's label for the original."""
    target: str | None = None
    min_confidence: float | None = None
    """The probability that the victim must give the new label."""

    @property
    def label(self) -> str:
        """The label whose score the search moves: up for a target, and otherwise down."""
        return self.source if self.target is None else self.target

    def reached(self, prediction: Prediction) -> bool:
        flipped = prediction.label != self.source if self.target is None else prediction.label == self.target
        return flipped and self._lacking_confidence(prediction) <= 0

    def margin(self, prediction: Prediction) -> float:
        """The distance to the goal in log-odds, negative once it is reached. Without scores it is +1 or -1.

        With logits z, it is z[source] - max(other z) for an untargeted goal, and max(other z) - z[target] for a target.
        It is more if the new label lacks more than that of `min_confidence`.
        """
        if prediction.logits is None:
            return -1.0 if self.reached(prediction) else 1.0
        gap = _logit_gap(prediction.logits, self.label)
        return max(gap if self.target is None else -gap, self._lacking_confidence(prediction))

    def _lacking_confidence(self, prediction: Prediction) -> float:
        """The log-odds of `min_confidence`, less those of the new label."""
        if not self.min_confidence or prediction.logits is None:
            return -math.inf
        logits = {name: min(max(logit, _LOWEST_LOGIT), -_LOWEST_LOGIT) for name, logit in prediction.logits.items()}
        rivals = logits.keys() - {self.source} if self.target is None else logits.keys() & {self.target}
        own = logits.pop(max(rivals, key=logits.__getitem__)) if rivals else _LOWEST_LOGIT
        others = math.fsum(map(math.exp, logits.values())) or math.exp(_LOWEST_LOGIT)
        return math.log(others * self.min_confidence / (1 - self.min_confidence)) - own - _ROUNDING


def _logit_gap(logits: Mapping[str, float], label: str) -> float:
    """The label's logit minus the highest of the others."""
    own = best_other = _LOWEST_LOGIT
    for name, logit in logits.items():
        if name == label:
            own = max(own, logit)
        elif logit > best_other:
            best_other = logit
    return min(own, -_LOWEST_LOGIT) - min(best_other, -_LOWEST_LOGIT)
