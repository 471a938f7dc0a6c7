"""The reranker: a multilayer perceptron that gives the log-odds that a correction is right.

Its input is the correction's numbers, an embedding of each character at its edges, and the mean embedding of its
surroundings. tools/restore/fit.py trains it as a binary classifier.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from argot_cli.restore.decoder.arrays import FOLDER, Nats
from argot_cli.restore.decoder.features import Features

RERANKER = FOLDER / "reranker.npz"
LAYERS = 3


class Reranker:
    def __init__(self, arrays: Mapping[str, NDArray[np.floating]]) -> None:
        self._characters, self._styles = (arrays[name].astype(np.float32) for name in ("characters", "styles"))
        self._layers = [(arrays[f"weights{layer}"], arrays[f"bias{layer}"]) for layer in range(LAYERS)]

    def log_odds(self, features: Features) -> Nats:
        characters = self._characters.take(features.characters, axis=0).reshape(len(features.numbers), -1)
        style = self._styles.take(features.surroundings, axis=0).mean(axis=1)
        values = np.hstack((features.numbers, characters, style))
        for layer, (weights, bias) in enumerate(self._layers):
            # Not `@`: BLAS starts threads, which hang a fork, and rounds a row differently in another batch.
            values = np.einsum("ni,io->no", np.maximum(values, 0) if layer else values, weights) + bias
        odds: Nats = values[:, 0]
        return odds


@cache
def load_reranker() -> Reranker:
    with np.load(RERANKER) as stored:
        return Reranker(stored)
