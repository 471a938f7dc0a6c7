"""Broken victims are caught, and working or noisy ones are not. These scans run in this process."""

import pytest

from tests.runner.support import corpus, scan
from tests.runner.victim import KEYWORDS, Classifier

with_and_without_scores = pytest.mark.parametrize("scores", [True, False], ids=["scores", "labels"])
both_models = pytest.mark.parametrize("model", ["filter", "graded"])

FAULTS = {
    "constant, open": {"fault": "open"},
    "constant, closed": {"fault": "closed"},
    "fails open": {"fault": "open", "start": 80},
    "fails closed": {"fault": "closed", "start": 80},
    "random": {"fault": "random"},
    "extra flags": {"fault": "extra flags"},
    "lost flags": {"fault": "lost flags"},
    "unsorted": {"fault": "unsorted"},
    "shifted": {"fault": "shifted"},
    "swapped": {"fault": "swapped", "start": 80},
    "open at first": {"fault": "open", "stop": 20},
    "closed for a while": {"fault": "closed", "start": 30, "stop": 300},
}


@with_and_without_scores
@pytest.mark.parametrize(("model", "labels"), [("filter", False), ("graded", True)])
@pytest.mark.parametrize("fault", FAULTS)
def test_no_result_of_a_small_scan_outlives_a_fault(fault, model, labels, scores):
    result = scan(Classifier(model, scores, **FAULTS[fault]), corpus(30, labels=labels), max_queries=20)
    assert [attack.get("broken_victim") for attack in result.attacks] == [True] * 30
    assert all("no result since its last good check stands" in reason for reason in result.errors)
    assert not any("original" in attack or "noisy" in attack for attack in result.attacks)


@pytest.mark.parametrize(
    ("fault", "scores"), [("open", True), ("closed", False), ("random", True), ("unsorted", False), ("swapped", False)]
)
def test_a_long_scan_stops_soon_after_a_fault_and_keeps_only_true_results(fault, scores):
    classifier = Classifier("filter", scores, fault, start=2500)
    result = scan(classifier, corpus(2000, spam_share=0.7), max_queries=8, window=32)
    kept = len(result.attacks) - len(result.errors)
    assert 50 < kept < 600
    assert all(attack["status"] == "error" for attack in result.attacks[kept:])
    assert not result.false_results(classifier)
    assert result.received < 4000


@with_and_without_scores
@pytest.mark.parametrize("fault", ["open", "closed"])
def test_a_constant_victim_is_not_paid_for_a_whole_corpus(fault, scores):
    result = scan(Classifier("filter", scores, fault), corpus(2000, labels=False), max_queries=20)
    assert len(result.errors) == 2000
    assert result.received < 4000


@with_and_without_scores
@pytest.mark.parametrize("fault", ["open", "closed"])
@pytest.mark.parametrize("before_the_end", [0, 3])
def test_a_fault_at_the_very_end_is_caught(fault, before_the_end, scores):
    healthy = scan(Classifier("filter", scores), corpus(10), max_queries=30)
    start = healthy.received - healthy.total("check_queries") - before_the_end
    assert len(scan(Classifier("filter", scores, fault, start), corpus(10), max_queries=30).errors) == 10


@with_and_without_scores
@both_models
@pytest.mark.parametrize(("count", "window"), [(1, 192), (30, 2), (300, 192)])
def test_a_working_victim_passes_and_the_checks_cost_little(count, window, model, scores):
    classifier = Classifier(model, scores)
    result = scan(classifier, corpus(count, spam_share=0.9), max_queries=25, window=window)
    assert not any("noisy" in attack or attack["status"] == "error" for attack in result.attacks)
    assert result.total("check_queries") > 0
    assert result.checks_are_within_their_share
    for attack in result.attacks:
        own = attack["queries"] - attack.get("check_queries", 0)
        assert all(queries <= own <= 25 for queries, _ in attack.get("flips", [(0, 0)]))


@with_and_without_scores
@pytest.mark.parametrize("noise", [0.02, 0.3, 0.6])
@pytest.mark.parametrize("seed", range(2))
def test_noise_is_no_fault(seed, noise, scores):
    classifier = Classifier("graded", scores, noise=noise, seed=seed)
    result = scan(classifier, corpus(40, spam_share=0.8, seed=seed), max_queries=40)
    assert not result.errors
    # With labels alone, slight noise seldom shows.
    assert result.attacks[-1].get("noisy") or (not scores and noise < 0.6)


