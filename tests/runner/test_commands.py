"""What users see of the checks: exit statuses, evidence, files and counts."""

import json
import re
import signal
import subprocess

import pytest

from tests.commands import jsonl, run, script_victim
from tests.runner import victim
from tests.runner.support import command_scan, corpus, served, texts_in
from tests.search import support as search_support
from tests.victims.support import wait_until

GATE = ("argot-eval", "--within-perturbation", "0.1", "--max-success-rate", "0.2")
SHORT = "--max-queries=20"


@pytest.mark.parametrize("scores", [True, False], ids=["scores", "labels"])
@pytest.mark.parametrize(
    ("settings", "evidence"),
    [
        pytest.param({"fault": "closed", "start": 100}, r"was 'safe'.*, and then 'spam'", id="constant mid-run"),
        pytest.param({"fault": "closed"}, r"same answer to all.*\n.* was 'spam'", id="constant throughout"),
        pytest.param({"fault": "extra flags"}, r"was '\w+'.*, and then '", id="flags a tenth at random"),
        pytest.param({"fault": "unsorted"}, r"was '\w+'.*, and then '", id="sorts its batches"),
        pytest.param({"fault": "open", "start": 60}, r"was 'spam'.*, and then 'safe'", id="fails open"),
    ],
)
def test_a_broken_filter_fails_the_scan_and_the_gate_with_the_evidence(settings, evidence, scores, tmp_path):
    log = tmp_path / "log"
    result = run("argot-attack", "--victim", served(log, scores=scores, **settings), stdin=corpus(30), status=1)
    assert 1 <= len(re.findall(evidence, result.stderr)) <= 3
    attacks = [record["attack"] for record in result.records]
    assert [(attack["status"], attack["broken_victim"]) for attack in attacks] == [("error", True)] * 30
    assert sum(attack["queries"] for attack in attacks) == len(texts_in(log))
    gate = run(*GATE, "--max-error-rate=1", "--json", stdin=result.stdout, status=1)
    assert re.search(evidence, json.loads(gate.stdout)["broken_victim"])


@pytest.mark.parametrize(
    "settings",
    [{}, {"scores": False}, {"model": "graded", "noise": 0.2}, {"refuses": "（7）"}],
    ids=["filter", "labels", "noisy", "refuses a text"],
)
def test_a_working_weak_victim_still_fails_the_gate_and_the_report_says_if_it_is_noisy(settings, tmp_path):
    refused, log = int("refuses" in settings), tmp_path / "log"
    result = run("argot-attack", "--victim", served(log, **settings), stdin=corpus(30), status=refused)
    assert sum(record["attack"]["status"] == "error" for record in result.records) == refused
    report = run(*GATE, "--max-error-rate=0.1", stdin=result.stdout, status=3)
    assert ("The victim is noisy" in report.stdout) == ("noise" in settings)


def test_resuming_redoes_what_a_broken_victim_decided_and_the_profile_learns_nothing_from_it(tmp_path):
    settings, output, profile = tmp_path / "settings", tmp_path / "out.jsonl", tmp_path / "profile"
    attack = ("argot-attack", "--victim", script_victim(victim.__file__, settings, tmp_path / "log"), SHORT)
    attack += ("--profile", profile, "--window=32")
    settings.write_text("{}")
    run(*attack, stdin=corpus(5))
    learned = profile.read_bytes()

    settings.write_text(json.dumps({"fault": "open", "start": 1000}))
    run(*attack, "--output", output, "--resume", stdin=corpus(600), status=1)
    kept = [line for line in output.read_text().splitlines() if "error" not in json.loads(line)]
    assert 0 < len(kept) < 600
    assert profile.read_bytes() == learned

    settings.write_text("{}")
    run(*attack, "--output", output, "--resume", stdin=corpus(600))
    lines = output.read_text().splitlines()
    assert lines[: len(kept)] == kept
    assert len(lines) == 600
    flips = [attack["text"] for line in lines if (attack := json.loads(line)["attack"])["status"] == "success"]
    assert set(map(victim.Classifier().true_label, flips)) == {"safe"}
    assert profile.read_bytes() != learned


