import json
from functools import cache

import pytest

from argot_cli.train.folder import write_folder
from tests.commands import run
from tests.train.toy import COMPLAINTS, OTHERS, as_victim, trained

ATTACKED = COMPLAINTS[::5]


@cache
def hardened_with(kinds, adversarial):
    hardening = {"adversarial": adversarial, "pinyin": True, "glyph": True} if adversarial else {}
    return trained(COMPLAINTS + OTHERS, kinds, epochs=30, adversarial_rate=0.3, **hardening)


def success_of_a_fresh_attack(folder, adversarial):
    write_folder(folder, hardened_with("paper", adversarial).files)
    limits = ["--max-perturbation", 0.25, "--max-queries", 100, "--kinds", "paper"]
    attacks = run("argot-attack", "--victim", f"onnx:{folder}", *limits, stdin=ATTACKED)
    measures = json.loads(run("argot-eval", "--json", stdin=attacks.stdout).stdout)
    assert measures["clean_accuracy"]["rate"] == 1
    return measures["success_rate"]


@pytest.fixture(scope="module")
def undefended(tmp_path_factory):
    success = success_of_a_fresh_attack(tmp_path_factory.mktemp("plain"), None)
    assert success > 0.3
    return success


@pytest.mark.parametrize("adversarial", ["variants", "attacks"])
def test_adversarial_training_halves_the_success_of_a_fresh_attack(tmp_path, undefended, adversarial):
    """With the paper's kinds. Others can put a mere initial for the one character that decides here."""
    assert success_of_a_fresh_attack(tmp_path, adversarial) < undefended / 2


@pytest.mark.parametrize("adversarial", ["variants", "attacks"])
def test_with_every_kind_it_halves_the_disguises_that_work(adversarial):
    disguised = [
        record["text"][: word["start"]] + candidate["text"] + record["text"][word["end"] :]
        for record in run("argot-perturb", stdin=ATTACKED).records
        for word in record["words"]
        for candidate in word["candidates"]
    ]
    plain, hardened = (as_victim(hardened_with("default", each)) for each in (None, adversarial))
    assert all(hardened(record["text"]).label == record["label"] for record in COMPLAINTS + OTHERS)
    before, after = (sum(model(text).label != "complaint" for text in disguised) for model in (plain, hardened))
    assert after < before / 2


@pytest.mark.parametrize("adversarial", ["variants", "attacks"])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_texts_that_offer_no_edit_are_learned_as_they_are(adversarial, unit):
    records = [{"text": text, "label": text or "empty"} for text in ("good", "bad", "", "🙂")] * 8
    model = as_victim(trained(records, adversarial=adversarial, unit=unit, epochs=40, validation=0))
    assert [model(text).label for text in ("good", "bad")] == ["good", "bad"]
