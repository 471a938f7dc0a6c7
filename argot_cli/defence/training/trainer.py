"""From labelled texts to a model's card and graph."""

from collections.abc import Sequence
from dataclasses import asdict

import torch

from argot_cli import __version__
from argot_cli.defence.training.corpus import Example, hold_out, labels_of
from argot_cli.defence.training.export import export
from argot_cli.defence.training.fitting import fit
from argot_cli.defence.training.network import Network
from argot_cli.defence.training.recipe import Recipe
from argot_cli.defence.training.vocabulary import build_vocabulary
from argot_cli.victims.onnx import Model
from argot_cli.victims.onnx_folder import Card


def train(examples: Sequence[Example], recipe: Recipe) -> tuple[Card, bytes]:
    torch.manual_seed(recipe.seed)
    labels = labels_of(examples)
    learned, held = hold_out(examples, recipe.validation, recipe.seed)
    texts = [example.text[: recipe.max_length] for example in learned]
    vocabulary = build_vocabulary(texts, recipe)
    network = Network(recipe, vocabulary, len(labels)).to(recipe.device)
    fit(network, list(map(vocabulary.encoder(), texts)), [labels.index(example.label) for example in learned], recipe)

    graph = export(network)
    settings = asdict(recipe) | {"vectors": recipe.vectors and recipe.vectors.name}
    training = {"argot": __version__, "recipe": settings, "texts": len(learned), "held_out": len(held)}
    card = Card(labels, recipe.unit, vocabulary.tokens, vocabulary.characters, training)
    model = Model(card, graph)
    training["accuracy"] = sum(model(text).label == label for text, label in held) / len(held) if held else None
    return card, graph
