"""A small network with its vocabulary, as the training loop sees it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from argot_cli.train.recipe import Recipe
from argot_cli.train.small.export import export
from argot_cli.train.small.network import Network
from argot_cli.train.small.vocabulary import build_vocabulary
from argot_cli.victims.local.model_folder import PADDING, Card, folder_files


class SmallLearner:
    def __init__(self, texts: Sequence[str], labels: list[str], recipe: Recipe) -> None:
        self.labels = labels
        self.vocabulary = build_vocabulary(texts, recipe)
        self.dimensions = self.vocabulary.dimensions or recipe.dimensions
        self.network = Network(replace(recipe, dimensions=self.dimensions), self.vocabulary, len(labels))
        self._encoder = self.vocabulary.encoder()

    def scores(self, texts: Sequence[str]) -> tuple[Tensor, Tensor]:
        return self.network.forward(self.ids(texts))

    def ids(self, texts: Sequence[str]) -> Tensor:
        rows = list(map(self._encoder, texts))
        batch = np.full((len(rows), max(map(len, rows)), rows[0].shape[1]), PADDING, np.int64)
        for place, row in zip(batch, rows, strict=True):
            place[: len(row)] = row
        return torch.from_numpy(batch).to(self.network.head.weight.device)

    def look_up(self, ids: Tensor) -> Tensor:
        return self.network.embedding.look_up(ids)

    def token_places(self, texts: Sequence[str]) -> list[NDArray[np.intp]]:
        lengths = (list(map(len, self._encoder.tokens(text))) for text in texts)
        return [np.arange(len(each)).repeat(each) for each in lengths]

    def files(self, training: dict[str, Any]) -> dict[str, bytes]:
        known = self.vocabulary
        card = Card(self.labels, known.unit, known.tokens, known.characters, training)
        return folder_files(card, export(self.network))
