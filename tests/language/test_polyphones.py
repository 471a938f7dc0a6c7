import numpy as np
import pytest
import rjieba
from hypothesis import given, settings
from hypothesis import strategies as st

from argot_cli.language.joined import JoinedTexts
from argot_cli.language.meaning.polyphones import RULES, depend_on_sentence, readings_in
from argot_cli.language.readings import readings_of


def said(words):
    return [reading for readings in readings_in(JoinedTexts([words]), np.arange(len(words))) for reading in readings]


@pytest.mark.parametrize(
    ("marked", "reading"),
    [
        ("他[长]得高", "zhang"),
        ("他长[得]高", "de"),
        ("他[長]得高", "zhang"),
        ("时间太[长]了", "chang"),
        ("该[还]了", "huan"),
        ("[还]得等", "hai"),
        ("还[得]等", "dei"),
        ("我[得]走了", "dei"),
        ("他[得]了第一", "de"),
        ("还过[得]去", "de"),
        ("慢慢[地]走", "de"),
        ("这块[地]很大", "di"),
        ("显示三[行]", "hang"),
        ("这样就[行]", "xing"),
        ("只能[重]买", "chong"),
        ("味道太[重]", "zhong"),
        ("睡个好[觉]", "jiao"),
        ("打不[着]", "zhao"),
        ("[曾]先生来了", "zeng"),
        ("他[曾]来过", "ceng"),
        ("找[区]经理", "ou"),
        ("小[区]经理", "qu"),
        ("他姓[单]", "shan"),
        ("[朴]智星进球", "piao"),
        ("去[查]一下", "cha"),
    ],
)
def test_a_reading_follows_the_sentence(marked, reading):
    text = marked.replace("[", "").replace("]", "")
    assert said(rjieba.cut(text))[marked.index("[")] == reading


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text("".join(RULES) + "曾区我很姓先生3，a", min_size=1, max_size=3), max_size=6))
def test_only_marked_words_depend_on_the_sentence_and_none_on_the_texts_around(words):
    alone = list(readings_in(JoinedTexts([words]), np.arange(len(words))))
    for word, readings, depends in zip(words, alone, depend_on_sentence(JoinedTexts([words])), strict=True):
        assert len(readings) == len(word)
        assert depends or readings == readings_of(word)
    assert list(readings_in(JoinedTexts([["很", "姓"], words, ["了", "钱"]]), np.arange(len(words)) + 3)) == alone
