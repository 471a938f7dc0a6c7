"""Training from start to end: from labelled texts to the files of a model folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import batched
from typing import Any, NamedTuple

import torch

from argot_cli import __version__
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import ArgotError, UsageError
from argot_cli.train.adversary import Adversary, Attacks, Variants
from argot_cli.train.corpus import LabelledText, hold_out, labels_of
from argot_cli.train.fitting import fit
from argot_cli.train.learner import Learner
from argot_cli.train.loss import Objective
from argot_cli.train.recipe import BASE_ONLY, SMALL_ONLY, Recipe

Settings = dict[str, Any]


class TrainedModel(NamedTuple):
    summary: dict[str, Any]
    """Its labels, how it was made, and its accuracy on the held-out texts."""
    files: dict[str, bytes]


def train(examples: Sequence[LabelledText], recipe: Recipe, perturbing: PerturbSpec) -> TrainedModel:
    device = _device(recipe)
    torch.manual_seed(recipe.seed)
    training_set, held = hold_out(examples, recipe.validation, recipe.seed)
    texts = [example.text[: recipe.max_length] for example in training_set]
    schedule = recipe.schedule(len(texts))
    with _memory_explained(recipe):
        learner, settings = _learner(texts, labels_of(examples), recipe)
        learner.network.to(device)
        targets = [learner.labels.index(example.label) for example in training_set]
        adversary = _adversary(texts, perturbing, recipe, learner)
        fit(Objective(learner, texts, targets, adversary, recipe.adversarial_weight), schedule, recipe.seed)
        accuracy = _accuracy(learner, held, schedule.batch_size)

    settings |= schedule._asdict() | {"device": device}
    if adversary:
        settings |= {"kinds": perturbing.kinds, "min_readability": perturbing.min_readability}
    sizes = {"texts": len(training_set), "held_out": len(held)}
    training = {"argot": __version__, "recipe": settings, **sizes, "accuracy": accuracy}
    return TrainedModel({"labels": learner.labels} | training, learner.files(training))


def _learner(texts: Sequence[str], labels: list[str], recipe: Recipe) -> tuple[Learner, Settings]:
    """With the settings that apply to it. Each kind needs a package that the other does not."""
    unused = SMALL_ONLY if recipe.base else BASE_ONLY
    settings = {name: value for name, value in asdict(recipe).items() if name not in unused}
    if recipe.base:
        from argot_cli.train.transformer.learner import TransformerLearner

        return TransformerLearner(recipe.base, labels, recipe), settings

    from argot_cli.train.small.learner import SmallLearner

    small = SmallLearner(texts, labels, recipe)
    if recipe.vectors:
        found = len(small.vocabulary.vectors)
        settings |= {"vectors": recipe.vectors.name, "pretrained_tokens": found, "dimensions": small.dimensions}
    return small, settings


def _adversary(texts: Sequence[str], perturbing: PerturbSpec, recipe: Recipe, learner: Learner) -> Adversary | None:
    if recipe.adversarial == "variants":
        return Variants(texts, perturbing.load(), recipe)
    return Attacks(texts, perturbing.load(), recipe, learner) if recipe.adversarial else None


@torch.no_grad()
def _accuracy(learner: Learner, examples: Sequence[LabelledText], batch_size: int) -> float | None:
    right = 0
    for batch in batched(sorted(examples, key=lambda example: len(example.text)), batch_size, strict=False):
        verdicts = learner.scores([example.text for example in batch])[0].argmax(1).tolist()
        right += sum(learner.labels[verdict] == example.label for verdict, example in zip(verdicts, batch, strict=True))
    return right / len(examples) if examples else None


@contextmanager
def _memory_explained(recipe: Recipe) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # On a CPU, PyTorch has no narrower class for it.
        if "memory" not in str(error):
            raise
        sizes = "or --layers" if recipe.base else "--dimensions or --width"
        raise ArgotError(f"out of memory; lower --batch-size, --max-length, {sizes}") from None


def _device(recipe: Recipe) -> str:
    """A small network is quick on a CPU, and only there does a seed always give the same model."""
    accelerator = torch.accelerator.current_accelerator(check_available=True) if recipe.base else None
    name = recipe.device or str(accelerator or "cpu")
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise UsageError(f"--device {name} cannot be used: {str(error).splitlines()[0]}") from None
    return name
