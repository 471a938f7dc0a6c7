"""The reranker in PyTorch, for training. argot_cli/restore/decoder/reranker.py runs it in numpy."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from argot_cli.language.tables import read_table
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.decoder.features import CHINESE_TOKENS, OTHER_TOKENS, Features

EMBEDDING, STYLE, HIDDEN = 4, 8, (128, 64)
DROPOUT = 0.5
"""The share of characters that are hidden, so that the network leans on the scores and learns no text by heart."""
EPOCHS, BATCH, LEARNING_RATE, WEIGHT_DECAY = 4, 1024, 6e-3, 1.0
"""The decay is strong, because real disguises and real subjects differ from those of the training texts."""
TOKENS = CHINESE_TOKENS + OTHER_TOKENS


def name_odds() -> torch.Tensor:
    """For each token, how much it looks like a surname, and like a given name."""
    odds = torch.zeros(TOKENS, 2)
    for column, name in enumerate(("surnames", "given_names")):
        listed = {one: float(value) for one, value in read_table(name).items() if len(one) == 1}
        odds[load_channel().encode("".join(listed)), column] = torch.tensor(list(listed.values())) / 3
    return odds


class RerankerNetwork(nn.Module):
    def __init__(self, numbers: int, places: int) -> None:
        super().__init__()
        self.learned, self.styles = (nn.Parameter(torch.zeros(TOKENS, size)) for size in (EMBEDDING, STYLE))
        self.fixed = name_odds()
        sizes = (numbers + places * (EMBEDDING + self.fixed.shape[1]) + STYLE, *HIDDEN, 1)
        self.layers = nn.ModuleList(map(nn.Linear, sizes[:-1], sizes[1:]))

    def forward(self, numbers: torch.Tensor, characters: torch.Tensor, surroundings: torch.Tensor) -> torch.Tensor:
        shown = (torch.rand(*characters.shape, 1) > DROPOUT) / (1 - DROPOUT) if self.training else 1
        embedded = torch.cat((nn.functional.embedding(characters, self.learned) * shown, self.fixed[characters]), dim=2)
        style = nn.functional.embedding_bag(surroundings, self.styles, mode="mean")
        values = torch.cat((numbers, embedded.flatten(1), style), dim=1)
        for depth, layer in enumerate(self.layers):
            values = layer(values.relu() if depth else values)
        return values[:, 0]


def train_network(features: Features, right: NDArray[np.bool_], weights: NDArray[np.float32]) -> dict[str, Any]:
    """The arrays of `Reranker`."""
    mean, scale = features.numbers.mean(axis=0), np.maximum(features.numbers.std(axis=0), 0.3)
    columns = (features.numbers - mean) / scale, *features[1:], right.astype(np.float32), weights
    *inputs, targets, importance = map(torch.from_numpy, columns)
    network = RerankerNetwork(len(mean), features.characters.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, EPOCHS * -(-len(right) // BATCH))
    for _ in range(EPOCHS):
        for rows in torch.split(torch.randperm(len(right)), BATCH):
            odds = network(*(column[rows] for column in inputs))
            optimiser.zero_grad()
            torch.autograd.backward(
                nn.functional.binary_cross_entropy_with_logits(odds, targets[rows], importance[rows])
            )
            optimiser.step()
            schedule.step()

    stored = {name: value.numpy() for name, value in network.state_dict().items()}
    arrays = {
        "characters": np.hstack((stored["learned"], network.fixed)).astype(np.float16),
        "styles": stored["styles"].astype(np.float16),
    }
    for depth in range(len(network.layers)):
        arrays[f"weights{depth}"], arrays[f"bias{depth}"] = (
            stored[f"layers.{depth}.weight"].T.copy(),
            stored[f"layers.{depth}.bias"],
        )
    # The first layer takes the numbers as they come.
    arrays["weights0"][: len(mean)] /= scale[:, None]
    arrays["bias0"] -= mean @ arrays["weights0"][: len(mean)]
    return arrays
