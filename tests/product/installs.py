"""Argot as users install it. `make test-install` runs this; the usual suite does not, since it needs a registry."""

import os
import shutil
import sys

import pytest

from argot_cli.cli.app import COMMANDS
from tests.commands import ROOT, run

MOST_BYTES = 40_000_000

NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        os._exit(99)

sys.addaudithook(refuse)
"""


def tracked_files(folder):
    return run("git", "ls-files", "-z", folder, cwd=ROOT).stdout.split("\0")[:-1]


def wheel(folder):
    """Built by way of the source distribution, from a copy that has no earlier build's leftovers."""
    for name in tracked_files("."):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name, follow_symlinks=False)
    run(sys.executable, "-m", "build", cwd=folder)
    (built,) = folder.glob("dist/*.whl")
    return built


def repository(folder):
    return f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, repository])
def venv(request, tmp_path_factory):
    folder, sources = tmp_path_factory.mktemp("venv"), tmp_path_factory.mktemp("sources")
    run(os.environ.get("PYTHON", sys.executable), "-m", "venv", folder)
    run(folder / "bin/pip", "install", request.param(sources), cwd=folder)
    shutil.rmtree(sources)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def package(venv):
    (folder,) = venv.glob("lib/*/site-packages/argot_cli")
    return folder


@pytest.fixture
def shell(venv, tmp_path):
    """Runs a line in an empty folder, where any use of the network ends the command."""
    (tmp_path / "guard").mkdir()
    (tmp_path / "guard/sitecustomize.py").write_text(NO_NETWORK)
    settings = {"PATH": f"{venv}/bin:{os.defpath}", "HOME": str(tmp_path), "PYTHONPATH": str(tmp_path / "guard")}

    def run_line(line, status=0):
        return run("bash", "-o", "pipefail", "-c", line, status=status, cwd=tmp_path, env=settings)

    run_line("python -c \"import socket; socket.getaddrinfo('127.0.0.1', None)\"", status=99)
    return run_line


def test_the_demo_runs_offline(shell, package, tmp_path):
    result = shell(
        f"argot-segment {package}/share/demo/reviews.jsonl | argot-rank --victim demo | argot-perturb --kinds all"
        " | argot-attack --victim demo --kinds all | tee attacks.jsonl | argot-eval --json --html report.html"
    )
    assert not result.stderr
    assert result.records[0]["success_rate"] > 0.5
    assert (tmp_path / "report.html").exists()
    assert "攻击成功率" in shell("argot-eval --language zh attacks.jsonl").stdout
    restored = shell("argot-restore --text-field attack.text attacks.jsonl").records
    assert any(record["restore"]["edits"] for record in restored)
    assert shell(f"argot-segment --segmenter jieba {package}/share/demo/reviews.jsonl").records


def test_pytorch_is_absent_and_training_says_how_to_get_it(shell, package):
    shell("python -c 'import torch' 2>/dev/null", status=1)
    assert "train" in shell(f"argot-train -o model {package}/share/demo/reviews.jsonl", status=2).stderr


def test_every_file_is_installed(venv, package):
    expected = [package.parent / name for name in tracked_files("argot_cli")]
    expected += [package / name for name in tracked_files("share")]
    expected += [venv / place for name in COMMANDS for place in (f"bin/{name}", f"share/man/man1/{name}.1")]
    assert [path for path in expected if not path.exists()] == []


def test_it_is_small(package):
    size = sum(path.stat().st_size for path in package.rglob("*") if path.is_file())
    print(f"\ninstalled size: {size / 1e6:.1f} MB")
    assert size < MOST_BYTES
