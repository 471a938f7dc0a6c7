"""A small network that turns the evidence for a guess into the log-odds that it is right."""

from pathlib import Path

import numpy as np

from argot_cli.paths import SHARE
from argot_cli.perturb.ngrams import Scores

JUDGE = SHARE / "restore" / "judge.npz"


class Judge:
    def __init__(self, path: Path = JUDGE) -> None:
        with np.load(path) as stored:
            arrays = list(stored.values())
        self._layers = list(zip(arrays[::2], arrays[1::2], strict=True))

    def log_odds(self, evidence: Scores) -> Scores:
        values = evidence
        for weights, bias in self._layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self._layers[-1]
        odds: Scores = (values @ weights + bias)[:, 0]
        return odds
