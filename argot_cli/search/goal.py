"""What counts as fooling the victim, and how far off that is."""

from collections.abc import Mapping
from dataclasses import dataclass

from argot_cli.victims.answers import Prediction

_LOWEST_LOGIT = -50.0


@dataclass(frozen=True, slots=True)
class Goal:
    source: str
    """The victim's label for the original."""
    target: str | None = None

    @property
    def label(self) -> str:
        """The label that the search works on: to win it, or else to lose it."""
        return self.source if self.target is None else self.target

    def reached(self, prediction: Prediction) -> bool:
        return prediction.label != self.source if self.target is None else prediction.label == self.target

    def margin(self, prediction: Prediction) -> float:
        """The log-odds that stand between a prediction and the goal. Without scores, +1 before it and -1 past it."""
        if prediction.logits is None:
            return -1.0 if self.reached(prediction) else 1.0
        if self.target is None:
            return _lead(prediction.logits, self.source)
        return -_lead(prediction.logits, self.target)


def _lead(logits: Mapping[str, float], label: str) -> float:
    own = rival = _LOWEST_LOGIT
    for name, logit in logits.items():
        if name == label:
            own = max(own, logit)
        elif logit > rival:
            rival = logit
    return min(own, -_LOWEST_LOGIT) - min(rival, -_LOWEST_LOGIT)
