"""`onnx:` with a transformer, as torch.onnx and optimum export one."""

import json
import random
import shutil
import warnings

import numpy as np
import pytest

from argot_cli.errors import UsageError
from argot_cli.victims.local.transformer import TransformerClassifier, batches_by_length
from argot_cli.victims.spec import VictimSpec
from tests.commands import run
from tests.victims import toy
from tests.victims.test_huggingface import POSITIONS, save_tiny_bert, torch, transformers

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
TEXTS = [toy.GOOD, toy.BAD, toy.BAD[:3], toy.GOOD + "!", toy.BAD * 10, "", toy.GOOD[2:]]


def export(folder, inputs=INPUTS, graph="model.onnx", axes=(0, 1), dtype=torch.int64, **settings):
    save_tiny_bert(folder, transformers.BertForSequenceClassification, **settings)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    # As after training: this call leaves its padding and its cut in tokenizer.json.
    tokenizer(toy.GOOD, padding="max_length", truncation=True, max_length=5)
    tokenizer.save_pretrained(folder)
    sample = tokenizer([toy.GOOD[:4]], padding="max_length", max_length=POSITIONS, return_tensors="pt")
    model = transformers.BertForSequenceClassification.from_pretrained(folder, attn_implementation="eager")

    class Logits(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = model

        def forward(self, *values):
            return self.model(**dict(zip(inputs, values, strict=True))).logits

    (folder / graph).parent.mkdir(exist_ok=True)
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            Logits().eval(),
            tuple(sample[name].to(dtype) for name in inputs),
            folder / graph,
            input_names=list(inputs),
            dynamic_axes={name: {axis: f"axis{axis}" for axis in axes} for name in inputs},
            dynamo=False,
        )
    return folder


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    return export(tmp_path_factory.mktemp("exported"))


def predictions(address):
    with VictimSpec(address).open() as victim:
        return victim.predict(TEXTS)


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"inputs": INPUTS[:2], "graph": "onnx/model.onnx", "dtype": torch.int32},
        {"inputs": INPUTS[:1], "graph": "classifier.onnx"},
        {"axes": ()},
        {"problem_type": "multi_label_classification"},
    ],
    ids=["usual", "subfolder", "no mask", "fixed shape", "multi-label"],
)
def test_scores_are_those_of_the_transformers_pipeline(tmp_path, how):
    export(tmp_path, **how)
    pipeline = transformers.pipeline("text-classification", str(tmp_path), device="cpu", top_k=None)
    expected = pipeline(TEXTS, truncation=True, max_length=POSITIONS)
    for prediction, pairs in zip(predictions(f"onnx:{tmp_path}"), expected, strict=True):
        assert prediction.scores == pytest.approx({pair["label"]: pair["score"] for pair in pairs}, abs=1e-4)
        assert prediction.moderated == ("problem_type" in how)


def test_it_runs_without_pytorch(exported, tmp_path):
    for name in ("torch", "transformers"):
        (tmp_path / f"{name}.py").write_text("import os; os._exit(99)")
    command = ("argot-attack", "--victim", f"onnx:{exported}", "--max-queries=20")
    script = f'PYTHONPATH="{tmp_path}:$PYTHONPATH" exec "$@"'
    (record,) = run("sh", "-c", script, "sh", *command, stdin=[{"text": toy.BAD}]).records
    assert record["attack"]["original"]["label"] in toy.LABELS
    assert record["attack"]["queries"] > 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "tokenizer.json").unlink(), "needs the tokenizer.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "config.json: not JSON"),
        (lambda folder: (folder / "config.json").write_text(json.dumps({"id2label": {0: "a"}})), "id2label"),
        (lambda folder: (folder / "model.onnx").write_text("version https://git-lfs"), "cannot load"),
        (lambda folder: shutil.copy((folder / "model.onnx").rename(folder / "a.onnx"), folder / "b.onnx"), "name one"),
    ],
)
def test_a_wrong_folder_is_refused(exported, tmp_path, damage, message):
    damage(shutil.copytree(exported, tmp_path / "model"))
    with pytest.raises(UsageError, match=message):
        predictions(f"onnx:{tmp_path / 'model'}")


class Drifting:
    """Texts that start with 平 are on the boundary, and a batch moves every logit by `drift`."""

    pass_cost = 100

    def __init__(self, drift):
        self.config, self.drift, self.sizes = {}, drift, []

    def tokenize(self, texts):
        return [{"input_ids": list(map(ord, text))} for text in texts]

    def logits(self, inputs):
        first = inputs["input_ids"][:, 0]
        self.sizes.append(len(first))
        second = np.where(first == ord("平"), -1e-7, 1.0) + self.drift * (len(first) > 1)
        return np.stack([np.zeros(len(first)), second], axis=1)


@pytest.mark.parametrize(("drift", "passes"), [(1e-5, [3, 1]), (1e-2, [1, 1, 1])])
def test_a_verdict_does_not_depend_on_the_batch(drift, passes):
    classifier = TransformerClassifier(runtime := Drifting(drift))
    runtime.sizes.clear()
    together = classifier.reply(["很好", "平常", "不错啊"])["scores"]
    assert runtime.sizes == passes
    assert together[1] == classifier.reply(["平常"])["scores"][0]


def test_batches_hold_each_text_once_with_little_padding():
    generator = random.Random(0)
    lengths = [int(generator.lognormvariate(3.5, 0.8)) + 1 for _ in range(200)]
    batches = list(batches_by_length(lengths, 24))
    assert sorted(row for batch in batches for row in batch) == list(range(200))
    assert len(batches) < 70
    assert sum(len(batch) * max(lengths[row] for row in batch) for batch in batches) < 1.1 * sum(lengths)
