import json
import re
from functools import cache
from itertools import pairwise
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.language.edits import Edit, apply_edits, compose, distance
from argot_cli.paths import SHARE
from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.restore.restorer import Restorer
from tools.restore.examples import DisguisedText, random_variants
from tools.restore.scoring import recovery

CLEAN = [entry.text for entry in read_entries(InputSpec((str(SHARE / "demo" / "reviews.jsonl"),)))]
PIECES = [
    *"服雾务太差查女子亻尔，。*_ \n\u200b😀務這𠀀\ud83d不三十丶⼈エ髙㊎",
    "fuwu",
    "fw",
    "非常",
    "矢望",
    "酒店",
    "@",
    "http://a.cn/",
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@cache
def restorer(certainty=0.5):
    return Restorer(certainty=certainty)


def restored(text):
    return restorer().restore(text).text


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("务", "雾", "pinyin"),
        ("心", "星", "pinyin"),
        ("态", "恋", "glyph"),
        ("好", "女子", "split"),
        ("酒店", "店酒", "shuffle"),
        ("服", "胡", "dialect"),
        ("服务", "fuwu", "latin"),
        ("态度", "td", "latin"),
        ("务", "務", "traditional"),
        ("酒店", "酒*店", "insert"),
        ("酒店", "酒😀店", "insert"),
        ("酒店", "酒\u200b\u2060店", "insert"),
        ("酒店", "酒丶店", "insert"),
        ("态度", "态态度", "repeat"),
        ("心", "\N{KANGXI RADICAL HEART}", "unicode"),
        ("务", "5", "digit"),
        ("心", "🆕", "emoji"),
        ("酒店", "酒<b></b>店", "insert"),
        ("服务", "fu wu", "latin"),
        ("度", "\N{CJK COMPATIBILITY IDEOGRAPH-FA01}", "unicode"),
    ],
)
def test_every_kind_is_undone_and_named(old, new, kind):
    original = "这家酒店的服务态度非常好，我们住得很开心。"
    disguised = original.replace(old, new)
    (edit,) = restorer().restore(disguised).edits
    assert (apply_edits(disguised, [edit]), edit.kind) == (original, kind)


@pytest.mark.parametrize(
    ("text", "to", "kind"),
    [("奖㊎很少", "金", "unicode"), ("我的エ作很忙", "工", "script"), ("价格太髙了", "高", "variant")],
)
def test_a_rare_form_is_undone_where_its_neighbours_call_for_the_original(text, to, kind):
    assert [edit[2:] for edit in restorer().restore(text).edits] == [(to, kind)]


def test_a_word_with_both_characters_disguised_is_undone():
    assert restored("酒店的福雾态度非常差，我很师忘。") == "酒店的服务态度非常差，我很失望。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("你说的话我不李姐", "你说的话我不理解"),
        ("这家店的福*雾态度太差了", "这家店的服务态度太差了"),
        ("招兼職，時间自由", "招兼职，时间自由"),
        ("这 家 店 的 服 雾 态 度 太 差 了", "这家店的服务态度太差了"),
    ],
)
def test_touching_and_stacked_disguises_are_undone(text, expected):
    assert restored(text) == expected


def test_the_reported_cases():
    cases = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_bytes().splitlines()]
    right = {True: [], False: []}
    for case in cases:
        right[case["text"] == case["expected"]].append(restored(case["text"]) == case["expected"])
    assert mean(right[True]) >= 0.95
    assert mean(right[False]) >= 0.85


@pytest.mark.parametrize(
    "text",
    [
        "酒店备有插座转换器",
        "这个办法步行，你在想想",
        "房间在死楼，住了散天",
        "买了2斤，只有1.6斤，共500ml",
        "请联系kefu@example.com，附件是wenjian.pdf",
        "他真的很man啊",
        "今天有点emo",
        "适合男/女朋友",
        "国内の旅行会社に連絡した",
        "他想买，她想卖",
    ],
)
def test_the_guards_hold_at_any_certainty(text):
    kept = "[不没四三/买卖連]|[0-9.a-z@]+|连"
    assert re.findall(kept, restorer(1e-9).restore(text).text) == re.findall(kept, text)


def test_a_repeat_at_the_end_of_a_clause_is_undone():
    assert restorer().restore("系统很流畅畅。").text == "系统很流畅。"


def test_a_doubled_word_keeps_its_repeats():
    assert "高高兴兴" in restorer(1e-9).restore("大家高高兴兴地出去").text


@pytest.mark.parametrize("text", ["好想要", "你无法砍倒一棵树", "顶部有枪尖。", "换个角度，刻意做个沉默的人"])
def test_a_word_is_not_replaced_by_a_commoner_one_that_sounds_like_it(text):
    assert restorer().restore(text).edits == ()


def test_an_everyday_word_never_becomes_an_insult():
    assert "废物" not in restorer(1e-9).restore("你真是个飞舞").text
    assert restored("你真是个沸物") == "你真是个废物"


def test_offsets_count_the_disguised_texts_code_points():
    assert restorer().restore("🙂𠀀质量很女子，服雾态度也不错").edits == (
        Edit(5, 7, "好", "split"),
        Edit(9, 10, "务", "pinyin"),
    )


