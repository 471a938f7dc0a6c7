"""The training loop: AdamW, with gradient clipping, a linear warm-up and then a linear decay."""

import math
import random
from collections.abc import Sequence

import torch
from tqdm import tqdm

from argot_cli.errors import ArgotError
from argot_cli.train.loss import Objective
from argot_cli.train.recipe import Schedule

WARM_UP = 0.1
LENGTH_JITTER = 0.2


def batches_by_length(lengths: Sequence[int], size: int, shuffler: random.Random) -> list[list[int]]:
    """Texts of about one length go together, since padding costs as much as text."""
    order = sorted(range(len(lengths)), key=lambda index: lengths[index] * shuffler.uniform(1, 1 + LENGTH_JITTER))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    shuffler.shuffle(batches)
    return batches


def fit(objective: Objective, schedule: Schedule, seed: int) -> None:
    network, (epochs, batch_size, learning_rate) = objective.learner.network, schedule
    shuffler = random.Random(seed)
    lengths = list(map(len, objective.texts))
    steps = epochs * math.ceil(len(lengths) / batch_size)
    optimizer = torch.optim.AdamW(network.parameters(), learning_rate, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (WARM_UP * steps), 1 - step / steps)
    )
    network.train()
    with tqdm(total=steps, unit=" batches", disable=None, leave=False) as bar:
        for epoch in range(epochs):
            bar.set_description(f"epoch {epoch + 1}/{epochs}")
            for batch in batches_by_length(lengths, batch_size, shuffler):
                loss = objective.backward(batch)
                if not math.isfinite(loss):
                    raise ArgotError("the training diverged; lower --learning-rate")
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                rates.step()
                optimizer.zero_grad()
                bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
                bar.update()
    network.eval()