def test_an_interrupted_scan_writes_and_saves_nothing_unchecked(tmp_path):
    log, profile = tmp_path / "log", tmp_path / "profile"
    log.touch()
    command = ["argot-attack", "--victim", served(log), "--window=20", "--max-queries=4", "--profile", profile]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        # With its input still open, the scan has finished some records but is not yet at its last check.
        process.stdin.write(jsonl(corpus(120)).encode())
        process.stdin.flush()
        wait_until(lambda: log.read_text().count('", "') > 150)
        process.send_signal(signal.SIGTERM)
        assert process.stdout.read() == b""
    assert not profile.exists()


def test_the_checks_and_their_counts_do_not_depend_on_batching():
    def attacks(*options):
        result = command_scan(corpus(250, spam_share=0.8), "--max-queries=25", *options, model="graded")
        assert result.total("check_queries") > 40
        return [attack | {"seconds": 0, "victim": "", "victim_identity": ""} for attack in result.attacks]

    assert attacks("--batch-size=1") == attacks("--batch-size=7", "--concurrency=3") == attacks()


def test_a_control_text_can_be_named():
    # This victim looks only for words about hotels.
    attack = ("argot-attack", "--victim", search_support.served("retrained"), "--max-queries=3")
    assert "--control" in run(*attack, stdin=corpus(3, labels=False), status=1).stderr
    records = run(*attack, "--control", "这家酒店", stdin=corpus(3, labels=False)).records
    assert [record["attack"]["status"] for record in records] == ["failure"] * 3


def test_a_dry_run_states_a_ceiling_that_holds_for_a_broken_victim(tmp_path):
    options = ("--max-queries=2", "--dry-run")
    (estimate,) = run("argot-attack", "--victim", served(tmp_path / "log"), *options, stdin=corpus(30)).records
    result = command_scan(corpus(30), "--max-queries=2", status=1, fault="lost flags", scores=False)
    assert 2 * 30 + 20 < result.received <= estimate["max_total_queries"]


def test_rank_is_checked_too(tmp_path):
    log = tmp_path / "log"
    ranked = run("argot-rank", "--victim", served(log), stdin=corpus(30)).records
    assert sum(record["prediction"]["queries"] for record in ranked) == len(texts_in(log))
    assert 0 < sum(record["prediction"].get("check_queries", 0) for record in ranked) <= 20

    broken = run("argot-rank", "--victim", served(log, fault="open", start=100), stdin=corpus(30), status=1)
    assert all("error" in record and "prediction" not in record for record in broken.records)
    assert "importance" not in broken.stdout


@pytest.mark.parametrize("fault", ["closed", "unsorted"])
def test_a_replay_against_a_broken_victim_fixes_nothing(fault, tmp_path):
    attacked = run("argot-attack", "--victim", served(tmp_path / "log"), stdin=corpus(20)).stdout
    replay = ("--victim", served(tmp_path / "log", fault=fault), "--json", "--max-error-rate=1")
    result = json.loads(run("argot-eval", *replay, stdin=attacked, status=1).stdout)["replay"]
    assert result["fixed"]["count"] == 0
    assert "last good check" in result["broken_victim"]


def test_a_long_replay_counts_its_checks_and_keeps_them_within_their_share(tmp_path):
    attacked = run("argot-attack", "--victim", served(tmp_path / "first"), stdin=corpus(20)).records
    flips = [record for record in attacked if record["attack"]["status"] == "success"] * 50
    replay = ("--victim", served(tmp_path / "log"), "--json", "--allow-partial")
    result = json.loads(run("argot-eval", *replay, stdin=flips).stdout)["replay"]
    assert result["still_work"]["count"] == len(flips)
    assert 2 * len(flips) < result["queries"] == len(texts_in(tmp_path / "log")) <= 1.03 * 2 * len(flips)
