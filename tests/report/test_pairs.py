"""argot-eval --victim on disguises that come with their originals."""

import json

import pytest

from argot_cli import evaluate, variants
from argot_cli.errors import UsageError
from tests.commands import run
from tests.report.records import as_run, flipped, result_of
from tests.search.support import SAMPLE

PAIRS = [
    {"text": "加我薇信", "original": "加我微信", "label": "spam"},
    {"text": "加我微·信吧", "original": "加我微信吧", "label": "spam"},
    {"text": "伽我微信", "original": "加我微信", "label": "spam"},
    {"text": "来加微信", "original": "来加威信", "label": "spam"},
    {"text": "他很有微信", "original": "他很有威信", "label": "safe"},
    {"text": "今天天气好", "original": "今天天气好", "label": "safe"},
]


def keywords(texts):
    return [{"spam": 0.9, "safe": 0.1} if "微信" in text else {"spam": 0.1, "safe": 0.9} for text in texts]


def test_each_disguise_is_scored_as_it_is_even_where_its_original_is_missed():
    result = evaluate(PAIRS, victim=keywords, max_false_positive_rate=0)
    shares = (result.recall, result.recall_under_attack, result.false_positive_rate, result.success)
    assert [(share.count, share.of) for share in shares] == [(3, 4), (2, 4), (0, 2), (3, 4)]
    assert result.passed
    assert "75.0% of the harmful originals and 50.0% of their disguises" in result._repr_markdown_()
    assert [(spot["original"], spot["disguise"]) for spot in result.to_dict()["substitutions"]] == [
        ("", "·"),
        ("威", "微"),
        ("微", "薇"),
    ]


def test_the_bill_is_what_the_victim_was_sent():
    sent = []
    result = evaluate(PAIRS, victim=lambda texts: sent.extend(texts) or keywords(texts))
    assert result.total_queries == len(sent)
    assert result.total_queries - result.check_queries == len(
        {pair[key] for pair in PAIRS for key in ("text", "original")}
    )


def test_variants_are_scored_by_kind_and_more_of_one_text_are_not_more_evidence():
    made = run("argot-perturb", "--variants", 6, "--kinds", "pinyin", stdin=SAMPLE[:10]).records
    result = result_of(made, "--victim", "demo")
    assert (result["records"], result["complete"], list(result["by_kind"])) == (60, True, ["pinyin"])
    fewer = evaluate(variants(SAMPLE[:10], 1, kinds="pinyin"), victim="demo")
    assert result["clean_accuracy"]["interval"] == pytest.approx(fewer.clean_accuracy.interval)


def test_scored_pairs_are_saved_as_attack_records_that_can_be_compared(tmp_path):
    saved = tmp_path / "scored.jsonl"
    first = evaluate(PAIRS, victim=keywords, replayed=saved)
    records = [json.loads(line) for line in saved.read_bytes().splitlines()]
    assert [(record["attack"]["text"], record["text"]) for record in records] == [
        (pair["text"], pair["original"]) for pair in PAIRS
    ]
    assert evaluate(records).to_dict() == first.to_dict()
    stricter = evaluate(
        PAIRS, victim=lambda texts: keywords([text.replace("薇", "微") for text in texts]), compare=saved
    )
    assert [text.text for text in stricter.compared.texts.fixed] == ["加我微信"]
    assert evaluate(PAIRS[::-1][1:], victim=keywords, compare=saved).verdict == "refused"


def test_a_bad_pair_is_an_error_with_its_line():
    pairs = [{"text": "服务太查", "original": "服务太差"}, {"text": "好"}, {"text": "好", "original": 3}]
    done = run("argot-eval", "--victim", "demo", stdin=pairs, status=1)
    assert all(f"<stdin>:{line}: `original` must hold the text" in done.stderr for line in (2, 3))
    assert "give --victim" in run("argot-eval", stdin=pairs[:1], status=1).stderr


def test_a_replay_has_no_recall_to_gate():
    with pytest.raises(UsageError, match="only the saved flips"):
        evaluate(as_run([flipped()]), victim="demo", min_recall=0.5)


def test_pairs_can_come_as_a_table(tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("original,text\n服务太差,服务太查\n", encoding="gb18030")
    expected = result_of([{"original": "服务太差", "text": "服务太查"}], "--victim", "demo")
    result = result_of("", table, "--victim", "demo", "--encoding", "gb18030")
    assert (result["settings"], result["attacked"]) == (expected["settings"], 1)
