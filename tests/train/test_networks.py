import numpy as np
import onnxruntime
import pytest
import torch

from argot_cli.language.readings import readings_of
from argot_cli.train.corpus import LabelledText, hold_out
from argot_cli.train.recipe import NETWORKS, UNITS, Recipe
from argot_cli.train.small.export import export
from argot_cli.train.small.learner import SmallLearner
from argot_cli.transformations.kinds import load_kind
from tests.train.toy import as_victim, reviews, trained

TEXTS = ["酒店的服务非常失望。", "", "好", "WiFi🙂𠮷中华人民共和国，房间的环境特别舒服" * 3]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("network", NETWORKS)
def test_each_of_the_four_victims_learns(unit, network):
    model = as_victim(trained(unit=unit, network=network, epochs=16))
    assert all(model(record["text"]).label == record["label"] for record in reviews(40, seed=1))


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("network", NETWORKS)
@pytest.mark.parametrize("features", [False, True])
def test_the_graph_computes_for_one_text_what_pytorch_does_for_a_padded_batch(unit, network, features):
    torch.manual_seed(0)
    recipe = Recipe(unit=unit, network=network, dimensions=8, width=6, pinyin=features, glyph=features)
    learner = SmallLearner([record["text"] for record in reviews(50)], list("abc"), recipe)
    rows = list(map(learner.vocabulary.encoder(), TEXTS))
    session = onnxruntime.InferenceSession(export(learner.network.eval()))
    exported = [session.run(None, {"ids": row})[0] for row in rows]
    np.testing.assert_allclose(exported, learner.scores(TEXTS)[0].detach(), atol=1e-5)


@pytest.mark.parametrize("adversarial", [None, "variants", "attacks"])
def test_the_seed_decides_the_model(adversarial):
    first, again, other = (
        trained(seed=seed, epochs=1, adversarial=adversarial).files["model.onnx"] for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("kind", ["pinyin", "glyph"])
def test_features_carry_a_label_over_to_disguises_that_training_never_met(kind):
    labels = dict(zip("清请妈吗跑炮", "aabbcc", strict=True))
    records = [{"text": text, "label": label} for text, label in labels.items()] * 20
    disguises = {
        to: label
        for text, label in labels.items()
        for to, _ in load_kind(kind).for_character(text, readings_of(text)[0])
        if to not in labels
    }

    def accuracy(**features):
        model = as_victim(trained(records, **features))
        return np.mean([model(text).label == label for text, label in disguises.items()])

    assert accuracy() < 0.7 < 0.85 < accuracy(**{kind: True})


def test_a_symbol_or_a_rare_form_is_read_as_the_character_that_it_stands_for():
    forms = {"人": "\N{KANGXI RADICAL MAN}", "高": "髙", "工": "エ", "茶": "🍵", "四": "4", "x": "X"}
    model = as_victim(
        trained([{"text": text, "label": text} for text in forms] * 20, pinyin=True, glyph=True, epochs=30)
    )
    assert {model(form).label: form for form in forms.values()} == forms


def test_a_text_and_its_disguises_are_held_out_together_and_no_label_is_lost():
    examples = [
        LabelledText(f"{number}{copy}", str(number % 50), str(number)) for copy in "ab" for number in range(100)
    ]
    learned, held = hold_out(examples, 0.5, seed=0)
    assert held
    assert sorted(learned + held) == sorted(examples)
    assert {example.original for example in learned}.isdisjoint(example.original for example in held)
    assert len({example.label for example in learned}) == 50
