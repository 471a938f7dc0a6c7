"""The questions that a report settles: better, worse, at what cost to honest users, and through which disguises."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from prometheus_client.parser import text_string_to_metric_families

from argot_cli import evaluate
from argot_cli.errors import UsageError
from tests.commands import run
from tests.report.records import TEXT, as_run, flipped, held, marked, result_of, save, skipped
from tests.report.scans import NEW, OLD, scan


def by_name(comparisons):
    return {item["name"]: item for item in comparisons}


@pytest.fixture
def gate(tmp_path):
    def against(before, after, **options):
        (tmp_path / "baseline.json").write_text(json.dumps(evaluate(before).to_dict()), encoding="utf-8")
        return evaluate(after, baseline=tmp_path / "baseline.json", **options)

    return against


def every_view(tmp_path, records, *options):
    paths = {view: tmp_path / f"report.{view}" for view in ("markdown", "junit", "prometheus", "html")}
    files = [word for view, path in paths.items() for word in (f"--{view}", path)]
    views = {"terminal": run("argot-eval", *files, *options, stdin=records).stdout}
    views |= {view: path.read_text(encoding="utf-8") for view, path in paths.items()}
    views["junit"] = "".join(ElementTree.fromstring(views["junit"]).itertext())
    samples = [item for family in text_string_to_metric_families(views.pop("prometheus")) for item in family.samples]
    gauges = {(item.name, *sorted(set(item.labels.values()) - {"report"})): item.value for item in samples}
    assert len(gauges) == len(samples)
    return views, gauges


def test_a_better_model_is_called_better_in_every_view(tmp_path):
    views, gauges = every_view(tmp_path, NEW, "--compare", save(tmp_path / "old.jsonl", OLD))
    for name, text in views.items():
        assert "The new model is better: recall under attack rose from 18.0% to 88.0%." in text, name
        assert "False positives were not measured" in text, name
        assert "36 got fixed and 1 broke" in text, name
        assert (f"{TEXT[:-1]}[差→查]40" in text) == (name != "junit"), name
    assert gauges["argot_compare_difference_ratio", "success"] == pytest.approx(-35 / 49)
    assert (gauges["argot_compare_finding", "better"], gauges["argot_compare_texts", "broke"]) == (1, 1)


def test_the_api_compares_as_the_command_does_and_lists_every_changed_text(tmp_path):
    expected = result_of(NEW, "--compare", save(tmp_path / "old.jsonl", OLD))
    result = evaluate(NEW, compare=OLD)
    assert result.to_dict() == expected == evaluate(NEW[::-1], compare=tmp_path / "old.jsonl").to_dict()
    assert (result.compared.finding, len(result.compared.texts.fixed)) == ("better", 36)
    (broke,) = expected["compared"]["broke_texts"]
    assert (broke["text"], broke["disguise"], broke["after"]) == (f"{TEXT}40", f"{TEXT[:-1]}查40", "flipped")
    assert TEXT not in json.dumps(evaluate(NEW, compare=OLD, examples=0).to_dict(), ensure_ascii=False)


def test_worse_mixed_and_unchanged():
    assert evaluate(OLD, compare=NEW).compared.finding == "worse"
    assert evaluate(scan("fhhh"), compare=scan("ffhh")).compared.finding == "unchanged"
    assert evaluate(scan("h" * 20 + "p" * 20), compare=scan("f" * 20 + "s" * 20)).compared.finding == "mixed"


def test_a_model_cannot_look_hardier_by_missing_the_texts_that_are_easy_to_flip():
    compared = evaluate(scan("m" * 20 + "h" * 20), compare=scan("f" * 20 + "h" * 20)).compared
    success = next(item for item in compared.differences if item.name == "success")
    assert (compared.finding, success.difference, success.before.of) == ("worse", 0, 20)


def test_a_text_that_went_untested_or_failed_was_not_fixed():
    compared = evaluate(scan("ue" + "h" * 18), compare=scan("ff" + "h" * 18), max_error_rate=1).compared
    assert compared.texts.counts == []
    assert {item.difference for item in compared.differences} == {0}


def test_runs_under_other_limits_or_on_other_texts_are_not_compared():
    for other, difference in (
        (scan("fh", max_queries=50), "was 50 and is 200"),
        (scan("fh", per_kind=True), "was true and is false"),
        (scan("fhh"), "corpus was"),
    ):
        result = evaluate(scan("fh"), compare=other)
        assert (result.verdict, result.compared) == ("refused", None)
        assert difference in result.problems[0]
    compared = evaluate(scan("h" * 30), compare=scan("f" * 20), allow_different="corpus").compared
    assert (compared.finding, compared.paired, compared.texts.count(fixed=True)) == ("better", False, 20)


def test_a_dead_run_is_compared_on_neither_side():
    assert evaluate(NEW[:-1], compare=OLD).verdict == "unreliable"
    with pytest.raises(UsageError, match="did not finish"):
        evaluate(NEW, compare=OLD[:-1])
    with pytest.raises(UsageError, match="several victims"):
        evaluate(NEW, compare=OLD + NEW)


def test_victims_are_never_pooled(tmp_path):
    result = evaluate(OLD + NEW, by="attack.victim")
    assert result.to_dict() == evaluate((OLD + NEW)[::-1], by="attack.victim").to_dict()
    assert [(run.key.victim, run.measures.successes) for run in result.runs] == [("new", 5), ("old", 40)]
    assert (result.records, list(result.to_dict()["by_field"]["attack.victim"])) == (50, ["new", "old"])
    assert "not pooled" in result.warnings[0]
    assert evaluate(OLD + NEW, max_success_rate=1).verdict == "refused"
    assert evaluate(scan("e", "a") + OLD).verdict == "unreliable"
    assert evaluate(OLD + NEW, allow_different="victim").records == 100
    for name, text in every_view(tmp_path, OLD + NEW)[0].items():
        assert all(part in text for part in ("each has its own figures", "81.6% of 49", "10.2% of 49")), name


def test_losing_20_texts_and_gaining_7_fails_the_gate(gate):
    before, after = scan("h" * 20 + "f" * 7 + "fh" * 150), scan("f" * 20 + "h" * 7 + "fh" * 150)
    result = gate(before, after[::-1])
    success = by_name(result.to_dict()["comparisons"])["success"]
    assert (result.verdict, success["texts_worse"], success["texts_better"]) == ("failed", 20, 7)
    assert "a significant improvement" in json.dumps(gate(after, before).to_dict()["checks"])


def test_the_baseline_stores_no_text_and_one_of_the_last_release_still_works(tmp_path):
    stored = evaluate(scan("fhm")).to_dict()
    assert sorted(stored["texts"]["success"]) == ["-", "0", "1"]
    assert json.dumps(stored["texts"], ensure_ascii=False).isascii()
    old = Path(__file__).with_name("baseline-format-2.json")
    assert evaluate(scan("f" * 10 + "h" * 30), baseline=old).passed
    result = evaluate(scan("f" * 30 + "h" * 10), baseline=old)
    assert result.verdict == "failed"
    assert "the texts are not paired" in json.dumps(result.to_dict()["checks"])
    assert evaluate(scan("f" * 10 + "h" * 30, per_kind=True), baseline=old).verdict == "refused"


def test_copies_of_one_text_are_one_piece_of_evidence(gate):
    others = [held(f"{TEXT}{number}") for number in range(30)]
    result = gate(as_run([held()] * 20 + others), as_run([flipped()] * 20 + others))
    assert (result.verdict, by_name(result.to_dict()["comparisons"])["success"]["texts_worse"]) == ("passed", 1)


def test_nights_give_a_trend_and_the_gates_judge_the_latest(tmp_path):
    first, second = scan("fhhh", date="2027-01-01"), scan("ffeh", date="2027-01-02", max_queries=50)
    nights = scan("fffh", date="2027-01-03") + first + second
    result = evaluate(nights, trend=True, max_success_rate=0.7)
    assert (result.verdict, [run.measures.successes for run in result.runs]) == ("failed", [1, 2, 3])
    views, gauges = every_view(tmp_path, nights, "--trend")
    for name, text in views.items():
        assert all(part in text for part in ("2027-01-01", "25.0% of 4", "not comparable: other")), name
    assert gauges["argot_run_ratio", "", "1", "2027-01-01", "demo", "success"] == 0.25
    assert "intervals are too narrow" in evaluate(nights[:8]).warnings[0]


def test_shards_that_ran_past_midnight_are_one_run():
    result = evaluate(scan("ff", date="2027-01-01") + scan("hhh", date="2027-01-02"), max_success_rate=0.4)
    assert (result.verdict, result.records, result.warnings) == ("passed", 5, ())


MODERATED = scan("f" * 5 + "h" * 3 + "mu" + "s" * 18 + "pp")


def test_moderation_leads_with_recall_and_false_positives(tmp_path):
    views, gauges = every_view(tmp_path, MODERATED)
    for name, text in views.items():
        assert "flags 90.0% of harmful texts as posted and 33.3% under attack. It wrongly flags 10.0%" in text, name
        assert "Accuracy under attack" not in text, name
    assert gauges[("argot_recall_under_attack_ratio",)] == 3 / 9
    assert gauges[("argot_false_positive_ratio",)] == 0.1
    assert evaluate(MODERATED, within_queries=4).recall_under_attack.count == 8


@pytest.mark.parametrize(
    ("name", "met", "missed"),
    [("min_recall", 0.9, 0.91), ("min_recall_under_attack", 0.33, 0.34), ("max_false_positive_rate", 0.1, 0.09)],
)
def test_each_has_a_gate_that_fails_where_it_has_nothing_to_judge(name, met, missed):
    assert evaluate(MODERATED, **{name: met}).verdict == "passed"
    assert evaluate(MODERATED, **{name: missed}).verdict == "failed"
    assert "harmless label" in evaluate(as_run([held()]), **{name: met}).problems[0]
    assert "the victim saw none" in evaluate(scan("fh"), max_false_positive_rate=1).problems[0]


def test_a_threshold_that_doubles_rare_false_positives_fails_although_it_looks_hardier(gate):
    before, after = scan("f" * 20 + "p" * 8 + "s" * 992), scan("h" * 20 + "p" * 16 + "s" * 984)
    result = gate(before, after)
    assert "worse than the baseline: false-positive rate rose from 0.8% to 1.6%." in result._repr_markdown_()
    (problem,) = result.problems
    assert problem.startswith("false-positive rate: 0.8% in the baseline, 1.6% now, a significant regression")


def test_the_harmless_label_can_be_named_or_denied():
    records = as_run([flipped(label="1", to="0"), skipped(label="0", verdict="1")])
    assert evaluate(records).recall.of == evaluate(MODERATED, harmless_label="none").recall.of == 0
    assert result_of(records, "--harmless-label", "0")["false_positive_rate"]["rate"] == 1
    assert evaluate(as_run(records, harmless_label=["0"])).recall_under_attack.rate == 0


def test_a_flip_to_another_harmful_label_is_still_flagged_and_an_unattacked_text_has_not_held():
    records = [
        flipped(label="spam", to="abuse"),
        flipped(label="spam", to="safe"),
        skipped(label="spam", verdict="abuse"),
    ]
    result = evaluate(as_run(records))
    assert (result.recall.count, result.recall_under_attack.count, result.recall_under_attack.of) == (3, 1, 2)


def test_review_is_told_from_pass(tmp_path):
    blocked = marked(flipped(label="flagged", to="unflagged"), original={"label": "flagged", "verdict": "block"})
    records = as_run([marked(blocked, verdict=verdict) for verdict in ("review", "review", "review", "pass")])
    views, gauges = every_view(tmp_path, records)
    for name, text in views.items():
        assert all(part in text for part in ("block → review", "75.0%", "block → pass")), name
    assert gauges["argot_verdict_flips", "block", "pass"] == 1


def test_kinds_are_ranked_by_their_evidence_with_advice_for_the_worst(tmp_path):
    kinds = {"emoji": "ffuu", "latin": "f" * 18 + "hh", "split": "h" * 20 + "mm"}
    records = [marked(record, kind=kind) for kind, letters in kinds.items() for record in scan(letters)]
    records = as_run([*records, marked(flipped(label="safe", to="spam"), kind="split")], per_kind=True)
    assert [(name, kind.successes) for name, kind in evaluate(records).by_kind.items()] == [
        ("latin", 18),
        ("emoji", 2),
        ("split", 0),
    ]
    views, gauges = every_view(tmp_path, records)
    for name, text in views.items():
        assert all(part in text for part in ("most is latin", "69.9 to 97.2%", "overlaps that of emoji.")), name
    assert gauges["argot_kind_success_low_ratio", "latin"] == pytest.approx(0.699, abs=1e-3)
