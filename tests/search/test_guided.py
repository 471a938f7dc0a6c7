"""What the guided search adds."""

from statistics import fmean

import pytest

from tests.commands import run
from tests.runner.support import corpus
from tests.runner.support import scan as scan_in_process
from tests.runner.victim import Classifier
from tests.search import victim
from tests.search.support import FILLER, SAMPLE, reviews, scan, without_times


def test_it_learns_as_it_goes_and_needs_a_fraction_of_the_papers_queries():
    records = reviews(120, tail=FILLER)
    guided, paper = scan("plain", records), scan("plain", records, "--search=paper")
    assert len(guided.successes) == 120
    assert guided.queries < paper.queries / 3
    first, last = (sum(attack["queries"] for attack in part) for part in (guided.attacks[:30], guided.attacks[-30:]))
    assert last < first * 0.6


@pytest.mark.parametrize("habit", ["rounded", "saturated", "noisy", "labels"])
def test_poor_scores_or_none_are_enough(habit):
    result = scan(habit, reviews(40) + reviews(20, tail="，而且电梯太慢"))
    assert len(result.successes) == 60
    assert result.queries < 40
    assert sum(len(attack["edits"]) for attack in result.successes) < 1.25 * 80


def test_a_tail_that_the_victim_never_reads_soon_costs_little():
    records = reviews(60, tail=f"，{FILLER * 4}")
    result = scan("truncating", records)
    assert len(result.successes) == 60
    assert all(edit["start"] < victim.READ_ONLY for attack in result.successes[30:] for edit in attack["edits"])
    assert result.queries < 25


def test_every_occurrence_moves_together_when_one_is_enough_for_the_victim():
    teaching = [{"text": f"{FILLER[:cut]}{verdict}"} for cut in range(5, 25) for verdict in ("，服务太差了", "。")]
    result = scan("any", [*teaching, {"text": f"{FILLER}服务太差了，" * 8}], "--only-label=negative")
    attack = result.attacks[-1]
    assert attack["status"] == "success"
    assert 8 <= len(attack["edits"]) <= 12


def test_a_text_of_twenty_thousand_characters_is_attacked():
    text = f"{FILLER * 300}服务太差了。{FILLER * 130}"
    *_, attack = scan("plain", [*reviews(40), {"text": text}]).attacks
    assert attack["status"] == "success"
    assert attack["perturbation"] < 0.005


def test_thorough_buys_smaller_changes_with_queries():
    def totals(effort):
        records = run("argot-attack", "--victim=demo", "--max-perturbation=0.45", effort, stdin=SAMPLE).records
        attacks = [record["attack"] for record in records if record["attack"]["status"] != "skipped"]
        return sum(attack.get("perturbation", 0.45) for attack in attacks), sum(attack["queries"] for attack in attacks)

    (change, queries), (less_change, more_queries) = totals("--effort=normal"), totals("--effort=thorough")
    assert less_change < change
    assert more_queries > 2 * queries


def test_the_seed_decides_the_result():
    def attack(seed):
        records = without_times(run("argot-attack", "--victim=demo", "--seed", seed, stdin=SAMPLE).records)
        return [record["attack"] | {"run": None} for record in records]

    assert attack(1) == attack(1) != attack(2)


def test_requests_carry_many_queries():
    result = scan("plain", reviews(300, tail="，而且电梯太慢"))
    assert len(result.requests) * 12 <= sum(map(len, result.requests))


def test_a_noisy_victims_deep_flips_are_shrunk():
    result = scan_in_process(Classifier("graded", noise=0.2), corpus(30))
    assert fmean(len(attack["edits"]) for attack in result.attacks if attack["status"] == "success") < 1.5
