"""The recipe of docs/scale.md, as written, through two real SSH servers on loopback."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from argot_cli.paths import SHARE
from tests.commands import ROOT, run

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
HOSTS = ("one", "two")

pytestmark = pytest.mark.skipif(
    not (SSHD and all(map(shutil.which, ("parallel", "ssh", "rsync")))), reason="needs GNU parallel, OpenSSH and rsync"
)

# Stands in for argot-attack on the workers. It notes each shard, and cuts the second one's first try short.
UNRELIABLE_ATTACK = """#!/bin/sh
echo "$WORKER $4" >> {folder}/tries
if [ "$4" = shard-2.profile ] && mkdir {folder}/failed 2>/dev/null; then
    head -n 2 | {attack} --victim demo
    exit 1
fi
exec {attack} "$@"
"""


def start_server(folder, host, stack):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    home = folder / host
    home.mkdir()
    (home / "sshd_config").write_text(f"""
        ListenAddress 127.0.0.1:{port}
        HostKey {folder}/key
        AuthorizedKeysFile {folder}/key.pub
        AuthenticationMethods publickey
        PidFile none
        StrictModes no
        SetEnv HOME={home} WORKER={host}
        ForceCommand cd && PATH={folder}/bin:$PATH && eval "$SSH_ORIGINAL_COMMAND"
    """)
    server = stack.enter_context(subprocess.Popen([SSHD, "-D", "-E", home / "log", "-f", home / "sshd_config"]))
    stack.callback(server.terminate)
    while not (home / "log").exists() or "Server listening" not in (home / "log").read_text():
        assert server.poll() is None, (home / "log").read_text()
        time.sleep(0.02)
    return f"Host {host}\nPort {port}\n"


@pytest.fixture
def ssh(tmp_path):
    """An ssh command that reaches the workers."""
    if os.getuid() == 0:
        # As root, sshd wants the empty folder that its service would have made.
        Path("/run/sshd").mkdir(exist_ok=True)
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / "key")
    (tmp_path / "known_hosts").write_text(f"worker {(tmp_path / 'key.pub').read_text()}")
    (tmp_path / "bin").mkdir()
    attack = tmp_path / "bin/argot-attack"
    attack.write_text(UNRELIABLE_ATTACK.format(folder=tmp_path, attack=Path(sys.executable).with_name("argot-attack")))
    attack.chmod(0o755)
    with ExitStack() as stack:
        servers = "".join(start_server(tmp_path, host, stack) for host in HOSTS)
        (tmp_path / "ssh_config").write_text(f"""{servers}Host *
            HostName 127.0.0.1
            HostKeyAlias worker
            UserKnownHostsFile {tmp_path}/known_hosts
            IdentityFile {tmp_path}/key
            IdentitiesOnly yes
            IdentityAgent none
            KexAlgorithms curve25519-sha256
            BatchMode yes
        """)
        yield f"ssh -F {tmp_path}/ssh_config"


def test_shards_run_apart_and_give_one_report(tmp_path, ssh):
    (recipe,) = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/scale.md").read_text(), re.DOTALL)
    lines = (SHARE / "demo/reviews.jsonl").read_text().splitlines(keepends=True)[:12]
    work = tmp_path / "work"
    work.mkdir()
    (work / "scan.sh").write_text(recipe)
    (work / "corpus.jsonl").write_text("".join(lines))
    (work / "hosts").write_text("".join(f"1/{host}\n" for host in HOSTS))
    settings = {"SHARD": "4", "PARALLEL_SSH": ssh, "PARALLEL_HOME": str(work), "HOME": str(work)}
    run("bash", "scan.sh", "corpus.jsonl", "demo", cwd=work, env=os.environ | settings)

    tries = [line.split() for line in (tmp_path / "tries").read_text().splitlines()]
    assert sorted(shard for _, shard in tries) == [f"shard-{number}.profile" for number in (1, 2, 2, 3)]
    assert {host for host, shard in tries if shard == "shard-2.profile"} == set(HOSTS)

    records = [json.loads(line) for line in (work / "attacks.jsonl").read_text().splitlines()]
    assert [record["text"] for record in records] == [json.loads(line)["text"] for line in lines]
    (report,) = run("argot-eval", "--json", "--max-success-rate", "1", "attacks.jsonl", cwd=work).records
    assert (report["attacked"] + report["skipped"], report["errors"]) == (12, 0)
    assert (work / "report.html").exists()
    shards = [path.stat().st_size for path in work.glob("shard-*.profile")]
    assert len(shards) == 3
    assert (work / "scan.profile").stat().st_size > max(shards)
