"""`Restorer` as a Python program uses it."""

import dataclasses
import doctest
import inspect
import itertools
import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from argot_cli.cli.restore import main
from argot_cli.errors import UsageError
from argot_cli.restore.restorer import Restorer
from tests.commands import ROOT, run
from tests.restore.test_command import DISGUISED, RESTORED
from tests.restore.test_restorer import CLEAN
from tools.restore.examples import random_variants

ADVERT = DISGUISED + "，加我V♥"
SEVERAL_BLAS_THREADS = os.environ | {"OPENBLAS_NUM_THREADS": "4", "OMP_NUM_THREADS": "4"}


@pytest.fixture(scope="module")
def variants():
    return [example.text for seed in range(3) for example in random_variants(CLEAN, "all", 0.1, seed)]


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("brands").write_text("服雾\n", encoding="utf-8")
    Path("table.csv").write_text("微信,V♥\n", encoding="utf-8")
    Path("gbk.txt").write_text("微信,薇信\n", encoding="gbk")


def test_the_manuals_example_runs():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "restore.md"), module_relative=False, encoding="utf-8")
    assert failed == 0 < attempted


def test_the_arguments_are_the_commands_options():
    options = main.make_context("argot-restore", []).params
    arguments = {name: parameter.default for name, parameter in inspect.signature(Restorer).parameters.items()}
    assert arguments == {name: options[name] for name in ("certainty", "protect", "table", "terms", "learned")}


def test_a_result_is_the_commands_record(variants, files):
    texts = [*variants, ADVERT]
    options = ["--certainty", 0.3, "--protect", "brands", "--table", "table.csv"]
    written = run("argot-restore", *options, stdin=[{"text": text} for text in texts]).records
    restorer = Restorer(certainty=0.3, protect="brands", table="table.csv")
    assert [restorer.restore(text).to_record() for text in texts] == written


def test_a_result_is_a_frozen_value():
    result = Restorer().restore(DISGUISED)
    assert (result.text, result.original, [edit.to for edit in result.edits]) == (RESTORED, DISGUISED, ["务"])
    assert {result} == {pickle.loads(pickle.dumps(result))}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.text = ""


@pytest.mark.parametrize("form", [str, Path, lambda name: [name], lambda name: iter([Path(name)])])
def test_a_file_is_given_alone_or_in_a_list(files, form):
    assert Restorer(protect=form("brands"), table=form("table.csv")).restore(ADVERT).text == DISGUISED + "，加我微信"


@pytest.mark.parametrize("protect", ["服雾", "其他,服雾", ["其他", "服雾"], "服.(?=态)"])
def test_a_string_to_protect_is_read_as_the_option_is(protect):
    assert Restorer(protect=protect).restore(DISGUISED + "，我很矢望").text == DISGUISED + "，我很失望"


@pytest.mark.parametrize(
    ("argument", "value", "fault"),
    [
        *(("certainty", value, "above 0 and below 1") for value in (0, 1, float("nan"), "0.5", None, True)),
        ("protect", "missing.txt", "no file missing.txt"),
        ("protect", Path("missing"), "no file missing"),
        ("protect", "(", "regular expression"),
        ("protect", "gbk.txt", "UTF-8"),
        ("protect", None, "not NoneType"),
        ("protect", b"brands", "not bytes"),
        ("table", "missing.csv", "no file missing.csv"),
        ("table", ".", "no file"),
        ("table", "brands", "brands:1: "),
        ("table", [("微信", "vx")], "not tuple"),
    ],
)
def test_an_error_names_the_argument(files, argument, value, fault):
    with pytest.raises(UsageError, match=f"^{argument}: .*{fault}") as caught:
        Restorer(**{argument: value})
    assert "--" not in str(caught.value)


@pytest.mark.parametrize("text", ["", "\ud83d", "很好\ud83d", "\0"])
def test_any_string_is_a_text(text):
    assert Restorer().restore(text).text == text
    assert Restorer().restore(DISGUISED + "。" + text).text == RESTORED + "。" + text


@pytest.mark.parametrize("value", [None, 1.5, DISGUISED.encode(), [DISGUISED]])
def test_nothing_else_is_a_text(value):
    with pytest.raises(TypeError, match=f"text must be a str, not {type(value).__name__}"):
        Restorer().restore(value)
    results = Restorer().restore_many([DISGUISED, value])
    assert next(results).text == RESTORED
    with pytest.raises(TypeError, match=r"texts\[1\] must be a str"):
        next(results)


@pytest.mark.parametrize("value", [DISGUISED, None])
def test_many_texts_are_an_iterable_and_not_one_string(value):
    with pytest.raises(TypeError, match="texts must be an iterable of str"):
        Restorer().restore_many(value)


def test_many_texts_stream():
    assert list(Restorer().restore_many([])) == []
    assert next(Restorer().restore_many(itertools.repeat(""))).text == ""
    endless = Restorer().restore_many(itertools.cycle([DISGUISED, "很好"]))
    assert [result.text for result in itertools.islice(endless, 3000)] == [RESTORED, "很好"] * 1500


def test_a_pickle_is_small_and_needs_none_of_the_users_files(files):
    restorer = Restorer(protect=["brands", "矢."], table="table.csv")
    stored = pickle.dumps(restorer)
    Path("brands").unlink()
    Path("table.csv").unlink()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).restore(sys.argv[1]).text)"
    result = run(sys.executable, "-c", script, ADVERT + "，我很矢望", stdin=stored, cwd=ROOT)
    assert result.stdout == DISGUISED + "，加我微信，我很矢望\n"
    assert len(stored) < 5000


def test_threads_can_share_a_restorer(variants):
    restorer, interval = Restorer(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            shared = list(pool.map(restorer.restore, variants))
    finally:
        sys.setswitchinterval(interval)
    assert shared == list(restorer.restore_many(variants))


@pytest.mark.parametrize("check", ["forks_while_threads_restore", "uses_one_thread", "changes_nothing"])
def test_in_a_process_of_its_own(variants, check):
    if check == "uses_one_thread" and not Path("/proc/self/task").exists():
        pytest.skip("it counts threads in /proc")
    command = [sys.executable, "-m", "tests.restore.processes", check]
    result = run(*command, stdin=pickle.dumps(variants), cwd=ROOT, env=SEVERAL_BLAS_THREADS)
    assert result.stdout + result.stderr == ""
