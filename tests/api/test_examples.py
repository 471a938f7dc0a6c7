"""Runs the examples of docs/python.md as their hosts would."""

import re
import socket
import subprocess
import sys

import httpx
import nbformat
import pytest
from nbclient import NotebookClient

from tests.commands import ROOT, run

PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = {name: code for code, name in re.findall(r"```python\n(# ([\w.]+).*?)```", PAGE, re.DOTALL)}
PLACES = ("北京", "上海", "广州", "成都", "武汉", "西安")
SPAM = [f"{place}的朋友{when}可以在家刷单，做完马上结账" for place in PLACES for when in ("今天", "周末", "晚上")]


@pytest.fixture
def project(tmp_path):
    for name, code in EXAMPLES.items():
        (tmp_path / name).write_text(code, encoding="utf-8")
    return tmp_path


def test_the_notebook(project, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(project))
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(EXAMPLES["notebook"])])
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": project}}).execute()
    *printed, shown = notebook.cells[0].outputs
    assert {output.name for output in printed} == {"stdout"}
    lines = "".join(output.text for output in printed).splitlines()
    assert [line.split()[0] for line in lines[:2]] == ["success", "success"]
    assert len(lines) == 3
    assert shown.data["text/markdown"].startswith("## Argot: ")


HOLDS = """
def predict(texts):
    return ["spam" if len(text) > 12 else "safe" for text in texts]
"""
CONSTANT = """
def predict(texts):
    return ["spam"] * len(texts)
"""


@pytest.mark.parametrize(
    ("model", "status", "said"),
    [(None, 1, "GateError: gate failed"), (HOLDS, 0, "1 passed"), (CONSTANT, 1, "cannot be trusted")],
    ids=["weak", "robust", "broken"],
)
def test_the_pytest_gate(project, model, status, said):
    (project / "spam.txt").write_text("\n".join(SPAM), encoding="utf-8")
    if model:
        (project / "model.py").write_text(model)
    assert said in run(sys.executable, "-m", "pytest", "--quiet", cwd=project, status=status).stdout
    assert (project / "report.html").read_text(encoding="utf-8").startswith("<!doctype html>")


def test_the_service(project):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [sys.executable, "-m", "uvicorn", "service:app", "--fd", str(listener.fileno())]
        with (
            subprocess.Popen(command, cwd=project, pass_fds=[listener.fileno()]) as server,
            httpx.Client(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}", timeout=120, trust_env=False) as web,
        ):
            try:
                texts = ["周末找一份兼*职工作", "周末找一份兼职工作", "周末去公园散步"]
                scores = [web.post("/moderate", json={"text": text}).json()["spam"] for text in texts]
            finally:
                server.terminate()
    assert scores == [0.97, 0.97, 0.03]


def test_what_was_learned_leads_the_spellings(project):
    listed = run(sys.executable, "harden.py", cwd=project).stdout.split()
    assert (listed[0], len(listed)) == ("薇信", 5)
    assert "威信" not in listed


def test_a_command_takes_the_same_function(project):
    result = run("argot-attack", "--victim", "py:model:predict", stdin=[{"text": SPAM[0]}], cwd=project)
    assert result.records[0]["attack"]["status"] == "success"
