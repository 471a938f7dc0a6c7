import json
import os
import resource

import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

from argot_cli import attack, evaluate
from argot_cli.errors import ArgotError
from argot_cli.train.folder import write_folder
from argot_cli.train.learner import UNREAD
from argot_cli.train.recipe import Recipe
from argot_cli.train.transformer.learner import TransformerLearner
from tests.commands import run
from tests.train.bases import POSITIONS, byte_level, saved, sentencepiece, wordpiece
from tests.train.toy import COMPLAINTS, OTHERS, reviews, trained

FAMILIES = [wordpiece, sentencepiece, byte_level]
LABELS = ["negative", "positive"]
HARDENING = {"pinyin": True, "glyph": True, "adversarial": "attacks"}
ON_ONE_THREAD = {"env": os.environ | {"OMP_NUM_THREADS": "1"}}


def pipeline_of(folder, files):
    write_folder(folder, files)
    return transformers.pipeline("text-classification", str(folder), device="cpu", top_k=None, truncation=True)


def scores(pipeline, texts):
    return [{pair["label"]: pair["score"] for pair in pairs} for pairs in pipeline(list(texts))]


def tuned(base, records=None, **settings):
    return trained(records, base=base, **{"learning_rate": 0.005, "device": "cpu"} | settings)


def test_the_command_hardens_a_classifier_in_place_with_its_own_labels_and_the_users_table(tmp_path):
    folder = tmp_path / "model"
    saved(folder, head=True, id2label={0: "好评", 1: "差评"})
    (folder / "added_tokens.json").write_text("{}")
    (folder / "notes.txt").write_text("mine")
    (tmp_path / "table.tsv").write_text("失望\tsw\n", encoding="utf-8")
    command = ["argot-train", "--base", f"hf:{folder}", "-o", folder, "--label-map", "positive=好评,negative=差评"]
    command += ["--pinyin", "--adversarial", "attacks", "--kinds", "custom", "--table", tmp_path / "table.tsv"]
    command += ["--layers", 1, "--epochs", 20, "--learning-rate", 0.005]
    assert "--force" in run(*command, stdin=reviews(160), status=2).stderr

    result = run(*command, "--force", stdin=reviews(160), **ON_ONE_THREAD)
    (summary,) = result.records
    assert (summary["labels"], summary["accuracy"], result.stderr) == (["好评", "差评"], 1, "")
    assert json.loads((folder / "argot-training.json").read_bytes())["recipe"] == summary["recipe"]
    assert transformers.AutoConfig.from_pretrained(folder).num_hidden_layers == 1
    assert (folder / "notes.txt").exists()
    assert not (folder / "added_tokens.json").exists()
    texts = [{"text": f"酒店的服务让人觉得非常{verdict}。"} for verdict in ("满意", "失望", "sw")]
    ranked = run("argot-rank", "--victim", f"hf:{folder}", stdin=texts, **ON_ONE_THREAD).records
    assert [record["prediction"]["label"] for record in ranked] == ["好评", "差评", "差评"]


def test_a_full_disk_leaves_the_old_model(tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192))

    saved(tmp_path)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    command = ["argot-train", "--base", f"hf:{tmp_path}", "-o", tmp_path, "--force", "--epochs", 1]
    result = run(*command, stdin=reviews(8), status=1, preexec_fn=fill_the_disk)
    assert "File too large" in result.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_learns_despite_odd_texts(tmp_path, family):
    odd = [{"text": text, "label": "negative"} for text in ("", " ", "\u200b", "ＮＢＡ🙂𠮷", "非常失望" * POSITIONS)]
    made = tuned(
        saved(tmp_path / "base", family), [*reviews(160), *odd], layers=1, epochs=15, learning_rate=0.01, **HARDENING
    )
    pipeline, records = pipeline_of(tmp_path / "model", made.files), reviews(20, seed=1)
    assert [pipeline(record["text"])[0][0]["label"] for record in records] == [record["label"] for record in records]
    assert pipeline("很" * 10 * POSITIONS)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_saved_model_scores_one_text_as_training_scored_a_padded_batch(tmp_path, family):
    learner = TransformerLearner(saved(tmp_path / "base", family), LABELS, Recipe(pinyin=True, glyph=True))
    for weight in learner.network.eval().parameters():
        torch.nn.init.normal_(weight, std=0.3)
    texts = ["酒店的服务非常失望。", "🍵髙Xe好", "好", "服务" * POSITIONS]
    expected = learner.scores(texts)[0].softmax(1)[:, 0].tolist()
    found = scores(pipeline_of(tmp_path / "model", learner.files({})), texts)
    assert [each["negative"] for each in found] == pytest.approx(expected, abs=1e-5)


