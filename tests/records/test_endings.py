import fcntl
import os
import pty
import shutil
import signal
import struct
import subprocess
import termios
import time
from contextlib import suppress

import pytest

from tests.commands import jsonl, run

RECORD = jsonl([{"text": "酒店的服务太差了"}]).encode()
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


@pytest.fixture
def corpus(tmp_path):
    path = tmp_path / "in.jsonl"
    path.write_bytes(RECORD * 20_000)
    return path


def answered(process):
    process.stdin.write(RECORD)
    process.stdin.flush()
    return b'"words"' in process.stdout.readline()


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_closed_pipe_ends_it_quietly(corpus, jobs):
    with subprocess.Popen(["argot-segment", "--jobs", jobs, corpus], **PIPES) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGPIPE


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_it_answers_each_line_at_once_and_dies_quietly_of_a_signal(number):
    with subprocess.Popen(
        ["argot-segment"], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL), **PIPES
    ) as process:
        assert answered(process)
        assert answered(process)
        process.send_signal(number)
        assert process.stderr.read() == b""
    assert process.returncode == -number


def test_nohup_is_honoured():
    with subprocess.Popen(["nohup", "argot-segment"], **PIPES) as process:
        assert answered(process)
        process.send_signal(signal.SIGHUP)
        assert answered(process)
    assert process.returncode == 0


def test_workers_end_when_the_command_is_killed(corpus):
    with subprocess.Popen(["argot-segment", "--jobs", "3", corpus], **PIPES) as process:
        process.stdout.readline()
        process.kill()
        # The workers share this pipe, so it ends only when they all have.
        assert process.communicate(timeout=60)[1] == b""


@pytest.mark.skipif(not shutil.which("pgrep"), reason="needs pgrep")
def test_a_killed_worker_is_an_error(corpus):
    with subprocess.Popen(["argot-segment", "--jobs", "2", corpus], **PIPES) as process:
        process.stdout.readline()
        worker = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True).stdout.split()[0]
        os.kill(int(worker), signal.SIGKILL)
        assert b"a worker process died" in process.communicate(timeout=60)[1]
    assert process.returncode == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("argot-segment > /dev/full", "No space left on device"),
        ("argot-segment --help > /dev/full", "No space left on device"),
        ("argot-segment >&-", "standard output is closed"),
        ("argot-segment <&-", "Bad file descriptor"),
    ],
)
def test_a_system_error_is_one_line(line, message):
    assert run("sh", "-c", line, stdin=RECORD, status=1).stderr == f"argot-segment: {message}\n"


def test_messages_never_reach_standard_output():
    assert len(run("sh", "-c", "argot-segment 2>&-", stdin="broken\n", status=1).records) == 1


def test_a_missing_file_is_wrong_usage():
    assert "nowhere.jsonl" in run("argot-segment", "nowhere.jsonl", status=2).stderr


def test_the_c_locale_changes_nothing(tmp_path):
    (tmp_path / "评论.csv").write_text('内容\n很差\n"坏\n')
    environment = os.environ | {"LC_ALL": "C"}
    command = ("argot-segment", "--text-field", "内容", "评论.csv")
    assert run(*command, cwd=tmp_path, env=environment, status=1) == run(*command, cwd=tmp_path, status=1)


def test_output_is_utf8_even_where_python_is_told_otherwise():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "酒店" in run("argot-segment", stdin=RECORD, env=environment).stdout
    assert "酒店" in run("argot-segment", "--help", env=environment).stdout


def test_a_terminal_sees_a_bar_on_long_work(corpus):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 100, 0, 0))
    with subprocess.Popen(["argot-segment", corpus], stdout=subprocess.PIPE, stderr=theirs) as process:
        os.close(theirs)
        process.stdout.readline()
        time.sleep(1.2)
        process.stdout.read()
    shown = b""
    with suppress(OSError):
        while piece := os.read(ours, 4096):
            shown += piece
    os.close(ours)
    assert b"/20000" in shown


def test_a_batch_filter_answers_a_live_pipe():
    with subprocess.Popen(["argot-restore"], **PIPES) as process:
        for _ in range(2):
            process.stdin.write(RECORD)
            process.stdin.flush()
            assert b'"restore"' in process.stdout.readline()
