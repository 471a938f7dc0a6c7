"""How far a victim's scores can be trusted. They may be rounded, saturated, flat or noisy."""

import math
from collections import Counter, OrderedDict

from argot_cli.victims.answers import Prediction

_REPEATS_TO_DETECT_NOISE = 4
_REPEATS_TO_MEASURE_NOISE = 40
_FLOAT_ERROR = 1e-3
_CLEARANCE_IN_STDS = 3.5
_LABEL_CONFIRMATIONS = 5
_LOWEST_FLOOR = -40.0
_REMEMBERED_TEXTS = 4096
_PLATEAU_TEXTS, _PLATEAU_SHARE = 3, 0.1
"""The least number, and the least share, of texts that have the same scores on a plateau."""


class ScoreQuality:
    """Estimated from the answers as a run goes on, and shared by all its texts."""

    def __init__(self) -> None:
        self.floor = -5.3
        """The lowest logit seen: a score of 0 is at least this far down. It starts at log(0.005), for two decimals."""
        self._repeats = 0
        self._squared_differences = 0.0
        self._scores_of_texts: OrderedDict[int, int] = OrderedDict()
        self._texts_with_scores: Counter[int] = Counter()

    def note(self, prediction: Prediction) -> None:
        """Learn from the answer for an original."""
        for logit in (prediction.logits or {}).values():
            if -math.inf < logit < self.floor:
                self.floor = max(logit, _LOWEST_FLOOR)

    def note_text(self, text: str, prediction: Prediction) -> None:
        """Count the scores of an original or of its final flip, to find plateaus. Only hashes are kept."""
        if prediction.logits is None or hash(text) in self._scores_of_texts:
            return
        scores = self._scores_of_texts[hash(text)] = _hash_of_scores(prediction)
        self._texts_with_scores[scores] += 1
        if len(self._scores_of_texts) > _REMEMBERED_TEXTS:
            _, oldest = self._scores_of_texts.popitem(last=False)
            self._texts_with_scores[oldest] -= 1
            if not self._texts_with_scores[oldest]:
                del self._texts_with_scores[oldest]

    def texts_with(self, prediction: Prediction) -> int:
        """How many of the noted texts got exactly these scores."""
        return self._texts_with_scores[_hash_of_scores(prediction)]

    def is_plateau(self, prediction: Prediction) -> bool:
        """Whether many different texts get exactly these scores, as all those with a listed keyword may."""
        return self.texts_with(prediction) >= max(_PLATEAU_TEXTS, _PLATEAU_SHARE * len(self._scores_of_texts))

    @staticmethod
    def is_saturated(margin: float) -> bool:
        """Whether a margin comes from a score of 0 or 1."""
        return abs(margin) > -_LOWEST_FLOOR

    def note_repeat(self, margin: float, again: float) -> None:
        """Learn from two answers for one flipped text."""
        self._repeats += 1
        self._squared_differences += min(abs(margin - again), 2.0) ** 2

    @property
    def noise(self) -> float:
        """The standard deviation of the margin near a flip, from the differences between repeated answers."""
        noise = math.sqrt(self._squared_differences / (2 * self._repeats)) if self._repeats else 0.0
        return noise if noise > _FLOAT_ERROR else 0.0

    @property
    def clearance(self) -> float:
        """How far past the decision boundary a flip must be, to hold when it is sent again."""
        return _CLEARANCE_IN_STDS * self.noise

    def confirmations(self, scored: bool) -> int:
        """How often to send a flip again: a few times a run, unless the answers turn out to vary."""
        if not self.noise:
            return int(self._repeats < _REPEATS_TO_DETECT_NOISE)
        return int(self._repeats < _REPEATS_TO_MEASURE_NOISE) if scored else _LABEL_CONFIRMATIONS

    def variance(self, margin: float) -> float:
        """Of a measured margin. By the delta method, an error e in a probability p is e / (p * (1 - p)) in log-odds."""
        probability_variance = math.exp(2 * self.floor) / 3 + (self.noise / 4) ** 2
        p = 1 / (1 + math.exp(min(abs(margin), 30.0)))
        return min(probability_variance / (p * (1 - p)) ** 2, 4.0)


def _hash_of_scores(prediction: Prediction) -> int:
    return hash(frozenset((prediction.logits or {}).items()))
