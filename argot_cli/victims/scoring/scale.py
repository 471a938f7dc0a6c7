"""The scale of a victim's scores, and converting them to probabilities."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from argot_cli.errors import VictimError

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)\.\.(-?\d+(?:\.\d+)?)")


def sigmoid(logit: float) -> float:
    return 1 / (1 + math.exp(min(-logit, 700)))


@dataclass(frozen=True)
class Scale:
    """Logits, or scores from `low` to `high`, which map to p = (score - low) / (high - low)."""

    low: float = 0
    high: float = 1
    logits: bool = False
    overshoot: float = 0.1
    """How far p may lie outside 0 to 1. Probabilities are rounded or noisy; a regression overshoots by more."""

    @staticmethod
    def parse(text: str) -> Scale | None:
        """From `probabilities`, `logits` or a range such as `0..100`. None if it is none of these."""
        if text in ("probabilities", "logits"):
            return Scale(logits=text == "logits")
        bounds = _RANGE.fullmatch(text)
        if bounds and (low := float(bounds[1])) < (high := float(bounds[2])) < math.inf:
            return Scale(low, high, overshoot=0.5)
        return None

    def probability(self, score: float) -> float:
        if self.logits:
            return sigmoid(score)
        return min(max((score - self.low) / (self.high - self.low), 0.0), 1.0)

    def logit(self, probability: float) -> float:
        """log(p / (1 - p)), kept finite. On a range such as 0..100, scores are often rounded, so 0 is only near 0."""
        least = 0.005 if self.high - self.low > 1 else 1e-12
        return math.log(max(probability, least) / max(1 - probability, least))

    def complement(self, score: float) -> float:
        """The score whose probability is 1 - p."""
        return -score if self.logits else self.low + self.high - score

    def probabilities(self, scores: Mapping[str, float]) -> dict[str, float]:
        """Each score converted alone. Raises VictimError if one is not on this scale."""
        room = self.overshoot * (self.high - self.low)
        if not self.logits and not all(self.low - room <= score <= self.high + room for score in scores.values()):
            raise VictimError(
                f"gave scores outside {self.low:g} to {self.high:g} ({listed(scores)}); state their range, "
                "as in --scores 0..100 or --scores 0..7, or add --scores logits if they are logits"
            )
        return {name: self.probability(score) for name, score in scores.items()}


def listed(scores: Mapping[str, float]) -> str:
    return ", ".join(f"{label}: {score:.3g}" for label, score in list(scores.items())[:8])
