"""Escape codes, and halves of emoji."""

import json
import re

import pytest

from argot_cli.language.edits import Edit, apply_edits
from tests.commands import run, script_victim

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"
CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
BROKEN = "\ude00酒店的服雾太差了\ud83d"


def escaped(text):
    return json.dumps({"text": text}) + "\n"


def test_a_file_name_and_an_inherited_cause_do_not_steer_the_terminal(tmp_path):
    path = tmp_path / f"in{ESCAPES}\n.jsonl"
    failed = {"text": "好", "error": {"file": ESCAPES, "line": 1, "cause": ESCAPES}}
    path.write_text("broken\n" + (json.dumps(failed) + "\n") * 7)
    result = run("argot-segment", path, status=1)
    assert "in‹U+001B›]0;title‹U+0007›" in result.stderr
    assert "and 2 more: ‹U+001B›" in result.stderr
    assert not CONTROL.search(result.stderr)
    assert result.records[1] == failed


@pytest.mark.parametrize(
    "answer",
    [
        "print(json.dumps({'error': codes}), flush=True)",
        "print(json.dumps({'scores': [{codes: 0.9, 'b': 0.1}]}), flush=True)",
        "sys.exit(codes)",
    ],
)
def test_a_victims_error_or_label_does_not_steer_the_terminal(tmp_path, answer):
    script = tmp_path / "serve.py"
    script.write_text(f"import json, sys\ncodes = {'look' + ESCAPES!a}\nfor line in sys.stdin:\n    {answer}\n")
    options = ("--victim", script_victim(script), "--retries", "0")
    result = run("argot-attack", *options, stdin=[{"text": "很差", "label": "other"}], status=1)
    assert "look" in result.stderr
    assert not CONTROL.search(result.stderr)


def test_json_output_escapes_control_characters_and_keeps_their_values():
    text = "酒店的服务太差了\x9b31m\x85\x7f\u2028“好”·"
    attacked = run("argot-attack", "--victim=demo", "--victim-name=a\x9bb", stdin=escaped(text))
    summary = run("argot-eval", "--json", stdin=attacked.stdout)
    assert not re.search("[\x7f-\x9f\u2028]", attacked.stdout + summary.stdout)
    assert attacked.records[0]["text"] == text
    assert "“好”·" in attacked.stdout
    assert "a\\u009bb" in summary.stdout


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_text_with_half_an_emoji_is_restored(jobs):
    (record,) = run("argot-restore", "--jobs", jobs, stdin=escaped(BROKEN)).records
    assert record["text"] == BROKEN.replace("雾", "务")
    assert record["restore"]["original"] == BROKEN


def test_half_an_emoji_is_read_from_utf_16():
    table = f"text\tid\r\n{BROKEN}\t1\r\n很好\t2\r\n".encode("utf-16", "surrogatepass")
    records = run("argot-restore", "--format", "tsv", "--encoding", "utf-16", stdin=table).records
    assert [record["text"] for record in records] == [BROKEN.replace("雾", "务"), "很好"]


@pytest.mark.parametrize("engine", ["rjieba", "jieba"])
def test_it_is_cut_into_words(engine):
    (record,) = run("argot-segment", "--segmenter", engine, stdin=escaped(BROKEN)).records
    words = [word["text"] for word in record["words"]]
    assert "".join(words) == BROKEN
    assert "酒店" in words


def test_it_is_disguised():
    (listed,) = run("argot-perturb", "--kinds", "all", stdin=escaped(BROKEN)).records
    assert any(word["candidates"] for word in listed["words"])
    (varied,) = run("argot-perturb", "--variants", "1", stdin=escaped(BROKEN)).records
    edits = [Edit(edit["start"], edit["end"], edit["to"], edit["kind"]) for edit in varied["variant"]["edits"]]
    assert BROKEN != varied["text"] == apply_edits(BROKEN, edits)


@pytest.mark.parametrize("command", ["argot-rank", "argot-attack"])
def test_it_costs_only_its_own_record_where_a_victim_must_read_it(command):
    broken, whole = run(command, "--victim", "demo", stdin=escaped(BROKEN) + escaped("很差"), status=1).records
    assert broken["text"] == BROKEN
    assert "half of a surrogate pair" in broken["error"]["cause"]
    assert "error" not in whole
