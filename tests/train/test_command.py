import os
import resource
import sys

import pytest

from argot_cli.errors import ArgotError, UsageError
from argot_cli.train.folder import write_folder
from tests.commands import run
from tests.train.toy import reviews, trained

SMALL = ["--dimensions", 16, "--width", 16, "--epochs", 8, "--learning-rate", 0.02, "--batch-size", 32]
ONE_THREAD = os.environ | {"OMP_NUM_THREADS": "1"}


def train(folder, *options, **settings):
    return run("argot-train", "--output", folder, *SMALL, *options, env=ONE_THREAD, **settings)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_spreadsheet_becomes_a_victim(tmp_path):
    rows = "".join(f"{record['text']};{int(record['label'] == 'positive')}\r\n" for record in reviews(160))
    (tmp_path / "in.csv").write_text(f"评论;分\r\n{rows}", encoding="gb18030")
    reading = ["--encoding", "gb18030", "--text-field", "评论", "--label-field", "分"]
    result = train(tmp_path / "new" / "model", *reading, "--validation", 0.2, tmp_path / "in.csv")
    (summary,) = result.records
    assert (summary["labels"], summary["accuracy"], result.stderr) == (["0", "1"], 1, "")
    assert summary["texts"] + summary["held_out"] == 160
    ranked = run(
        "argot-rank", "--victim", f"onnx:{tmp_path}/new/model", stdin=[{"text": "酒店的服务让人觉得非常满意。"}]
    )
    assert ranked.records[0]["prediction"]["label"] == "1"


def test_saved_attacks_are_learned_beside_their_originals(tmp_path):
    attacks = run("argot-attack", "--victim", "demo", stdin=reviews(20)).records
    flips = sum(record["attack"]["status"] == "success" for record in attacks)
    assert flips
    assert train(tmp_path, "--validation", 0, stdin=attacks).records[0]["texts"] == 20 + flips


def test_the_disguises_that_argot_learn_found_are_trained_on(tmp_path):
    pairs = [{"text": record["text"].replace("失望", "湿汪"), "original": record["text"]} for record in reviews(160)]
    run("argot-learn", "--output", tmp_path / "learned", stdin=pairs)
    hardening = ["--adversarial", "attacks", "--kinds", "learned", "--learned", tmp_path / "learned"]
    disguised = [{"text": pair["text"]} for pair in pairs if "湿汪" in pair["text"]]

    def caught(name, *options):
        train(tmp_path / name, "--seed", 1, *options, stdin=reviews(160))
        ranked = run("argot-rank", "--victim", f"onnx:{tmp_path / name}", stdin=disguised).records
        return sum(record["prediction"]["label"] == "negative" for record in ranked)

    assert caught("plain") < len(disguised) / 2
    assert caught("hardened", *hardening) == len(disguised)


def test_a_model_is_replaced_only_by_force_and_only_whole(tmp_path):
    write_folder(tmp_path, trained(epochs=1).files)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    assert "--force" in train(tmp_path, stdin=reviews(20), status=2).stderr

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    assert "model.onnx" in train(tmp_path, "--force", stdin=reviews(20), status=1, preexec_fn=fill_the_disk).stderr
    assert contents(tmp_path) == before
    train(tmp_path, "--force", stdin=reviews(20))
    after = contents(tmp_path)
    assert [name for name in sorted(after) if after[name] != before.get(name)] == ["model.json", "model.onnx"]


@pytest.mark.parametrize(
    ("stdin", "fault"),
    [
        ([*reviews(4), {"text": "没有标签"}], ":5: no label"),
        ('{"text": "好", "label": "a"}\n{"text": \n', ":2: "),
        ([{"text": "好", "label": "a"}], "two labels or more; the input has a"),
        ("", "the input has none"),
        ([{"text": "好", "label": number} for number in range(1001)], "1,001 different labels"),
    ],
)
def test_bad_data_trains_nothing(tmp_path, stdin, fault):
    assert fault in train(tmp_path / "model", stdin=stdin, status=1).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--kinds", "all"], "need --adversarial"),
        (["--layers", 2], "--layers needs --base"),
        (["--base", "bert"], "write it as hf:MODEL"),
        (["--base", "hf:./nowhere"], "./nowhere: no such folder"),
        (["--base", "hf:."], "--dimensions is for the small networks"),
        (["--validation", "nan"], "--validation"),
        (["--max-length", 2**64], "--max-length"),
        (["--output", f"{__file__}/model"], "cannot write to"),
    ],
)
def test_wrong_usage_is_refused_before_training(tmp_path, options, fault):
    assert fault in train(tmp_path, *options, stdin=reviews(4), status=2).stderr


@pytest.mark.parametrize("device", ["abacus", "cuda:99", "meta"])
def test_a_device_that_is_not_there(device):
    with pytest.raises(UsageError, match=f"--device {device} cannot be used"):
        trained(device=device)


def test_a_diverged_model_is_not_kept():
    with pytest.raises(ArgotError, match="diverged"):
        trained(learning_rate=1e30)


def test_a_batch_too_large_for_the_memory_names_the_fix(tmp_path):
    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (2**32, 2**32))

    records = [{"text": "好" * 1000, "label": number % 2} for number in range(500)]
    options = ["--dimensions", 4096, "--batch-size", 500]
    assert "lower --batch-size" in train(tmp_path, *options, stdin=records, status=1, preexec_fn=limit_memory).stderr


def test_without_pytorch_the_message_names_the_extra(tmp_path):
    script = "import sys; sys.modules['torch'] = None; from argot_cli.cli.train import main; main()"
    assert "extra `train`" in run(sys.executable, "-c", script, "--output", tmp_path, status=2).stderr
