"""The profile: what has been learned about a victim, as the effect of each feature of a text on its logits.

It has two sources. The originals' scores cost nothing more: a feature of texts with a high logit for a label probably
raises that logit. The attacks' queries measure the effects themselves, and give a Gaussian for each. That is stored in
natural parameters:

    precision = 1 / variance,    weighted mean = mean * precision

Independent evidence is then combined by adding. So every entry is a sum, and two profiles merge by addition.

A feature's row is chosen by the top bits of its hash, with no check for collisions. This is the hashing trick: the
table has a fixed size, and holds no text.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import Indexes
from argot_cli.search.features.hashes import Floats, Hashes
from argot_cli.victims.answers import Prediction

SLOT_BITS = 19
_MOST_BYTES = 40 << 20
USUAL_LEAD = 4.0
"""How far the best label's logit lies above the second, for a usual victim."""
_LARGEST_LOGIT = 50.0
_REMEMBERED_TEXTS = 20_000
_MOST_LOADED_PRECISION = 100.0
"""The most precision that a saved feature starts a run with, so that a retrained victim can overrule it."""


class FeatureStatistics(NamedTuple):
    """Of some features. The last two have a row for each label."""

    originals: Floats
    """How many originals had the feature."""
    precision: Floats
    """Of the feature's effect, from the attacks' queries."""
    centred_logits: Floats
    """The sum, over those originals, of their logit less the mean logit of all originals."""
    weighted_mean: Floats
    """The effect that the queries point to, times the precision."""


class Profile:
    """A row of `table` holds a count of originals and a precision, then each label's logit sum and weighted mean.

    So the even columns come from the originals, and the odd ones from the queries. `texts`, `lead_sum` and `logit_sum`
    are totals over all the originals.
    """

    def __init__(self) -> None:
        self.labels: dict[str, int] = {}
        self.texts = 0.0
        self.lead_sum = 0.0
        self.logit_sum: NDArray[np.float64] = np.zeros(2)
        self.table = np.zeros((1 << SLOT_BITS, 6), np.float32)

    @classmethod
    def merged(cls, profiles: Sequence[Profile]) -> Profile:
        merged = cls()
        merged.add_labels([label for profile in profiles for label in profile.labels])
        for profile in profiles:
            merged.texts += profile.texts
            merged.lead_sum += profile.lead_sum
            table = _folded(profile.table, len(merged.table))
            merged.table[:, :2] += table[:, :2]
            for label, own in profile.labels.items():
                column = merged.labels[label]
                merged.logit_sum[column] += profile.logit_sum[own]
                merged.table[:, 2 + 2 * column : 4 + 2 * column] += table[:, 2 + 2 * own : 4 + 2 * own]
        return merged

    def is_valid(self) -> bool:
        totals = np.array([self.texts, self.lead_sum, *abs(self.logit_sum)])
        finite = np.isfinite(self.table).all() and np.isfinite(totals).all()
        return bool(finite and totals.min() >= 0 and self.table[:, :2].min() >= 0)

    def fade(self) -> None:
        """Cap each precision and the number of originals, and keep every mean, so that new answers still count."""
        most = np.float32(_MOST_LOADED_PRECISION / self.logit_scale**2)
        self.table[:, 1::2] *= most / np.maximum(self.table[:, 1:2], most)
        if self.texts > _REMEMBERED_TEXTS:
            share = _REMEMBERED_TEXTS / self.texts
            self.table[:, ::2] *= share
            self.logit_sum *= share
            self.lead_sum *= share
            self.texts = _REMEMBERED_TEXTS

    @property
    def logit_scale(self) -> float:
        """This victim's mean lead, divided by a usual victim's."""
        return max((self.lead_sum + USUAL_LEAD) / (self.texts + 1) / USUAL_LEAD, 0.02)

    def add_labels(self, labels: Collection[str]) -> None:
        for label in labels:
            self.labels.setdefault(label, len(self.labels))
        if (more := len(self.labels) - len(self.logit_sum)) > 0:
            rows = len(self.table)
            while rows * (self.table.shape[1] + 2 * more) * self.table.itemsize > _MOST_BYTES:
                rows //= 2
            self.logit_sum = np.pad(self.logit_sum, (0, more))
            self.table = np.pad(_folded(self.table, rows), ((0, 0), (0, 2 * more)))

    def logits(self, prediction: Prediction, floor: float) -> list[float]:
        """In the table's order, less their mean. None is under `floor`. A label without scores has the usual lead."""
        shown = prediction.logits or {prediction.label: floor + USUAL_LEAD}
        if not shown.keys() <= self.labels.keys():
            self.add_labels(shown)
        logits = [floor] * len(self.logit_sum)
        for label, logit in shown.items():
            if logit > floor:
                logits[self.labels[label]] = min(logit, _LARGEST_LOGIT)
        mean = sum(logits) / len(logits)
        return [logit - mean for logit in logits]

    def note_original(self, features: Hashes, logits: list[float]) -> None:
        self.texts += 1
        second, first = sorted(logits)[-2:]
        self.lead_sum += first - second
        self.logit_sum += logits
        step = np.zeros(self.table.shape[1], np.float32)
        step[0], step[2::2] = 1, logits
        slots = self._slots(features)
        # A repeated slot is written once, which counts presence and not occurrences.
        self.table[slots] = self.table.take(slots, axis=0) + step

    def look_up(self, features: Hashes, labels: Indexes) -> FeatureStatistics:
        found = self.table.take(self._cells(features, labels))
        mean = (self.logit_sum[labels, None] / max(self.texts, 1)).astype(np.float32)
        return FeatureStatistics(found[0], found[1], found[2::2] - found[0] * mean, found[3::2])

    def learn(self, features: Hashes, labels: Indexes, precision: Floats, weighted_mean: Floats) -> None:
        """Add what some queries said of the features' effects on some labels, in natural parameters."""
        step = np.vstack((precision, weighted_mean), dtype=np.float32)
        np.add.at(self.table.reshape(-1), self._cells(features, labels)[1::2].ravel(), step.ravel())

    def _cells(self, features: Hashes, labels: Indexes) -> Indexes:
        """Places in the flattened table: a column for each feature, with the rows that concern these labels."""
        columns = np.array([0, 1, *(2 * label + column for label in labels.tolist() for column in (2, 3))])
        cells: Indexes = self._slots(features) * self.table.shape[1] + columns[:, None]
        return cells

    def _slots(self, features: Hashes) -> Indexes:
        rows = len(self.table)
        return (features >> (65 - rows.bit_length())) & (rows - 1)


def _folded(table: Floats, rows: int) -> Floats:
    """With many labels, neighbouring slots are shared, so that the table stays small."""
    return table if rows == len(table) else table.reshape(rows, -1, table.shape[1]).sum(axis=1)