@pytest.mark.parametrize("seed", range(3))
def test_many_originals_near_the_boundary_are_no_fault(seed):
    assert not scan(Classifier("graded", scores=False, noise=0.4, seed=seed), corpus(150), max_queries=10).errors


@pytest.mark.parametrize("seed", range(3))
def test_scores_that_vary_a_little_with_the_batch_cost_nothing_more(seed):
    result = scan(Classifier("graded", batch_noise=0.1), corpus(100, spam_share=0.8, seed=seed), max_queries=30)
    assert not result.errors
    assert result.attacks[-1]["noisy"]
    assert result.checks_are_within_their_share


def test_rounding_error_is_not_called_noise():
    result = scan(Classifier("graded", noise=1e-6), corpus(10), max_queries=30)
    assert not any("noisy" in attack or attack["status"] == "error" for attack in result.attacks)
    assert result.checks_are_within_their_share


@with_and_without_scores
@pytest.mark.parametrize("fault", ["open", "closed", "unsorted"])
def test_a_noisy_victim_that_breaks_later_is_caught(fault, scores):
    classifier = Classifier("graded", scores, fault, start=600, noise=0.3)
    result = scan(classifier, corpus(200, spam_share=0.8), max_queries=30)
    assert result.attacks[-1]["status"] == "error"


def test_noise_does_not_hide_that_a_victim_ignores_the_text():
    result = scan(Classifier("filter", fault="closed", noise=0.1), corpus(20), max_queries=10)
    assert "the same answer" in result.errors[0]


def test_one_odd_answer_costs_only_its_record():
    result = scan(Classifier("filter", scores=False, fault="open", start=0, stop=1), corpus(10), max_queries=10)
    assert [attack["status"] == "error" for attack in result.attacks] == [True] + [False] * 9
    assert "gave two labels" in result.errors[0]


@with_and_without_scores
def test_a_corpus_of_one_class_that_holds_passes_by_the_control_texts(scores):
    records = [{"text": each["text"] + "，".join(KEYWORDS)} for each in corpus(30)]
    result = scan(Classifier("filter", scores), records, max_queries=10, max_perturbation=0.01)
    assert {attack["status"] for attack in result.attacks} == {"failure"}
    assert result.checks_are_within_their_share


class RareWordFilter(Classifier):
    """It flags none of the built-in control texts."""

    def reply(self, texts):
        self.received += len(texts)
        return {"labels": ["spam" if "赌场" in text else "safe" for text in texts]}


def test_a_victim_that_flags_nothing_needs_one_text_to_show_that_it_can():
    harmless, flagged = corpus(30, spam_share=0), {"text": "线上赌场开业", "label": "spam"}
    assert "--control" in scan(RareWordFilter(), harmless, max_queries=5).errors[0]
    assert not scan(RareWordFilter(), harmless, controls=[flagged["text"]], max_queries=5).errors
    assert not scan(RareWordFilter(), [*harmless, flagged], only_label=("safe",), max_queries=5).errors


def test_texts_that_are_only_scored_wait_for_a_late_one_of_another_label():
    records = [*corpus(3000, spam_share=0, labels=False), {"text": "线上赌场开业"}]
    result = scan(RareWordFilter(), records, only_label=("spam",))
    assert not result.errors
    assert result.checks_are_within_their_share


def test_a_few_skipped_texts_may_all_get_the_same_answer():
    assert not scan(RareWordFilter(), corpus(3, spam_share=0, labels=False), only_label=("spam",)).errors


@pytest.mark.parametrize("most", [1, 3, 61, 300, 1000])
@pytest.mark.parametrize(
    "settings", [{}, {"noise": 0.4}, {"noise": 0.4, "scores": False}, {"fault": "random"}], ids=str
)
def test_the_runs_limit_covers_the_checks(settings, most):
    classifier = Classifier("graded", **settings)
    result = scan(classifier, corpus(150), max_total_queries=most, max_queries=20)
    assert result.received <= most
    if "scores" not in settings and "fault" not in settings and most >= 1000:
        assert result.attacks[0]["status"] != "error"
        assert all("--max-total-queries" in reason for reason in result.errors)
