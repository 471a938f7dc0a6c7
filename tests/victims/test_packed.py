"""Answers with many labels are kept in arrays, and a scan of them gives the same records."""

import tracemalloc

from argot_cli import attack
from argot_cli.victims.answers import from_probabilities
from argot_cli.victims.packed import packed

LABELS = [f"class {number}" for number in range(500)]


def scores(text):
    odds = [0.5 + place / 1000 for place in range(len(LABELS))]
    odds[7 if "差" in text else 300] = 2000
    total = sum(odds)
    return {label: odd / total for label, odd in zip(LABELS, odds, strict=True)}


def test_a_packed_answer_equals_the_plain_one_in_a_fraction_of_the_memory():
    def held(pack):
        tracemalloc.start()
        answers = [pack(from_probabilities(scores("差"))) for _ in range(20)]
        size, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return answers, size

    (plain, large), (compact, small) = held(lambda answer: answer), held(packed)
    assert compact == plain
    assert list(compact[0].logits.values()) == list(plain[0].logits.values())
    assert small < large / 4


def test_a_scan_reports_every_score():
    (result,) = attack(lambda texts: list(map(scores, texts)), ["这家酒店的服务太差了"])
    assert (result.label, result.scores) == ("class 300", scores(result.text))
