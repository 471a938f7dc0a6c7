"""Empirical Bayes: the prior's weights and variances are fitted to the victim as a run goes on.

So a victim that reads words is soon modelled by words, and a hint that does not describe it is soon ignored. Each group
of features (`../features/changes.py`) has its own numbers. They start from what `tools/search` found on other victims.
"""

import json

import numpy as np

from argot_cli.language.joined import Indexes
from argot_cli.language.tables import TABLES
from argot_cli.search.features.hashes import Floats
from argot_cli.search.features.vectors import TASKS, TOPICS
from argot_cli.search.guided.parameters import Parameters

START = TABLES / "calibration.json"
_PARTS = np.eye(2).repeat((TASKS, TOPICS), axis=1)
"""Which numbers of a vector belong to each of its parts. Each part has a regression of its own."""


class Calibration:
    """One for a run. Its arrays have a column for each group."""

    def __init__(self, parameters: Parameters) -> None:
        start = {name: np.array(rows, np.float32) for name, rows in json.loads(START.read_bytes()).items()}
        self.weights: Floats = start["weights"]
        """For each hint."""
        self.precision = np.diag(start["weight_stds"].ravel().astype(float) ** -2)
        """Of those weights."""
        self._weighted_mean = self.precision.dot(self.weights.ravel())
        self.variances: Floats = start["stds"] ** 2
        """Of the effect that all texts share, and of the local one, for a victim with the usual lead."""
        self.factors: Floats = np.ones_like(self.variances)
        """On those, for this victim."""
        self._found, self._expected = np.full((2, *self.factors.shape), float(parameters.variance_count))
        self._products = np.eye(TASKS + TOPICS) * parameters.ridge
        self._logit_products = np.zeros((TASKS + TOPICS, 0))

    def note_original(self, vector: Floats, logits: list[float]) -> None:
        """`vector` is the sum over the text's features, each times its amount."""
        parts = _PARTS * vector
        self._products += parts.T.dot(parts)
        self._make_room(len(logits))
        self._logit_products[:, : len(logits)] += np.outer(vector, logits)

    def slopes(self, labels: Indexes) -> Floats:
        """For each part and label: what turns a vector into a logit, by ridge regression on the originals."""
        self._make_room(int(labels.max()) + 1)
        slopes = np.linalg.solve(self._products, self._logit_products[:, labels])
        return (slopes.T * _PARTS[:, None]).astype(np.float32)

    def _make_room(self, labels: int) -> None:
        if (more := labels - self._logit_products.shape[1]) > 0:
            self._logit_products = np.pad(self._logit_products, ((0, 0), (0, more)))

    def learn_weights(self, design: Floats, errors: Floats, weights: Floats) -> None:
        """Generalised least squares. `errors` are those of a prior with these `weights`. Both arrays are whitened."""
        rows = design.astype(float)
        self.precision += rows.T.dot(rows)
        self._weighted_mean += rows.T.dot(errors + rows.dot(weights.ravel()))
        self.weights = np.linalg.solve(self.precision, self._weighted_mean).reshape(weights.shape).astype(np.float32)

    def learn_factors(self, found: Floats, expected: Floats, factors: Floats) -> None:
        """MacKay's rule: scale each variance by the squared errors that fell to it, over those that it should have."""
        self._found += factors * found
        self._expected += expected
        self.factors = (self._found / self._expected).astype(np.float32)
