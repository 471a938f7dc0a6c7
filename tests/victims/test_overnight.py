"""A scan of a faulty service that is killed again and again."""

import json
import random
import subprocess
import threading
import time
from collections import Counter

from tests.commands import jsonl, run
from tests.victims import toy
from tests.victims.server import DROP, Reply, plain
from tests.victims.support import wait_until

RECORDS = 240
TIMEOUT = 0.2


class FaultyService:
    """Drops, delays, throttles or garbles every fifth reply or so."""

    def __init__(self):
        self.random = random.Random(5)
        self.lock = threading.Lock()
        self.faults = Counter()

    def __call__(self, request):
        with self.lock:
            fault = self.random.choice(["drop", "delay", "throttle", "garble", *[None] * 16])
            self.faults[fault] += 1
            reply = plain(request)
            torn = Reply(json.dumps(reply.body).encode()[:-9])
            garbled = self.random.choice([torn, Reply({"scores": reply.body["scores"][1:]})])
        if fault == "delay":
            time.sleep(TIMEOUT * 1.2)
        return {"drop": DROP, "throttle": Reply(b"", 429, {"retry-after-ms": 20}), "garble": garbled}.get(fault, reply)


def finished_lines(path):
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [line for line in lines if json.loads(line)["attack"]["status"] != "error"]


def test_every_record_comes_out_once_and_every_success_is_true(serve, tmp_path):
    service, corpus, output = FaultyService(), tmp_path / "in.jsonl", tmp_path / "out.jsonl"
    server = serve(service)
    corpus.write_text(jsonl(toy.corpus(RECORDS)), encoding="utf-8")
    command = ["argot-attack", "--victim", server.url, "--timeout", str(TIMEOUT), "--batch-size", "8", "--window", "4"]
    command += ["--max-queries", "10", "--profile", tmp_path / "profile", "--output", output, "--resume", corpus]
    kept = []
    for _ in range(3):
        with subprocess.Popen(command) as process:
            wait_until(lambda kept=kept: len(finished_lines(output)) > len(kept) + 10 or process.poll() is not None)
            process.kill()
        earlier, kept = kept, finished_lines(output)
        assert set(earlier) < set(kept)
        assert len(kept) < RECORDS

    run(*command)

    lines = output.read_bytes().splitlines()
    assert set(kept) < set(lines)
    records = [json.loads(line) for line in lines]
    assert [record["id"] for record in records] == list(range(RECORDS))
    successes = [record["attack"]["text"] for record in records if record["attack"]["status"] == "success"]
    assert len(successes) > RECORDS / 4
    assert {toy.label(text) for text in successes} == {"positive"}
    assert len(service.faults) == 5
    summary = json.loads(run("argot-eval", "--json", output).stdout)
    assert (summary["attacked"], summary["errors"]) == (RECORDS, 0)
