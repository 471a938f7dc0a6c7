"""The training loop."""

import math
import random
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from tqdm import tqdm

from argot_cli.defence.training.network import Network
from argot_cli.defence.training.recipe import Recipe
from argot_cli.errors import ArgotError
from argot_cli.victims.onnx_folder import PADDING

Ids = NDArray[np.int64]
WARM_UP = 0.1
LENGTH_JITTER = 0.2


def pad(rows: Sequence[Ids], device: str) -> Tensor:
    batch = np.full((len(rows), max(map(len, rows)), rows[0].shape[1]), PADDING, np.int64)
    for place, row in zip(batch, rows, strict=True):
        place[: len(row)] = row
    return torch.from_numpy(batch).to(device)


def batches_by_length(lengths: Sequence[int], size: int, shuffler: random.Random) -> list[list[int]]:
    """Texts of about one length go together, since padding costs as much as text."""
    order = sorted(range(len(lengths)), key=lambda index: lengths[index] * shuffler.uniform(1, 1 + LENGTH_JITTER))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    shuffler.shuffle(batches)
    return batches


def fit(network: Network, rows: Sequence[Ids], truths: Sequence[int], recipe: Recipe) -> None:
    shuffler = random.Random(recipe.seed)
    steps = recipe.epochs * math.ceil(len(rows) / recipe.batch_size)
    optimizer = torch.optim.AdamW(network.parameters(), recipe.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    lengths = [len(row) for row in rows]
    network.train()
    with tqdm(total=steps, unit="batch", disable=None, leave=False) as bar:
        for epoch in range(recipe.epochs):
            bar.set_description(f"epoch {epoch + 1}/{recipe.epochs}")
            for batch in batches_by_length(lengths, recipe.batch_size, shuffler):
                logits = network(pad([rows[index] for index in batch], recipe.device))
                loss = nn.functional.cross_entropy(logits, torch.tensor([truths[i] for i in batch]).to(recipe.device))
                if not loss.isfinite():
                    raise ArgotError("the training diverged; lower --learning-rate")
                torch.autograd.backward(loss)
                nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                schedule.step()
                optimizer.zero_grad()
                bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
                bar.update()
    network.eval()