def test_a_classifier_starts_with_its_own_scores_and_reads_what_it_could_not(tmp_path):
    base = saved(tmp_path / "base", head=True, id2label={0: "positive", 1: "negative"}, initializer_range=1.0)
    before = transformers.pipeline("text-classification", base, device="cpu", top_k=None)
    after = pipeline_of(tmp_path / "model", TransformerLearner(base, LABELS, Recipe(glyph=True)).files({}))
    plain, disguised = ["好茶", "很高", "x"], ["好🍵", "很髙", "X"]
    assert scores(after, plain) == scores(before, plain) == scores(after, disguised) != scores(before, disguised)


def test_without_pinyin_or_glyph_the_vocabulary_stays(tmp_path):
    base = saved(tmp_path / "base")
    pipeline = pipeline_of(tmp_path / "model", tuned(base, epochs=1, adversarial="variants").files)
    assert pipeline.tokenizer.get_vocab() == transformers.AutoTokenizer.from_pretrained(base).get_vocab()


@pytest.fixture(scope="module", params=FAMILIES)
def learner(request, tmp_path_factory):
    base = saved(tmp_path_factory.mktemp("base"), request.param)
    return TransformerLearner(base, LABELS, Recipe()), transformers.AutoTokenizer.from_pretrained(base)


@given(st.lists(st.text(st.sampled_from("酒店服务好差a 𠮷\u200b"), min_size=1, max_size=8), min_size=1, max_size=3))
def test_a_characters_place_is_that_of_a_token_that_spells_it(learner, texts):
    learner, tokenizer = learner
    for text, ids, places in zip(texts, learner.ids(texts), learner.token_places(texts), strict=True):
        for character, place in zip(text, places, strict=True):
            if character in "酒店服务好差":
                spelled = tokenizer.decode(ids[place])
                assert character in spelled or "\N{REPLACEMENT CHARACTER}" in spelled


def test_what_is_past_the_models_limit_is_unread(learner):
    (places,) = learner[0].token_places(["好差" * POSITIONS])
    assert places[0] != UNREAD == places[-1]


def test_the_seed_decides_the_model(tmp_path):
    base = saved(tmp_path)
    first, again, other = (tuned(base, seed=seed, epochs=1, adversarial="attacks").files for seed in (1, 1, 2))
    assert first == again
    assert first["model.safetensors"] != other["model.safetensors"]


def test_the_recipe_halves_the_success_of_a_fresh_attack(tmp_path):
    def success(name, **settings):
        made = tuned(base, COMPLAINTS + OTHERS, kinds="paper", epochs=30, adversarial_rate=0.3, **settings)
        pipeline = pipeline_of(tmp_path / name, made.files)
        limits = {"max_perturbation": 0.25, "max_queries": 60, "kinds": "paper"}
        results = list(attack(lambda texts: scores(pipeline, texts), COMPLAINTS[::7], **limits))
        assert {result.status for result in results} <= {"success", "failure"}
        return evaluate(results).success_rate

    base = saved(tmp_path / "base", num_hidden_layers=1)
    undefended = success("plain")
    assert undefended > 0.3
    assert success("hardened", **HARDENING) < undefended / 2


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"num_labels": 2}, "has {LABEL_0, LABEL_1}; map them with --label-map negative=LABEL"),
        ({"id2label": dict(enumerate([*LABELS, "neutral"]))}, "would unlearn them"),
        ({"num_labels": 1}, "does not choose one label"),
        ({"problem_type": "multi_label_classification"}, "does not choose one label"),
    ],
)
def test_a_head_that_does_not_fit_is_refused(tmp_path, settings, fault):
    with pytest.raises(ArgotError, match=fault):
        tuned(saved(tmp_path, head=True, **settings))


def test_more_layers_than_there_are(tmp_path):
    with pytest.raises(ArgotError, match="--layers 3: the model has only 2"):
        tuned(saved(tmp_path), layers=3)


@pytest.mark.parametrize(
    ("name", "damage", "fault"),
    [
        ("config.json", None, "config.json"),
        ("config.json", lambda text: text.replace(b'layers": 2', b'layers": 3'), "no weights for bert.encoder.layer.2"),
        ("model.safetensors", None, "model.safetensors"),
        ("model.safetensors", lambda weights: weights[:100], ""),
        ("tokenizer.json", None, "tokenizer's files are missing"),
    ],
)
def test_a_damaged_base_is_refused(tmp_path, name, damage, fault):
    base, path = saved(tmp_path), tmp_path / name
    if damage:
        path.write_bytes(damage(path.read_bytes()))
    else:
        path.unlink()
    with pytest.raises(ArgotError, match=f"(?s)cannot train --base hf:.*{fault}"):
        tuned(base)
