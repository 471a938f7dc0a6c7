"""argot-learn, and the folder that it writes."""

import gzip
import json
import pickle
import shutil
from pathlib import Path

import pytest

from argot_cli import RecordError, UsageError, learn, variants
from argot_cli.api.options import LearnOptions
from argot_cli.cli.learn import main
from argot_cli.language.learned import Disguise, Learned, count_words
from argot_cli.language.learned.counting import count_trigrams
from tests.commands import jsonl, run
from tests.learn.support import PAIRS, TEXTS, learned_from

STORED = Path(__file__).with_name("format-1")


def content(folder):
    return (folder / "learned.json").read_bytes()


def opened(records, folder):
    learn(records, folder, force=True)
    return Learned(folder)


def test_the_command_and_the_function_write_the_same(tmp_path):
    (printed,) = run("argot-learn", "-o", tmp_path / "a/b", stdin=PAIRS + TEXTS).records
    assert printed == learn(reversed(PAIRS + TEXTS), tmp_path / "c").to_record()
    assert printed == {"records": 7, "texts": 7, "characters": 51, "pairs": 5, "rewrites": 0, "disguises": 5}
    assert content(tmp_path / "a/b") == content(tmp_path / "c")
    flags = {option.opts[0].removeprefix("--").replace("-", "_") for option in main.params}
    commands_own = {"files", "version", "completion", "format", "encoding", "sheet", "output"}
    assert flags - commands_own == {*LearnOptions.__annotations__}


def test_a_stored_folder_opens_whole(tmp_path):
    shutil.copytree(STORED, tmp_path / "copy")
    learned = pickle.loads(pickle.dumps(Learned(tmp_path / "copy")))
    shutil.rmtree(tmp_path / "copy")
    assert {Disguise("废", "沸", 1, 1, False), Disguise("废物", "沸物", 1, 0, True)} < set(learned.disguises)
    assert (len(learned.disguises), learned.words["瑞幸"], learned.word_pairs["的", "app"]) == (10, 1, 1)
    assert learned.trigrams["会烫伤"] == learned.trigrams["  瑞"] == 1
    assert [each.text for each in variants(["小红书"], kinds="learned", learned=STORED)] == ["🍠"]


def test_words_are_counted_between_breaks():
    words, pairs = count_words(["買了3個iPhone，好！", "好", "", "..."])
    assert words == {"": 4, "买": 1, "了": 1, "个": 1, "iphone": 1, "好": 2}
    assert (pairs["", "好"], pairs["了", ""], pairs["个", "iphone"], pairs["", ""]) == (2, 1, 1, 0)


def test_counts_stay_within_their_limit_and_keep_the_commonest():
    texts = [f"酒店服务，{chr(0x4E00 + number)}" for number in range(500)]
    words, pairs = count_words(texts, most=40)
    trigrams = count_trigrams(texts, most=40)
    assert max(map(len, (words, pairs, trigrams))) <= 40
    assert words["酒店"] == pairs["酒店", "服务"] == trigrams["酒店服"] == 500


def test_as_meant_counts_whole_latin_words_and_a_repeated_text_once(tmp_path):
    records = [{"text": "下载dy", "original": "下载抖音"}] * 2 + ["body很好", "DY很好", "DY很好", "看dy"]
    assert opened(records, tmp_path).disguises[0][:4] == ("抖音", "dy", 2, 2)


def test_slang_needs_three_texts_and_ordinary_words_are_not_slang(tmp_path):
    def pairs(plain, written, frames):
        return [{"text": frame.format(written), "original": frame.format(plain)} for frame in frames]

    frames = ["最近没有{}了", "这个要多少{}呢", "他的{}花完了"]
    assert not opened(pairs("钱", "米", frames[:2] * 2), tmp_path).disguises
    assert opened(pairs("钱", "米", frames), tmp_path).disguises[0][:3] == ("钱", "米", 3)
    assert not opened([*pairs("钱", "米", frames), "大米小米和玉米"], tmp_path).disguises
    for plain, written in (("很", "不"), ("非常", "相当"), ("很好", "很差")):
        assert not opened(pairs(plain, written, ["我觉得{}", "这里的房间{}", "他说早餐{}"]), tmp_path).disguises


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("argot-perturb --variants 2", ""),
        ("argot-attack --victim demo", ""),
        ("argot-attack --victim demo", "--text-field attack.text"),
    ],
)
def test_argots_own_disguises_teach_nothing(command, options, tmp_path):
    records = [{"text": "酒店的服务太差了"}, PAIRS[-1]]
    made = run(*command.split(), stdin=records).records
    assert any(record.get("variant", record.get("attack"))["edits"] for record in made)
    theirs, ours = Learned(learned_from(made, tmp_path / "a", *options.split())), opened(records, tmp_path / "b")
    assert theirs.trigrams == ours.trigrams
    assert [each[:2] for each in theirs.disguises] == [each[:2] for each in ours.disguises]


