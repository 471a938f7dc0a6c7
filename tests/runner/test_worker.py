"""Candidates are made in a second process, and nothing shows it."""

import os
import subprocess
import sys
from contextlib import closing

import pytest

from argot_cli.constraints.spec import PerturbSpec
from argot_cli.runner import candidate_queue
from argot_cli.runner.candidate_queue import CandidateQueue
from argot_cli.runner.candidate_worker import CandidateWorker
from tests.commands import run
from tests.runner.support import corpus
from tests.victims.support import wait_until

TEXTS = [record["text"] for record in corpus(40, spam_share=0.5)]


def columns(queue, kinds, after_submitting=lambda: None):
    keys = [queue.submit(kinds[n % len(kinds)], text, [{"text": text}], None) for n, text in enumerate(TEXTS)]
    after_submitting()
    made = map(queue.take, keys)
    return [(each.to, each.kind, each.start.tolist(), each.preference.tolist()) for each in made]


@pytest.mark.parametrize("kinds", [[None], ["pinyin", "custom"]])
@pytest.mark.parametrize("killed", [False, True])
def test_the_candidates_are_the_same_from_a_worker(tmp_path, monkeypatch, kinds, killed):
    (table := tmp_path / "table").write_text(f"{TEXTS[1][0]}\t囧\n", encoding="utf-8")
    spec = PerturbSpec(tables=(table,), protect=(TEXTS[0][:2],))
    perturbers = {kind: spec.load(kind) for kind in kinds}
    table.unlink()
    expected = columns(CandidateQueue(perturbers), kinds)
    assert any("囧" in to for to, *_ in expected)

    made_here, candidates_for = [], candidate_queue.candidates_for
    monkeypatch.setattr(candidate_queue, "_CHARACTERS_FOR_A_WORKER", 0)
    monkeypatch.setattr(candidate_queue, "_CHARACTERS_AT_ONCE", 1)
    monkeypatch.setattr(candidate_queue, "_CHARACTERS_AHEAD", 100)
    monkeypatch.setattr(candidate_queue, "candidates_for", lambda *both: made_here.append(1) or candidates_for(*both))
    with closing(CandidateWorker(spec, kinds)) as worker:
        wait_until(worker.is_ready, 120)
        kill = worker._process.kill if killed else lambda: None
        assert columns(CandidateQueue(perturbers, worker), kinds, kill) == expected
    assert bool(made_here) == killed


def test_the_worker_ends_with_a_parent_that_is_killed():
    script = """
import os, time
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.runner.candidate_worker import CandidateWorker
worker = CandidateWorker(PerturbSpec(), [None])
while not worker.is_ready():
    time.sleep(0.01)
print(worker._process.pid, flush=True)
os.kill(os.getpid(), 9)
"""
    worker = run(sys.executable, "-c", script, status=-9).stdout.strip()
    state = ["ps", "-o", "stat=", "-p", worker]
    wait_until(lambda: subprocess.run(state, capture_output=True).stdout.strip()[:1] in (b"", b"Z"))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the cores cannot be limited")
def test_a_scan_is_the_same_on_one_core_and_at_any_concurrency():
    records = [{"text": f"{text}{number}" * 3} for number in range(12) for text in TEXTS]
    assert sum(len(record["text"]) for record in records) > 2 * candidate_queue._CHARACTERS_FOR_A_WORKER

    def attacks(*options, **process):
        done = run("argot-attack", "--victim=demo", "--max-queries=3", *options, stdin=records, **process)
        return [record["attack"] | {"seconds": 0, "date": 0} for record in done.records]

    one_core = attacks(preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]))
    assert attacks("--concurrency=3", "--batch-size=7") == one_core
