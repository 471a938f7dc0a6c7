"""Runs the blocks of docs/recipes.md as their hosts would."""

import os
import re
import sys
from pathlib import Path

import pytest
import yaml

from tests.commands import ROOT, run
from tests.report.records import save
from tests.report.victim import COMPLAINTS

RECIPES = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/recipes.md").read_text(encoding="utf-8"), re.DOTALL))
ROBUST, WEAK = 1, 3


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "scan"
    folder.mkdir()
    (folder / ".venv").symlink_to(sys.prefix)
    (folder / "Makefile").write_text(RECIPES["make"], encoding="utf-8")
    texts = ["住了两晚，" + "，".join((COMPLAINTS * 2)[start : start + 3]) for start in range(len(COMPLAINTS))]
    save(folder / "corpus.jsonl", [{"text": text, "label": "negative"} for text in texts])
    deploy(folder, ROBUST)
    return folder


def deploy(project, needed):
    source = Path(__file__).with_name("victim.py").read_text(encoding="utf-8")
    (project / "serve.py").write_text(source.replace("sys.argv[1]", str(needed)), encoding="utf-8")


def test_crontab(project):
    *_, command = RECIPES["crontab"].strip().split(maxsplit=5)
    assert not re.search(r"(?<!\\)%", command)

    def night(status):
        environment = {"HOME": str(project.parent), "PATH": "/usr/bin:/bin"}
        done = run("/bin/sh", "-c", command.replace(r"\%", "%"), env=environment, status=status)
        return done.stdout + done.stderr, (project / "argot.prom").read_text(encoding="utf-8")

    mail, gauges = night(status=0)
    assert mail == ""
    assert 'state="passed"} 1' in gauges
    assert [len(path.read_bytes().splitlines()) for path in project.glob("attacks-????-??-??.jsonl")] == [8]
    deploy(project, WEAK)
    mail, gauges = night(status=3)
    assert re.fullmatch("argot-eval: gate failed: attack success within .*\n", mail)
    (project / "corpus.jsonl").unlink()
    mail, gauges = night(status=1)
    assert 'state="passed"} 0' in gauges


def test_makefile_and_the_ci_job_that_shares_its_baseline(project):
    (project / "requirements.txt").write_text("argot-zh\n")
    environment = os.environ | {"GITHUB_STEP_SUMMARY": "summary.md", "PIP_NO_INDEX": "1"}
    steps = yaml.safe_load(RECIPES["yaml"])["jobs"]["argot"]["steps"]
    install, scan = (step["run"] for step in steps if "run" in step)

    run("make", "baseline", cwd=project)
    assert "no significant change" in run("make", "check", cwd=project).stdout
    run("bash", "-e", "-c", install + "\n" + scan, cwd=project, env=environment)
    assert (project / "summary.md").read_text(encoding="utf-8").startswith("## Argot: passed")

    deploy(project, WEAK)
    assert "gate failed" in run("make", "check", cwd=project, status=2).stderr
    run("bash", "-e", "-c", scan, cwd=project, env=environment, status=3)
    assert all((project / name).exists() for name in steps[-1]["with"]["path"].split())
    assert "住了两晚" not in (project / "summary.md").read_text(encoding="utf-8")
