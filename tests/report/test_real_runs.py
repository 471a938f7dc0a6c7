"""--per-kind, and a run's date and name, through the real commands."""

import json
import os
from collections import Counter

from tests.commands import run
from tests.report.records import save
from tests.search.support import SAMPLE

KINDS = ("pinyin", "glyph", "latin", "insert")
ATTACK = ("argot-attack", "--victim", "demo", "--max-queries", 60, "--kinds", ",".join(KINDS))


def on_day(day):
    return os.environ | {"SOURCE_DATE_EPOCH": str(day * 86400)}


def test_each_text_gets_one_kind_and_alternating_labels_do_not_choose_it():
    attacks = [record["attack"] for record in run(*ATTACK, "--per-kind", stdin=(SAMPLE * 4)[:32]).records]
    assert Counter(attack["kind"] for attack in attacks) == dict.fromkeys(KINDS, 8)
    assert {attack["kind"] for attack in attacks[::2]} == set(KINDS)
    used = {(attack["kind"], edit["kind"]) for attack in attacks for edit in attack.get("edits", ())}
    assert used == {(kind, kind) for kind in KINDS}


def test_records_carry_the_runs_date_and_name_and_a_resumed_run_keeps_them(tmp_path):
    output = tmp_path / "attacks.jsonl"
    command = (*ATTACK, save(tmp_path / "in.jsonl", SAMPLE[:3]), "--output", output, "--resume", "--run-name")
    run(*command, "v2", env=on_day(1))
    output.write_bytes(output.read_bytes().splitlines(keepends=True)[0])
    assert "run_name was 'v2'" in run(*command, "v3", status=2).stderr
    run(*command, "v2", env=on_day(2))
    attacks = [json.loads(line)["attack"] for line in output.read_bytes().splitlines()]
    assert [(attack["date"], attack["run_name"]) for attack in attacks] == [("1970-01-02", "v2")] * 3


def test_a_wrong_source_date_is_refused():
    assert "SOURCE_DATE_EPOCH" in run(*ATTACK, env=os.environ | {"SOURCE_DATE_EPOCH": "today"}, status=2).stderr
