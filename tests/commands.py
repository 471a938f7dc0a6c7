"""Running the real commands."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent


class Result(NamedTuple):
    status: int
    stdout: str
    stderr: str

    @property
    def records(self):
        return [json.loads(line) for line in self.stdout.split("\n") if line]


def jsonl(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def run(*command, stdin="", status=0, **options):
    """Run a command on records, text or bytes, and check its exit status (None accepts any)."""
    if isinstance(stdin, list):
        stdin = jsonl(stdin)
    data = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run([str(word) for word in command], input=data, capture_output=True, timeout=600, **options)
    result = Result(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in result.stderr, result.stderr
    assert status is None or result.status == status, result.stderr
    return result


def script_victim(script, *arguments):
    """The --victim value that runs a Python script."""
    return "cmd:" + shlex.join([sys.executable, str(script), *map(str, arguments)])
