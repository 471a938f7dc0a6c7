import os
import pty
import re
import subprocess
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from prometheus_client.parser import text_string_to_metric_families

from argot_cli.report.metrics.examples import TextPiece, shorten
from argot_cli.report.wording import percent
from tests.commands import run
from tests.report.records import as_run, errored, flipped, held, hostile_run, save, skipped

RECORDS = as_run([flipped(label="差评", to="ok"), held(label="ok"), skipped(label="很差的评价")])
FAILING = ("--max-success-rate", "0.1")


def hostile(*options):
    return run("argot-eval", "--by", "shop", *options, stdin=hostile_run(), status=1)


def test_the_summary_aligns_chinese_and_marks_edits():
    summary = run("argot-eval", stdin=RECORDS).stdout
    rows = summary.partition("By class\n")[2].partition("\n\n")[0].splitlines()
    widths = {sum(1 + (unicodedata.east_asian_width(character) == "W") for character in row) for row in rows}
    assert (len(rows), len(widths)) == (4, 1)
    assert "房间很小而且服务太[差→查]" in summary
    assert re.search("Attack success +50.0% +1 of 2 attacked", summary)
    assert "\x1b" not in summary


@pytest.mark.parametrize(("setting", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(tmp_path, setting, coloured):
    screen, terminal = pty.openpty()
    environment = {"PATH": os.environ["PATH"], "LC_ALL": "C", **setting}
    command = ["argot-eval", save(tmp_path / "attacks.jsonl", as_run([held()]))]
    with subprocess.Popen(command, stdout=terminal, env=environment):
        shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"0 of 1 texts fooled" in shown
    assert (b"\x1b[1m" in shown) == coloured


def test_users_text_cannot_steer_the_terminal():
    done = hostile("--examples", "6")
    assert "‹U+001B›" in done.stdout
    assert all(line.isprintable() for line in (done.stdout + done.stderr).split("\n"))


def test_markdown_renders_and_users_text_stays_text():
    tokens = MarkdownIt("commonmark").enable("table").parse(hostile("--markdown", "-", "--examples", "6").stdout)
    assert [token.content.split(">")[0] for token in tokens if token.type == "html_block"] == ["<details", "</details"]
    assert sum(token.type == "table_open" for token in tokens) >= 8
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "code_inline", "strong_open", "strong_close"}
    assert sum(child.type == "strong_open" for child in inline) == 1
    assert not [child.content for child in inline if child.type == "text" and re.search("@|#1|www|://", child.content)]
    assert any("<img src=x onerror=alert(1)>" in child.content for child in inline)


@pytest.mark.parametrize(
    ("records", "options", "status", "faults"),
    [
        (RECORDS, ("--max-success-rate", "1"), 0, []),
        (RECORDS, FAILING, 3, [("max_success_rate", "failure")]),
        (as_run([held(), errored(reason="\x00]]>")]), FAILING, 1, [("errors", "error"), ("coverage", "error")]),
        (RECORDS, (), 0, [("gates", "skipped")]),
    ],
)
def test_junit_agrees_with_the_exit_status(records, options, status, faults):
    suite = ElementTree.fromstring(run("argot-eval", "--junit", "-", *options, stdin=records, status=status).stdout)[0]
    cases = suite.findall("testcase")
    assert [(case.get("name"), case[0].tag) for case in cases if case[0].tag != "system-out"] == faults
    counts = [int(suite.get(name)) for name in ("tests", "failures", "errors")]
    assert counts == [len(cases), len(faults) * (status == 3), len(faults) * (status == 1)]


def _samples(text):
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def test_prometheus_is_written_even_when_the_gate_fails(tmp_path):
    run("argot-eval", "--prometheus", tmp_path / "nightly.prom", *FAILING, stdin=RECORDS, status=3)
    samples = _samples((tmp_path / "nightly.prom").read_text(encoding="utf-8"))
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert len(values) == len(samples)
    assert values["argot_success_ratio", "nightly"] == 0.5
    assert (values["argot_verdict", "nightly", "failed"], values["argot_verdict", "nightly", "passed"]) == (1, 0)
    assert values["argot_class_success_ratio", "nightly", "差评"] == 1


def test_prometheus_shows_no_success_rate_for_an_empty_run_and_escapes_labels():
    names = {sample.name for sample in _samples(run("argot-eval", "--prometheus", "-", status=1).stdout)}
    assert "argot_verdict" in names
    assert "argot_success_ratio" not in names
    classes = [sample.labels.get("class", "") for sample in _samples(hostile("--prometheus", "-").stdout)]
    assert any(name.startswith('"} 1\\ ') for name in classes)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--html", "a.jsonl", "b.json"), "named like a file of records"),
        (("--html", "b.json", "b.json"), "named twice"),
        (("--html", "b.json"), "no earlier output of --html"),
        (("--html", "page", "--junit", "page"), "named twice"),
        (("--html", "missing/page.html"), "no folder missing"),
        (("--json", "--markdown", "-"), "standard output"),
    ],
)
def test_a_slip_overwrites_nothing(tmp_path, options, cause):
    before = [save(tmp_path / name, RECORDS).read_bytes() for name in ("a.jsonl", "b.json")]
    assert cause in run("argot-eval", *options, cwd=tmp_path, status=2).stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == before


def test_a_report_replaces_an_earlier_one_of_any_name(tmp_path):
    options = [word for view in ("html", "markdown", "junit", "prometheus") for word in (f"--{view}", view)]
    run("argot-eval", *options, stdin=RECORDS, cwd=tmp_path)
    before = {path.read_bytes() for path in tmp_path.iterdir()}
    run("argot-eval", *options, cwd=tmp_path, status=1)
    assert len({path.read_bytes() for path in tmp_path.iterdir()} - before) == 4


def test_only_none_and_all_read_as_round_figures():
    assert [percent(share) for share in (0, 0.0001, 0.9999, 1)] == ["0.0%", "<0.1%", ">99.9%", "100.0%"]


@given(st.lists(st.integers(0, 3000), min_size=2, max_size=200), st.sampled_from([44, 480]))
def test_an_excerpt_is_short_and_shows_that_it_is_one(gaps, longest):
    pieces = [piece for gap in gaps for piece in (TextPiece("好" * gap), TextPiece("差", "查", "pinyin"))][:-1]
    excerpt = shorten(pieces, longest)
    text = "".join(piece.original for piece in excerpt)
    assert len(text) <= 3 * longest
    assert excerpt[1].kind == "pinyin"
    assert ("…" in text) == (excerpt != pieces)
