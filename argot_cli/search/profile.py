"""What has been learned about a victim: how each feature moves its logits."""

import numpy as np
from numpy.typing import NDArray

from argot_cli.search.features import Hashes, Indexes
from argot_cli.victims.answers import Prediction

Floats = NDArray[np.float64]

SLOT_BITS = 19
_USUAL_LEAD = 4.0


class Profile:
    """Tables of fixed size, indexed by hash. Every entry is a sum, so profiles add up."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self.texts = 0.0
        self.lead_sum = 0.0
        self.logit_sum = np.zeros(2)
        self.table = np.zeros((1 << SLOT_BITS, 6), np.float32)
        """count, precision, then (sum, evidence) per label"""

    @classmethod
    def merged(cls, profiles):
        if len(profiles) == 1:
            return profiles[0]
        merged = cls()
        for profile in profiles:
            merged.texts += profile.texts
            merged.lead_sum += profile.lead_sum
            merged.table[:, :2] += profile.table[:, :2]
            for own, label in enumerate(profile.labels):
                column = merged.column(label)
                merged.logit_sum[column] += profile.logit_sum[own]
                merged.table[:, 2 + 2 * column : 4 + 2 * column] += profile.table[:, 2 + 2 * own : 4 + 2 * own]
        return merged

    def is_sound(self) -> bool:
        return bool(np.isfinite(self.table).all())

    @property
    def columns(self) -> int:
        return len(self.logit_sum)

    @property
    def unit(self) -> float:
        return max((self.lead_sum + _USUAL_LEAD) / (self.texts + 1) / _USUAL_LEAD, 0.02)

    def column(self, label: str) -> int:
        if label not in self.labels:
            self.labels.append(label)
            if len(self.labels) > self.columns:
                self.logit_sum = np.pad(self.logit_sum, (0, 1))
                self.table = np.pad(self.table, ((0, 0), (0, 2)))
        return self.labels.index(label)

    def logits(self, prediction: Prediction, floor: float) -> Floats:
        shown = prediction.logits or {prediction.label: _USUAL_LEAD + floor}
        places = [self.column(label) for label in shown]
        logits = [floor] * self.columns
        for place, logit in zip(places, shown.values(), strict=True):
            logits[place] = min(max(logit, floor), 50.0)
        return np.array(logits) - sum(logits) / len(logits)

    def note_original(self, hashes: Hashes, logits: Floats) -> None:
        self.texts += 1
        second, first = sorted(logits.tolist())[-2:]
        self.lead_sum += first - second
        self.logit_sum += logits
        step = np.zeros(self.table.shape[1], np.float32)
        step[0], step[2::2] = 1, logits
        # A repeated slot is written once, which counts presence and not occurrences.
        self.table[slots(hashes)] += step

    def learn(self, where: Indexes, precision: Floats, evidence: Floats) -> None:
        step = np.zeros((len(where), self.table.shape[1]), np.float32)
        step[:, 1], step[:, 3 : 3 + 2 * evidence.shape[1] : 2] = precision, evidence
        np.add.at(self.table, where, step)


def slots(hashes: Hashes) -> Indexes:
    return (hashes >> (64 - SLOT_BITS)) & ((1 << SLOT_BITS) - 1)
