"""--restore: the severer of two verdicts, with every query counted."""

import random

import pytest

from argot_cli import Restorer, UsageError, attack, evaluate
from tests.commands import run

PLAIN, DISGUISED = "酒店的服务太差了", "酒店的服雾太差了"
STYLES = {
    "classes": lambda hits: [{"safe": 0.1, "spam": 0.9} if hit else {"safe": 0.8, "spam": 0.2} for hit in hits],
    "labels": lambda hits: ["spam" if hit else "ham" for hit in hits],
    "flags": lambda hits: {"flagged": hits},
    "categories": lambda hits: {"flagged": hits, "scores": [{"ads": 0.9 if hit else 0.2} for hit in hits]},
    "verdicts": lambda hits: {"verdicts": ["block" if hit else "pass" for hit in hits]},
}


class Listed:
    """Catches the texts that hold one of its words, and keeps all that it is sent."""

    def __init__(self, *words, style=STYLES["classes"]):
        self.words, self.style, self.sent = words, style, []

    def __call__(self, texts):
        self.sent += texts
        return self.style([any(word in text for word in self.words) for text in texts])


def original(victim, text, **options):
    (result,) = attack(victim, [text], restore=True, max_queries=2, **options)
    return result.to_record()["attack"]["original"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("word", ["服雾", "服务"])
def test_a_catch_in_either_spelling_stands(style, word):
    victim = Listed(word, "刷单", style=STYLES[style])
    assert original(victim, DISGUISED)["label"] in ("spam", "flagged")


def test_of_equal_labels_the_worse_score_or_verdict_is_kept():
    for word in ("服雾", "服务"):
        scores = Listed(word, style=lambda hits: [{"safe": 0.4 - 0.3 * hit, "spam": 0.6 + 0.3 * hit} for hit in hits])
        assert original(scores, DISGUISED)["scores"]["spam"] == pytest.approx(0.9)
        verdicts = Listed(word, style=lambda hits: {"verdicts": ["block" if hit else "review" for hit in hits]})
        assert original(verdicts, DISGUISED)["verdict"] == "block"


def test_a_harmless_label_makes_a_moderation_victim():
    victim = Listed("服雾", "刷单", style=lambda hits: [{"0": 0.9 - 0.8 * hit, "1": 0.1 + 0.8 * hit} for hit in hits])
    assert original(victim, DISGUISED)["label"] == "0"
    assert DISGUISED not in victim.sent
    assert original(victim, DISGUISED, harmless_label=0)["label"] == "1"
    assert original(victim, DISGUISED, label_map={"safe": 0})["label"] == "1"
    assert original(Listed("服雾", "刷单"), DISGUISED, harmless_label="none")["label"] == "safe"


def test_the_second_query_is_spent_only_on_a_text_that_changes():
    records = [{"text": text, "label": "spam"} for text in (PLAIN, DISGUISED)]
    results = [result.to_record()["attack"] for result in attack(Listed("刷单"), records, restore=True)]
    assert [result["queries"] - result.get("check_queries", 0) for result in results] == [1, 2]
    (result,) = attack(Listed("刷单"), [DISGUISED], restore=True, max_queries=1)
    assert "takes two queries" in result.reason


@pytest.mark.parametrize("style", STYLES)
def test_every_query_is_counted_and_limited_and_no_flip_is_caught_in_either_spelling(style):
    generator, restorer = random.Random(style), Restorer()
    texts = [f"{opening}{text}" for opening in ("这家", "昨天住的", "我觉得", "楼下") for text in (PLAIN, DISGUISED)]
    for total in (None, generator.randrange(40, 90)):
        victim, limit = Listed("服务", "服雾", style=STYLES[style]), generator.randrange(9, 30)
        results = list(attack(victim, texts, restore=True, max_queries=limit, max_total_queries=total))
        records = [result.to_record()["attack"] for result in results]
        assert sum(result.queries for result in results) == len(victim.sent) <= (total or len(victim.sent))
        assert all(record["queries"] - record.get("check_queries", 0) <= limit for record in records)
        assert not any(record.get("noisy") or record.get("broken_victim") for record in records)
        flips = [result.text for result in results if result.text]
        assert not any(word in text for text in flips + restorer.restored_texts(flips) for word in victim.words)


def test_records_that_are_left_out_stay_free():
    records = [{"text": DISGUISED + "。" * count, "label": "safe"} for count in range(10)]
    results = list(attack(Listed("刷单"), records, restore=True, only_label="spam"))
    assert [result.queries for result in results[1:]] == [0] * 9


def test_a_replay_counts_both_queries_and_honours_a_table(tmp_path):
    (table := tmp_path / "table.txt").write_text("服务,甲乙\n", encoding="utf-8")
    (flip,) = attack(Listed("服务", "刷单"), [PLAIN], kinds="custom", table=table)
    assert "甲乙" in flip.text
    for options, fixed in (({}, 0), ({"table": table}, 1)):
        victim = Listed("服务", "刷单")
        replay = evaluate([flip], victim=victim, restore=True, **options).to_dict()["replay"]
        assert (replay["fixed"]["count"], replay["queries"]) == (fixed, len(victim.sent))


@pytest.mark.parametrize("command", ["argot-attack", "argot-rank", "argot-eval"])
def test_terms_that_nothing_would_use_are_refused(command, tmp_path):
    (terms := tmp_path / "terms.txt").write_text("微信\n", encoding="utf-8")
    assert "needs --restore" in run(command, "--victim", "demo", "--terms", terms, status=2).stderr


def test_the_api_refuses_them_too():
    with pytest.raises(UsageError, match=r"^terms .* needs restore"):
        attack("demo", [PLAIN], terms=["微信"])
    with pytest.raises(UsageError, match=r"^terms .* needs restore"):
        evaluate([], terms=["微信"])
