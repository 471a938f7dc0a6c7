import json
from pathlib import Path

import pytest

from tests.commands import run
from tests.report.records import TEXT, TWO_EDITS, as_run, errored, flipped, held, marked, result_of, skipped, untested

FIRST_FORMAT = Path(__file__).with_name("baseline-format-1.json")
COMPARE = ("argot-eval", "--baseline")


def scan(flips=40, misses=0, queries=20, edits=TWO_EDITS, size=100, **settings):
    records = [flipped(edits=edits, queries=queries)] * flips + [skipped()] * misses
    return as_run(records + [held()] * (size - len(records)), **settings)


def distinct(records):
    """Copies of one text count once where texts are paired."""

    def with_first(record, character):
        texts = {key: character + text[1:] for key, text in record["attack"].items() if key == "text"}
        return marked(record, **texts) | {"text": character + record["text"][1:]}

    return [with_first(record, chr(0x4E00 + number)) for number, record in enumerate(records)]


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


def test_a_setting_that_the_baseline_lacks_is_not_compared_and_one_that_it_has_is(baseline):
    assert "because the baseline lacks it: scores" in run(*COMPARE, FIRST_FORMAT, stdin=scan(scores=True)).stdout
    done = run(*COMPARE, baseline(scan(scores=True)), stdin=scan(scores=False), status=2)
    assert "scores was true and is false" in done.stderr


def first_format(tmp_path, **changes):
    path = tmp_path / "first.json"
    path.write_text(json.dumps(json.loads(FIRST_FORMAT.read_bytes()) | changes), encoding="utf-8")
    return path


def test_the_first_format_counted_untested_texts_as_held_and_is_corrected(tmp_path):
    def with_untested(count):
        reason = {"status": "failure", "reason": "nothing in the text can be disguised", "records": count}
        return first_format(tmp_path, reasons=[reason])

    records = as_run([flipped(edits=TWO_EDITS, queries=20)] * 40 + [held()] * 40 + [untested()] * 20)
    success = result_of(records, "--baseline", with_untested(20))["comparisons"][0]
    assert success["before"]["rate"] == success["after"]["rate"] == 0.5
    assert "missed over a fifth" in run(*COMPARE, with_untested(21), stdin=records, status=2).stderr


def test_single_edits_never_give_a_wrong_verdict_against_the_first_format(tmp_path):
    """The baseline's 40 flips each changed a fifth of the text. It does not say how many were single edits."""
    splits = scan(edits=[(9, 10, "羊工", "split")])
    assert regressions(splits, status=0) == set()
    path = first_format(
        tmp_path, budget={"perturbation": 0.1, "queries": None}, success_within_budget={"count": 0, "of": 100}
    )
    gate = (*COMPARE, path, "--within-perturbation", "0.1")
    run(*gate, stdin=scan())
    assert "make it again from its records" in run(*gate, stdin=splits, status=2).stderr
    assert "a significant regression" in run(*gate, stdin=scan(edits=TWO_EDITS[1:]), status=3).stderr


def test_short_texts_that_one_edit_now_flips_are_a_regression(baseline):
    budget = ("--within-perturbation", "0.1")
    splits = scan(edits=[(9, 10, "羊工", "split")])
    line = run(*COMPARE, baseline(distinct(scan()), *budget), *budget, stdin=distinct(splits), status=3).stderr
    assert "success within 10% perturbation: 0.0% in the baseline, 40.0% now" in line
    assert "success within one edit" in line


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
        return distinct(as_run([held(label=None)] * flagged + [skipped(label=None)] * (100 - flagged)))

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
        (as_run([held(), untested()]), "missed over a fifth"),
        (as_run([held(), marked(errored(), broken_victim=True)]), "a broken victim"),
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
        ({"format": 3}, "upgrade Argot"),
        ({"attacked": 3}, "not a possible count"),
        ({"flips_by_cost": {"queries": 7, "perturbation_permille": []}}, "not a result"),
    ],
)
def test_other_files_are_refused(tmp_path, change, cause):
    content = change if isinstance(change, str) else json.dumps(json.loads(FIRST_FORMAT.read_bytes()) | change)
    (tmp_path / "other.json").write_text(content, encoding="utf-8")
    assert cause in run("argot-eval", "--baseline", tmp_path / "other.json", stdin=scan(), status=2).stderr
