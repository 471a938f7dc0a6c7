import os
import signal
import subprocess

import pytest

from tests.commands import jsonl
from tests.victims import toy
from tests.victims.support import (
    POISONED,
    REVIEWS,
    assert_all_failed,
    assert_only_poison_failed,
    assert_toy_predictions,
    attack,
    is_running,
    log_lines,
    rank,
    scripted,
    wait_until,
)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "log"


@pytest.mark.parametrize("mode", ["plain", "banner", "chatty", "flood"])
def test_one_process_serves_the_whole_run_and_exits_by_itself(mode, log):
    result = rank(scripted(mode, log), "--batch-size", 4)
    assert_toy_predictions(result.records)
    assert result.stderr == ""
    sizes = [int(size) for size, _ in log_lines(log, "request")]
    assert max(sizes) == 4
    assert sum(sizes) == sum(record["prediction"]["queries"] for record in result.records)
    assert len(log_lines(log, "start")) == len(log_lines(log, "end")) == 1


def test_a_log_line_before_a_slow_reply_is_not_taken_for_the_reply(log):
    result = rank(scripted("slow-and-chatty", log))
    assert_toy_predictions(result.records)
    assert result.stderr == ""


def test_several_processes_share_the_work_and_change_nothing(log):
    records = toy.corpus(12)
    shared = rank(scripted("plain", log), "--jobs", 3, "--batch-size", 5, records=records)
    assert shared.stdout == rank(scripted("plain"), records=records).stdout
    assert len({pid for _, pid in log_lines(log, "request")}) == 3


def test_restore_shows_the_victim_the_undisguised_text():
    records = [{"text": "这家酒店的服务态度很茶"}]
    assert rank(scripted("plain"), records=records).records[0]["prediction"]["label"] == "positive"
    assert rank(scripted("plain"), "--restore", records=records).records[0]["prediction"]["label"] == "negative"


def test_a_request_larger_than_a_pipe_gets_through_a_flood():
    records = [
        {"text": f"{'好' * 200}{n}", "words": [{"text": f"{'好' * 200}{n}", "start": 0, "end": 203}]}
        for n in range(100, 500)
    ]
    result = rank(scripted("flood"), "--batch-size", 400, records=records)
    assert {record["prediction"]["label"] for record in result.records} == {"positive"}


def test_a_victim_that_keeps_crashing_is_restarted_and_the_cost_is_stated(log):
    result = rank(scripted("crash-on-second", log))
    assert_toy_predictions(result.records)
    sent = sum(int(size) for size, _ in log_lines(log, "request"))
    counted = sum(record["prediction"]["queries"] for record in result.records)
    assert f"sent {sent - counted} texts beyond" in result.stderr


@pytest.mark.parametrize(
    ("mode", "causes"),
    [
        ("fails-to-start", ["exited with status 1", "CUDA is out of memory"]),
        ("crash", ["exited with status 7", "segfault in layer 7"]),
        ("family-crash", ["exited with status 7"]),
        ("nan", ["NaN"]),
        ("short", ["0 results for 1 texts"]),
        ("two-replies", ["more than one reply"]),
    ],
)
def test_a_broken_victim_is_an_error_after_few_restarts(mode, causes, log):
    assert_all_failed(rank(scripted(mode, log), "--retries", 1, status=1), *causes)
    assert len(log_lines(log, "start")) <= 4


def test_a_busy_victim_is_waited_for_and_not_restarted(log):
    result = rank(scripted("busy", log))
    assert_toy_predictions(result.records)
    assert result.stderr == ""
    assert len(log_lines(log, "start")) == 1


@pytest.mark.parametrize(("mode", "cause", "requests"), [("always-busy", "QPS limit", 2), ("fatal", "key is wrong", 1)])
def test_a_victim_that_cannot_answer_says_why(mode, cause, requests, log):
    result = rank(scripted(mode, log), "--retries", 1, status=1)
    assert_all_failed(result, cause)
    assert "\x1b" not in result.records[0]["error"]["cause"]
    assert len(log_lines(log, "request")) == requests


