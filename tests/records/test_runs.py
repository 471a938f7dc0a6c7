import json
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.commands import jsonl, run, script_victim

COUNT = 40
RECORDS = [
    {"id": 2**70 + number, "text": f"#{number}# 酒店的服务太差了", "label": "negative"} for number in range(COUNT)
]
ATTACK = ("argot-attack", "--victim", script_victim(Path(__file__).with_name("victim.py")), "--window=2", "--retries=0")
RESUME = (*ATTACK, "in.jsonl", "--output", "out.jsonl", "--resume")
OUT = Path("out.jsonl")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text(jsonl(RECORDS))


def written():
    return [json.loads(line) for line in OUT.read_text().split("\n")[:-1]]


def assert_finished():
    records = written()
    assert [record["id"] for record in records] == [record["id"] for record in RECORDS]
    assert [record["attack"]["index"] for record in records] == list(range(COUNT))
    assert [record["attack"]["last"] for record in records] == [False] * (COUNT - 1) + [True]
    assert all(record["attack"]["status"] == "success" and "error" not in record for record in records)


@contextmanager
def stalled_at(number):
    """A run whose victim hangs on one record."""
    Path("stall").write_text(f"#{number}#")
    Path("asked").write_text("")
    default_sigint = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(RESUME, stderr=subprocess.PIPE, **default_sigint) as process:
        try:
            while f"#{number}#" not in Path("asked").read_text():
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.02)
            yield process
        finally:
            process.kill()
            Path("stall").unlink()


def asked_again(records):
    return {record["text"] for record in records} & set(Path("asked").read_text().split("\n"))


def test_a_run_stopped_three_ways_loses_and_repeats_nothing():
    kept = []
    for at, number in [(15, signal.SIGINT), (25, signal.SIGTERM), (35, signal.SIGKILL)]:
        with stalled_at(at) as process:
            process.send_signal(number)
            assert process.wait(60) == -number
        assert not asked_again(kept)
        assert written()[: len(kept)] == kept
        assert len(written()) > len(kept)
        kept = written()
    run("argot-eval", "--max-success-rate", "1", OUT, status=1)
    with OUT.open("ab") as file:
        file.write('{"id": 1, "text": "撕'.encode()[:-1])
    run(*RESUME)
    assert written()[: len(kept)] == kept
    assert_finished()
    run("argot-eval", "--max-success-rate", "1", OUT)


def test_errors_are_retried_in_place_even_across_a_kill():
    run(*RESUME)
    records = written()
    for record in records[::2]:
        record["attack"]["status"] = "error"
    OUT.write_text(jsonl(records))
    with stalled_at(36):
        pass
    assert not asked_again(records[1::2])
    Path("asked").write_text("")
    run(*RESUME)
    assert not asked_again(records[:10])
    assert written()[1::2] == records[1::2]
    assert_finished()


def test_a_dead_victim_is_reported_briefly_and_resumed():
    Path("die").touch()
    result = run(*RESUME, status=1)
    assert [record["attack"]["status"] for record in written()] == ["error"] * COUNT
    assert 1 <= result.stderr.count("out of order") <= 6
    Path("die").unlink()
    run(*RESUME)
    assert_finished()


def test_settings_may_change_while_nothing_is_finished():
    run(*RESUME, "--label-map", "negative=mistyped", "--seed", "1", status=1)
    run(*RESUME)
    assert_finished()


def test_a_budget_is_spent_over_several_nights():
    for _ in range(10):
        if run(*RESUME, "--max-total-queries", "60", status=None).status == 0:
            break
        assert len(written()) == COUNT
    assert_finished()


def test_a_full_disk_is_named_and_resumed():
    result = run(*RESUME, status=1, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (15_000, 15_000)))
    assert result.stderr == "argot-attack: out.jsonl: File too large\n"
    assert 0 < len(written()) < COUNT
    assert OUT.read_bytes().endswith(b"\n")
    run(*RESUME)
    assert_finished()


def test_a_second_run_is_turned_away():
    with stalled_at(5):
        assert "in use by another run" in run(*ATTACK, "in.jsonl", "-o", OUT, "--force", status=1).stderr


def test_another_input_or_setting_is_refused_and_changes_nothing():
    run(*RESUME)
    OUT.write_text(jsonl(written()[:10]))
    before = OUT.read_bytes()
    assert "seed was 0 and is now 1" in run(*RESUME, "--seed", "1", status=2).stderr
    assert "--sample" in run(*RESUME, "--sample", "20", status=2).stderr
    Path("in.jsonl").write_text(jsonl(RECORDS[:-1]))
    assert "input" in run(*RESUME, status=2).stderr
    assert OUT.read_bytes() == before


def test_a_file_that_was_moved_alone_is_checked_by_its_records():
    lines = run(*ATTACK, "in.jsonl").stdout.splitlines(keepends=True)
    OUT.write_text("".join(lines[1:10]))
    assert "line 1 is not record 1" in run(*RESUME, status=2).stderr
    OUT.write_text("".join(lines[:10]).replace("#3#", "#x#"))
    assert "line 4 does not match" in run(*RESUME, status=2).stderr
    OUT.write_text("".join(lines[:10]))
    assert "max_queries was" in run(*RESUME, "--max-queries", "99", status=2).stderr
    run(*ATTACK, "-o", OUT, "--resume", stdin=RECORDS)
    assert_finished()


def test_a_finished_run_costs_nothing_more():
    run(*RESUME)
    before = OUT.read_bytes()
    Path("asked").write_text("")
    run(*RESUME)
    assert (OUT.read_bytes(), Path("asked").read_text()) == (before, "")


@pytest.mark.parametrize("content", ["precious\n", "precious"])
def test_only_force_overwrites_and_never_the_input(content):
    OUT.write_text(content)
    assert "--force" in run(*ATTACK, "in.jsonl", "-o", OUT, status=2).stderr
    assert "cannot resume" in run(*RESUME, status=2).stderr
    assert "also the input" in run(*ATTACK, OUT, "-o", OUT, "--force", status=2).stderr
    run("argot-attack", "--victim", "cmd:no-such-program", "in.jsonl", "-o", OUT, "--force", status=2)
    assert OUT.read_text() == content
    run(*ATTACK, "in.jsonl", "-o", OUT, "--force")
    assert_finished()


@pytest.mark.parametrize(
    "options",
    [
        ["--resume"],
        ["-o", "x", "--resume", "--force"],
        ["-o", "x.gz"],
        ["-o", "nowhere/x"],
        ["-o", "/dev/null", "--resume"],
    ],
)
def test_options_that_cannot_work(options):
    run(*ATTACK, "in.jsonl", *options, status=2)
    assert [path.name for path in Path().iterdir()] == ["in.jsonl"]


def test_a_sample_is_seeded_ordered_and_a_run_of_its_own():
    def sample(*options):
        records = run(*ATTACK, "--sample", "10", *options, stdin=RECORDS).records
        assert [(r["attack"]["index"], r["attack"]["last"]) for r in records] == [(n, n == 9) for n in range(10)]
        return [record["id"] for record in records]

    ids = sample()
    assert ids == sorted(set(ids)) == sample("-o", "/dev/stdout")
    assert ids != sample("--seed", "1")
