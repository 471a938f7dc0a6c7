from itertools import pairwise

import pytest
import rjieba
from hypothesis import given, settings
from hypothesis import strategies as st

from argot_cli.constraints.amounts import amounts
from argot_cli.constraints.protection import SpanKind, protected_in_attack
from argot_cli.language.joined import JoinedTexts


def protected(text, *kinds):
    return [
        text[start:end] for start, end, kind in protected_in_attack(JoinedTexts([rjieba.cut(text)])) if kind in kinds
    ]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("买了一斤苹果", ["一", "斤"]),
        ("等了半小时", ["半", "小时"]),
        ("等了一個半小時", ["一個半", "小時"]),
        ("三月份去的", ["三", "月份"]),
        ("住了两个晚上", ["两", "个"]),
        ("过了十几天", ["十几", "天"]),
        ("一点半才到", ["一点半"]),
        ("涨了百分之五", ["百分之五"]),
        ("星期三发货", ["星期三"]),
        ("第一次来", ["第一", "次"]),
        ("等了十分钟", ["十", "分钟"]),
        ("花了一千万", ["一千万"]),
        ("只给一星", ["一", "星"]),
        ("壹佰元整", ["壹佰", "元"]),
        ("做一单赚30元", ["一", "单", "30", "元"]),
        ("80一单", ["80", "一", "单"]),
        ("3开始", ["3"]),
    ],
)
def test_an_amount_is_a_number_and_its_unit(text, parts):
    found = [(text[start:unit], text[unit:end]) for start, unit, end in amounts(JoinedTexts([rjieba.cut(text)]))]
    assert [part for amount in found for part in amount if part] == parts
    assert protected(text, SpanKind.AMOUNT, SpanKind.COUNT) == list(map("".join, found))


@pytest.mark.parametrize(
    "text",
    [
        "服务一般",
        "一起去",
        "十分满意",
        "千万别买",
        "万一坏了",
        "一直响",
        "都一样",
        "半夜很吵",
        "一开始",
        "大陆",
        "二维码",
    ],
)
def test_a_word_that_only_contains_a_numeral_is_no_amount(text):
    assert protected(text, *SpanKind) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("前台的张伟态度很差", "张伟"),
        ("我找王建国", "王建国"),
        ("我是陳志強", "陳志強"),
        ("王先生说的", "王"),
        ("找张经理投诉", "张"),
        ("问问小李吧", "小李"),
        ("特朗普来了", "特朗普"),
    ],
)
def test_a_name_is_protected_without_its_title(text, name):
    assert protected(text, SpanKind.NAME) == [name]


@pytest.mark.parametrize("text", ["很高兴", "马上到", "黄金周", "炸金花", "招宝妈", "小米手机", "我和老师说", "张开嘴"])
def test_an_ordinary_word_that_starts_with_a_surname_is_no_name(text):
    assert protected(text, SpanKind.NAME) == []


def test_latin_text_and_addresses_are_literal():
    assert "https://a.cn/1" in protected("看 https://a.cn/1 的iPhone", SpanKind.LITERAL)
    assert "iPhone" in protected("看 https://a.cn/1 的iPhone", SpanKind.LITERAL)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text("一两三十万半几第周点分之个月多块壹王李小伟先生3a，", max_size=12), st.sets(st.integers(1, 11)))
def test_spans_lie_in_the_text_however_it_is_cut(text, cuts):
    words = [text[start:end] for start, end in pairwise([0, *sorted(cuts), len(text)]) if text[start:end]]
    spans = list(protected_in_attack(JoinedTexts([words])))
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)
    numbers = {place for start, end, kind in spans if kind is SpanKind.AMOUNT for place in range(start, end)}
    assert {place for place, character in enumerate(text) if character == "3"} <= numbers
