"""The training objective. With an adversary it is that of TRADES (Zhang et al., 2019):

    loss = cross-entropy(p(x), label) + weight * KL(p(x) || p(x')),

where p is the network's softmax, x a text, and x' the same text as the adversary disguises it. So a disguise learns its
original's scores. Training it on the label instead gave a less robust model at the same accuracy.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, kl_div

from argot_cli.train.adversary import Adversary
from argot_cli.train.learner import Learner


@dataclass
class Objective:
    """The loss of a model on the training texts. `targets` are the indices of their labels."""

    learner: Learner
    texts: Sequence[str]
    targets: Sequence[int]
    adversary: Adversary | None
    weight: float

    def backward(self, batch: Sequence[int]) -> float:
        """Backpropagate the loss of the texts with these indices, and return it."""
        logits, vectors = self.learner.scores([self.texts[index] for index in batch])
        loss = cross_entropy(logits, torch.tensor([self.targets[index] for index in batch], device=logits.device))
        if self.adversary:
            away = cross_entropy(logits, logits.argmax(1))
            disguised = self.adversary.disguise(batch, lambda: torch.autograd.grad(away, vectors, retain_graph=True)[0])
            loss = loss + self.weight * _kl_divergence(logits, self.learner.scores(disguised)[0])
        torch.autograd.backward(loss)
        return loss.item()


def _kl_divergence(logits: Tensor, perturbed: Tensor) -> Tensor:
    return kl_div(perturbed.log_softmax(1), logits.log_softmax(1), reduction="batchmean", log_target=True)
