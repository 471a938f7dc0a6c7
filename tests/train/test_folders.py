import json
import shutil
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.victims.local.onnx import OnnxVictim
from tests.commands import run

DEMO = SHARE / "demo"


@pytest.fixture(scope="module")
def demo():
    return OnnxVictim(DEMO)


def test_the_demo_gets_most_of_its_sample_reviews_right(demo):
    records = [json.loads(line) for line in (DEMO / "reviews.jsonl").read_bytes().splitlines()]
    answers = demo.predict([record["text"] for record in records])
    right = sum(answer.label == record["label"] for answer, record in zip(answers, records, strict=True))
    assert right >= 0.85 * len(records)


@given(st.lists(st.text(st.sampled_from("很好差服务不，a1 🙂𠮷\0"), max_size=60), max_size=6))
def test_a_score_is_the_same_in_any_batch(demo, texts):
    answers = demo.predict(texts)
    assert answers == [demo.predict([text])[0] for text in texts]
    assert all(sum(answer.scores.values()) == pytest.approx(1) for answer in answers)


def test_a_folder_runs_without_pytorch():
    script = (
        "import sys; sys.modules.update(torch=None, onnx=None); from argot_cli.cli.rank import main; "
        "main(['--victim', 'demo'])"
    )
    (record,) = run(sys.executable, "-c", script, stdin=[{"text": "服务太差了"}]).records
    assert record["prediction"]["label"] == "negative"


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"version": 2}, "has version 2, and this Argot reads version 1; upgrade"),
        ({"format": None}, "not written by argot-train"),
        ({"sha256": "0"}, "model.onnx: damaged"),
        ({"unit": "byte"}, "`unit` must be"),
        ({"tokens": [1]}, "`tokens` must be a list of strings"),
        ({"labels": ["a", "b", "c"]}, "cannot be run as its card describes"),
        ({"labels": ["a", "a"]}, "`labels` repeats"),
        ({"tokens": [chr(0x4E00 + number) for number in range(20_000)]}, "cannot be run as its card describes"),
    ],
)
def test_a_bad_card_is_refused(tmp_path, change, fault):
    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    (tmp_path / "model.json").write_text(json.dumps(json.loads((DEMO / "model.json").read_bytes()) | change))
    with pytest.raises(UsageError, match=fault):
        OnnxVictim(tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "fault"),
    [
        ("model.json", None, "argot-train's model.json"),
        ("model.onnx", None, "model.onnx: No such file"),
        ("model.json", b"{", "model.json: not JSON"),
        ("model.json", b"[]", "not written by argot-train"),
        ("model.onnx", b"", "model.onnx: damaged"),
    ],
)
def test_a_damaged_folder_is_wrong_usage(tmp_path, name, content, fault):
    shutil.copytree(DEMO, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).unlink()
    if content is not None:
        (tmp_path / name).write_bytes(content)
    assert fault in run("argot-rank", "--victim", f"onnx:{tmp_path}", stdin=[{"text": "好"}], status=2).stderr
