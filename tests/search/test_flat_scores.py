"""Victims whose answers show no slope: labels alone, a keyword filter's two scores, and a few grades of severity."""

import random

import pytest

from argot_cli import attack, evaluate, spellings
from tests.search.support import FILLER, scan
from tests.search.victim import KEYWORDS


def listings(count, keywords):
    """Each has some of the keywords, in an order of its own, and flips only when all of them are disguised."""
    chance = random.Random(keywords)
    clauses = FILLER.rstrip("。").split("，")
    texts = (
        chance.sample(clauses, len(clauses)) + [f"看了看{word}" for word in chance.sample(KEYWORDS, keywords)]
        for _ in range(count)
    )
    return [{"text": "，".join(chance.sample(parts, len(parts)))} for parts in texts]


@pytest.mark.parametrize("habit", ["keywords", "severities"])
def test_showing_scores_does_not_make_a_victim_look_hardier(habit):
    records = listings(12, 1) + listings(12, 3) + listings(12, 4)
    with_scores, labels_only = scan(habit, records), scan(habit, records, "--scores=ignore")
    assert len(with_scores.successes) >= len(labels_only.successes) >= 35
    assert with_scores.queries < 1.5 * labels_only.queries


def test_with_labels_alone_a_plan_grows_until_it_flips_and_then_sheds_what_it_does_not_need():
    result = scan("keywords", listings(10, 2) + listings(20, 6), "--scores=ignore", "--min-readability=0.5")
    needing_six = result.attacks[10:]
    assert all(each["status"] == "success" for each in needing_six)
    assert sum(len(each["edits"]) for each in needing_six) < 7 * len(needing_six)


def test_a_list_that_has_the_usual_spellings_too_is_not_taken_to_hold(tmp_path):
    listed = [*KEYWORDS, *(spelling.text for spelling in spellings(KEYWORDS, 200))]
    (path := tmp_path / "list.txt").write_text("\n".join(listed), encoding="utf-8")
    assert evaluate(attack(f"keywords:{path}", listings(20, 1))).success_rate >= 0.9