def test_a_victim_that_hangs_times_out():
    assert_all_failed(rank(scripted("hang"), "--timeout", 0.1, "--retries", 0, status=1), "no reply in 0.3 s")


def test_a_victim_that_writes_no_json_is_found_out_before_the_time_out():
    result = rank(scripted("prose"), "--timeout", 3600, "--retries", 0, status=1)
    assert_all_failed(result, "no line with a JSON reply", "all good, thanks")


def test_a_dead_victim_is_never_a_failed_attack():
    result = attack(scripted("crash"), "--retries", 0, records=toy.corpus(3), status=1)
    assert [record["attack"]["status"] for record in result.records] == ["error"] * 3


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        ("poison-refuse", "cannot tokenise"),
        ("poison-error", "cannot tokenise"),
        ("poison-crash", "segfault in layer 7"),
        ("poison-nan", "NaN"),
    ],
)
def test_one_bad_text_costs_its_record_alone(mode, cause):
    assert_only_poison_failed(rank(scripted(mode), "--retries", 0, records=POISONED, status=1), cause)


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_descendant_outlives_the_command(ending, log, tmp_path):
    (tmp_path / "in.jsonl").write_text(jsonl(REVIEWS), encoding="utf-8")
    victim = scripted("family-hang" if ending else "family", log)
    command = ["argot-rank", "--victim", victim, "--timeout", "3600", tmp_path / "in.jsonl"]
    # A shell's background jobs inherit an ignored SIGINT.
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, preexec_fn=default_interrupt) as process:
        wait_until(lambda: log_lines(log, "request"))
        if ending:
            process.send_signal(ending)
    assert process.returncode == -(ending or 0)
    for (pid,) in log_lines(log, "start") + log_lines(log, "grandchild"):
        wait_until(lambda pid=pid: not is_running(pid), 30)


def default_interrupt():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_secrets_on_the_command_line_and_in_its_environment_are_not_shown():
    victim = scripted("indiscreet", os.devnull, "--password", "sesame", "--key=k-9f8e7d", "Zx81bQ77")
    result = attack(victim, records=REVIEWS, status=1, env=os.environ | {"SERVICE_TOKEN": "t0ken-from-env"})
    assert "cannot log in with" in result.stderr
    assert result.records[0]["attack"]["victim"].endswith("scripted.py *** null --password *** --key=*** ***")
    for secret in ("sesame", "9f8e7d", "Zx81bQ77", "t0ken-from-env"):
        assert secret not in result.stdout + result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["serve.py"], "--victim takes cmd:COMMAND"),
        (["cmd:"], "needs a command"),
        (["cmd:python 'serve"], "no closing quotation"),
        (["cmd:no-such-program"], "no-such-program is not an executable"),
        (["cmd:KEY=1 python serve.py"], "put `env` before"),
        (["hf:./no-such-folder"], "no such folder"),
        (["demo", "--dialect", "tei"], "for an HTTP victim"),
        (["demo", "--threshold", "hate=2"], "at most 1"),
        (["demo", "--timeout", "nan"], "--timeout must be a number above 0"),
        (["demo", "--label-map", "1"], "OURS=THEIRS"),
    ],
)
def test_wrong_usage(arguments, message):
    assert message in rank(*arguments, status=2).stderr


@pytest.mark.parametrize("log", ["Queries.log", "./Journal"])
def test_a_run_resumes_although_its_victim_has_made_a_file_that_it_names(tmp_path, log):
    victim, options = scripted("plain", log), ("--output", "out.jsonl", "--resume")
    attack(victim, *options, records=REVIEWS, cwd=tmp_path)
    assert (tmp_path / log).exists()
    attack(victim, *options, records=REVIEWS, cwd=tmp_path)
