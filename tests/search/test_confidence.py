"""--min-confidence: a flip that barely crosses the boundary does not count."""

import pytest

from argot_cli import UsageError, attack
from argot_cli.search.goal import Goal
from argot_cli.victims.answers import from_probabilities
from tests.commands import run
from tests.search.support import FILLER, reviews, served

WORDS = ("孩子", "酒店", "车站", "超市", "沙滩")


def graded(texts):
    """It flips with one word disguised, and grows surer with each further one."""
    shares = [(0.4, 0.55, 0.7, 0.85, 0.9, 0.95)[sum(word not in text for word in WORDS)] for text in texts]
    return [{"spam": 1 - share, "other": share} for share in shares]


@pytest.mark.parametrize("search", ["guided", "paper"])
@pytest.mark.parametrize(("least", "score"), [(None, 0.55), (0.7, 0.7), (0.8, 0.85)])
def test_a_flip_goes_as_far_as_the_confidence_asks(search, least, score):
    (result,) = attack(graded, [FILLER], min_confidence=least, search=search)
    assert result.scores["other"] == score
    assert result.to_record()["attack"]["run"]["min_confidence"] == least


def test_a_confidence_out_of_reach_is_a_failure_and_the_verdict_names_it():
    (result,) = attack(graded, [FILLER], min_confidence=0.99, max_queries=20)
    assert result.status == "failure"
    assert "confidence of at least 0.99" in " ".join(run("argot-eval", stdin=[result.to_record()]).stdout.split())


def test_with_many_labels_it_is_the_new_labels_own_probability():
    answer = from_probabilities({"a": 0.1, "b": 0.5, "c": 0.4})
    for target in (None, "b"):
        assert Goal("a", target, 0.45).reached(answer)
        assert not Goal("a", target, 0.6).reached(answer)
        assert Goal("a", target, 0.45).margin(answer) < 0 < Goal("a", target, 0.6).margin(answer)


@pytest.mark.parametrize("more", [[], ["--dry-run"]])
def test_a_victim_without_scores_is_refused(more):
    options = ("--victim", served("labels"), "--min-confidence=0.8", *more)
    assert "--min-confidence needs scores" in run("argot-attack", *options, stdin=reviews(1), status=2).stderr


def test_certainty_is_refused():
    with pytest.raises(UsageError, match="min_confidence must be below 1"):
        attack(graded, [FILLER], min_confidence=1)