@pytest.mark.parametrize(
    "text",
    [
        "",
        "no Chinese here, fuwu",
        ">>>>很差<<<‹……",
        "女子足球队昨天赢了比赛。",
        "我的iPhone连不上wifi，cpu也很烫，app总是闪退。",
        "房间在十三楼，不是三十楼，我周二住到周三。",
        "他想买，她想卖，这样不很好。",
        "约翰·史密斯先生说",
        "宝子们，瑞幸在做私域，这个sd卡是赠品",
        "这个🍎很甜，孩子爱吃",
        "要求：㈠按时到场；㈡带好证件",
        "日语的“エレベーター”就是电梯，能力カード是卡片",
        "好看诶！这块硫磺皂也不错诶",
        "大家高高兴兴地出去看看，不不，是三三两两地去。",
        "一家人👨\u200d👩\u200d👧都喜欢",
        "请看http://example.cn/服雾态度 或者问@服雾态度",
        "這家酒店的服務態度非常好。",
    ],
)
def test_clean_text_is_left(text):
    assert restorer().restore(text).edits == ()


def test_traditional_text_is_restored_in_its_own_script():
    assert restored("這家酒店的服霧態度非常好。") == "這家酒店的服務態度非常好。"
    assert restored("這裡離車站還有幾公\N{KANGXI RADICAL VILLAGE}") == "這裡離車站還有幾公里"


@pytest.mark.parametrize(
    ("kinds", "least"),
    [
        ("default", 0.85),
        ("pinyin,glyph", 0.9),
        ("paper", 0.9),
        ("split", 0.95),
        ("repeat", 0.9),
        ("unicode", 0.9),
        ("insert", 0.7),
    ],
)
def test_most_disguises_are_undone(kinds, least):
    examples = [example for seed in range(3) for example in random_variants(CLEAN, kinds, 0.1, seed)]
    found = recovery(examples, restorer().restored_texts([example.text for example in examples]))
    assert found.disguised > 80
    assert found.share() >= least


def test_clean_reviews_are_hardly_changed():
    assert sum(map(distance, CLEAN, restorer().restored_texts(CLEAN))) <= 0.003 * sum(map(len, CLEAN))


def test_a_long_text_is_restored_as_well_as_its_sentences():
    sentence = "".join(CLEAN[:8])
    assert restored((sentence + "酒店的服雾态度非常差。") * 40) == (restored(sentence) + "酒店的服务态度非常差。") * 40


def test_certainty_trades_one_error_for_the_other():
    seen = [example.text for example in random_variants(CLEAN, "default", 0.2, 0)]
    bold, usual, timid = (
        sum(len(result.edits) for result in restorer(level).restore_many(seen)) for level in (0.001, 0.3, 0.9999)
    )
    assert bold > usual > timid


def test_a_users_substitute_is_undone_only_where_it_is_not_meant(tmp_path):
    (tmp_path / "table.csv").write_text("微信,vx\n电话,苹果\n", encoding="utf-8")
    own = Restorer(certainty=0.999999, table=tmp_path / "table.csv")
    seen = ["请加我vx联系", "devx工具", "有问题请打苹果联系客服", "我想吃一个苹果"]
    assert own.restored_texts(seen) == ["请加我微信联系", "devx工具", "有问题请打电话联系客服", "我想吃一个苹果"]


@given(texts)
def test_edits_are_real_ordered_and_apart(text):
    result = restorer(0.01).restore(text)
    edits = result.edits
    assert (result.original, result.text) == (text, apply_edits(text, edits))
    assert all(0 <= start < end <= len(text) and text[start:end] != to for start, end, to, _ in edits)
    assert all(one.end <= other.start for one, other in pairwise(edits))


@given(texts)
def test_restoring_twice_changes_nothing_more(text):
    assert restorer(0.01).restore(restorer(0.01).restore(text).text).edits == ()


@given(st.data())
def test_composed_edits_do_what_the_two_rounds_do(data):
    def edits_of(text):
        cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), max_size=10)))
        spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=False) if start < end]
        return [Edit(*span, data.draw(st.text("xyz", max_size=3)), "") for span in spans]

    text = "abcdefghij"
    earlier = edits_of(text)
    later = edits_of(apply_edits(text, earlier))
    assert apply_edits(text, compose(text, earlier, later)) == apply_edits(apply_edits(text, earlier), later)


@given(st.lists(texts, max_size=6))
def test_a_text_does_not_depend_on_its_batch(batch):
    assert list(restorer(0.01).restore_many(batch)) == [restorer(0.01).restore(text) for text in batch]


@pytest.mark.parametrize(
    ("result", "undone"),
    [("质量很好，不错", 3), ("治量很女子，不*错", 0), ("质亮很好，不*错", 2), ("质量很好子，不错", 2)],
)
def test_scoring_counts_each_disguised_character(result, undone):
    edits = [Edit(0, 1, "治", "pinyin"), Edit(3, 4, "女子", "split"), Edit(6, 7, "*错", "insert")]
    found = recovery([DisguisedText("质量很好，不错", edits)], [result])
    assert (found.disguised, found.restored) == (3, undone)