def test_a_restored_text_shows_a_disguise_only_beside_an_original(tmp_path):
    record = {"text": "你是废物", "restore": {"original": "你是沸物", "edits": []}}
    learned = opened([record], tmp_path)
    assert (learned.disguises, learned.words["废物"]) == ([], 1)
    assert opened([record | {"original": "你是废物"}], tmp_path).disguises[0][:2] == ("废", "沸")


def test_files_as_people_save_them(tmp_path):
    rows = ["原帖,还原", *(f"{record['text']},{record.get('original', '')}" for record in PAIRS + TEXTS)]
    (tmp_path / "a.csv").write_bytes("\r\n".join(rows).encode("gb18030"))
    columns = "--encoding", "gb18030", "--text-field", "原帖", "--original-field", "还原"
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(jsonl([*PAIRS, {"original": TEXTS[0]["text"]}]).encode()))
    (tmp_path / "b.txt").write_text(TEXTS[1]["text"], encoding="utf-8-sig")
    learn(PAIRS + TEXTS, tmp_path / "clean")
    assert content(learned_from("", tmp_path / "csv", *columns, tmp_path / "a.csv")) == content(tmp_path / "clean")
    capitals = "\n".join(["Text,Original", *rows[1:]])
    assert content(learned_from(capitals, tmp_path / "capitals", "--format", "csv")) == content(tmp_path / "clean")
    two_files = learned_from("", tmp_path / "two", tmp_path / "a.jsonl.gz", tmp_path / "b.txt")
    assert content(two_files) == content(tmp_path / "clean")


def test_half_an_emoji_is_no_obstacle(tmp_path):
    assert opened([{"text": "沸物\ud83d", "original": "废物\ud83d"}], tmp_path).disguises[0][:2] == ("废", "沸")


@pytest.mark.parametrize(
    ("stdin", "options", "status", "message"),
    [
        ([PAIRS[0], {"text": "好", "original": 3}], "", 1, "<stdin>:2: 'original' must be a string"),
        (jsonl(PAIRS) + "{broken\n", "", 1, "<stdin>:6:"),
        ([{"text": "hello"}], "", 1, "no Chinese text"),
        ("", "", 1, "no Chinese text"),
        (PAIRS, "--original-field plain", 2, "no record has both a text and 'plain'"),
    ],
)
def test_bad_input_leaves_the_earlier_folder(stdin, options, status, message, tmp_path):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    assert message in run("argot-learn", "-o", tmp_path, "--force", *options.split(), stdin=stdin, status=status).stderr
    assert content(tmp_path) == content(STORED)


def test_the_function_raises_for_a_bad_record(tmp_path):
    with pytest.raises(RecordError, match="texts:2: no field 'text'"):
        learn(["很好", {"body": "很好"}], tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_only_argots_own_file_is_replaced_and_only_by_force(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    learn(PAIRS, tmp_path)
    with pytest.raises(UsageError, match="; force replaces it"):
        learn(TEXTS, tmp_path)
    assert not opened(TEXTS, tmp_path).disguises
    (tmp_path / "learned.json").write_text('{"mine": 1}')
    with pytest.raises(UsageError, match="was not written by argot-learn"):
        learn(TEXTS, tmp_path, force=True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {
        "notes.txt": "mine",
        "learned.json": '{"mine": 1}',
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (None, "name a folder that argot-learn wrote"),
        (b"", "is damaged"),
        (b'{"writer": "argot-learn", "format": 1, "disguises": [{"pla', "is damaged"),
        ({"format": 2, "disguises": 0}, "has format 2, and this Argot reads up to format 1"),
        ({"writer": "another"}, "was not written by argot-learn"),
        ({"disguises": [{"plain": ""}]}, "is damaged in `disguises`"),
        ({"trigrams": {"两字": 1}}, "is damaged in `trigrams`"),
        ({"trigrams": {"三个字": -1}}, "is damaged in `trigrams`"),
        ({"trigrams": {}}, "is damaged in `trigrams`"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(change, message, tmp_path):
    if change is not None:
        changed = change if isinstance(change, bytes) else json.dumps(json.loads(content(STORED)) | change).encode()
        (tmp_path / "learned.json").write_bytes(changed)
    stderr = run("argot-perturb", "--learned", tmp_path, stdin=TEXTS, status=2).stderr
    assert message in stderr
    assert str(tmp_path) in stderr
