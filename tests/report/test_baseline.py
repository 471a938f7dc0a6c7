import json
from pathlib import Path

import pytest

from tests.commands import run
from tests.report.records import TEXT, as_run, errored, flipped, held, result_of, skipped

FIRST_FORMAT = Path(__file__).with_name("baseline-format-1.json")
TWO_EDITS = ((2, 3, "狠", "glyph"), (9, 10, "查", "pinyin"))


def scan(flips=40, misses=0, queries=20, edits=TWO_EDITS, size=100, **settings):
    records = [flipped(edits=edits, queries=queries)] * flips + [skipped()] * misses
    return as_run(records + [held()] * (size - len(records)), **settings)


@pytest.fixture
def baseline(tmp_path):
    def save(records, *options):
        path = tmp_path / "baseline.json"
        path.write_text(run("argot-eval", "--json", *options, stdin=records, status=None).stdout, encoding="utf-8")
        return path

    return save


def regressions(records, *options, status=3):
    result = result_of(records, "--baseline", FIRST_FORMAT, *options, status=status)
    return {comparison["name"] for comparison in result["comparisons"] if comparison["regressed"]}


def test_todays_result_is_a_baseline(baseline):
    result = result_of(scan(), "--baseline", baseline(scan()))
    assert (result["verdict"], len(result["comparisons"])) == ("passed", 4)


def test_a_baseline_of_the_first_format_still_opens():
    """The file was written from scan() by the first release. Never regenerate it."""
    assert regressions(scan(), status=0) == set()


def test_each_measure_can_fail_it():
    assert "success" in regressions(scan(flips=65))
    assert regressions(scan(queries=5)) == {"median_queries"}
    assert regressions(scan(edits=TWO_EDITS[1:])) == {"median_perturbation"}
    assert regressions(scan(flips=34, misses=15)) == {"clean_accuracy"}


def test_chance_improvement_and_another_seed_do_not():
    assert regressions(scan(flips=46, misses=2, seed=7), status=0) == set()
    assert regressions(scan(flips=5, queries=150), status=0) == set()


def test_significance_and_tolerance():
    assert regressions(scan(flips=65), "--significance", "0.0001", status=0) == set()
    assert regressions(scan(flips=65), "--tolerance", "0.25", status=0) == set()


def test_without_labels_a_model_that_flags_less_fails(baseline):
    def unlabelled(flagged):
        return as_run([held(label=None)] * flagged + [skipped(label=None)] * (100 - flagged))

    line = run("argot-eval", "--baseline", baseline(unlabelled(60)), stdin=unlabelled(20), status=3).stderr
    assert "the share of records attacked: 60.0% in the baseline, 20.0% now" in line


def test_unlike_settings_are_refused_by_name():
    records = scan(flips=90, max_queries=500, profile="ab12")
    line = run("argot-eval", "--baseline", FIRST_FORMAT, "--within-queries", "50", stdin=records, status=2).stderr
    assert "max_queries was 200 and is 500, profile was none and is ab12, --within-queries was none and is 50" in line
    assert "success" in regressions(records, "--allow-different", "max_queries", "--allow-different", "profile")


def test_another_corpus_is_refused():
    records = [*scan()[:-1], scan()[-1] | {"text": TEXT + "了"}]
    assert "corpus was" in run("argot-eval", "--baseline", FIRST_FORMAT, stdin=records, status=2).stderr


def test_the_order_of_kinds_is_no_difference():
    assert regressions(scan(kinds=["glyph", "pinyin"]), status=0) == set()


def test_a_dead_run_is_reported_as_dead_and_not_as_another_corpus():
    assert "died part-way" in run("argot-eval", "--baseline", FIRST_FORMAT, stdin=scan()[:50], status=1).stderr


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        (scan()[:50], "did not finish"),
        (as_run([skipped()]), "attacked nothing"),
        (as_run([held(), errored()]), "errors"),
    ],
)
def test_a_baseline_that_cannot_be_trusted_is_refused(baseline, records, cause):
    assert cause in run("argot-eval", "--baseline", baseline(records), stdin=scan(), status=2).stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("", "not a result of `argot-eval --json`"),
        ("[]", "not a result"),
        ('{"text": "好"}', "it lacks 'format'"),
        ({"format": 2}, "upgrade Argot"),
        ({"attacked": 3}, "not a possible count"),
        ({"flips_by_cost": {"queries": 7, "perturbation_permille": []}}, "not a result"),
    ],
)
def test_other_files_are_refused(tmp_path, change, cause):
    content = change if isinstance(change, str) else json.dumps(json.loads(FIRST_FORMAT.read_bytes()) | change)
    (tmp_path / "other.json").write_text(content, encoding="utf-8")
    assert cause in run("argot-eval", "--baseline", tmp_path / "other.json", stdin=scan(), status=2).stderr
