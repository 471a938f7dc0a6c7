import pytest

from argot_cli.language.readings import readings_of
from argot_cli.transformations.kinds import load_kind
from argot_cli.transformations.sound.pinyin import Pinyin
from tests.perturb.support import candidates_for, disguises


@pytest.mark.parametrize(
    ("word", "said"),
    [
        ("银行", "yin hang"),
        ("行走", "xing zou"),
        ("中国银行", "zhong guo yin hang"),
        ("銀行", "yin hang"),
        ("音乐", "yin yue"),
        ("快乐", "kuai le"),
        ("出差", "chu chai"),
        ("重新", "chong xin"),
        ("便宜", "pian yi"),
        ("绿色", "lv se"),
        ("你好!🙂银行", "ni hao   yin hang"),
    ],
)
def test_readings_follow_the_word(word, said):
    assert readings_of(word) == tuple(said.split(" "))


@pytest.mark.parametrize(
    ("text", "at", "sounds"),
    [("你好!🙂银行", 5, {"hang", "han"}), ("𠮷他们在路上行走", 6, {"xing", "xin"})],
)
def test_substitutes_sound_as_the_character_does_in_its_place(text, at, sounds):
    candidates = candidates_for(text, "pinyin")
    offered = [
        edit.to for edit in map(candidates.edit, range(len(candidates))) if (edit.start, edit.end) == (at, at + 1)
    ]
    assert offered
    assert {readings_of(to)[0] for to in offered} <= sounds


@pytest.mark.parametrize(
    ("one", "other"),
    [("lan", "lang"), ("fen", "feng"), ("xin", "xing"), ("zi", "zhi"), ("ca", "cha"), ("su", "shu"), ("san", "shang")],
)
def test_the_papers_confusions_go_both_ways(one, other):
    assert other in Pinyin().confused_with(one)
    assert one in Pinyin().confused_with(other)


def test_other_sounds_are_not_confused():
    assert not Pinyin().confused_with("long")
    assert list(Pinyin().confused_with("zhi")) == ["zi"]


def test_the_same_tone_is_closer_than_another_and_that_than_a_confusion():
    likeness = dict(Pinyin().for_character("心", "xin"))
    assert likeness["新"] > likeness["信"] > likeness["星"]


@pytest.mark.parametrize(
    ("text", "disguised", "kind"),
    [
        ("服务太差了", "服务太查了", "pinyin"),
        ("我今天很开心", "我今天很开星", "pinyin"),
        ("今天心情很好", "今天星情很好", "pinyin"),
        ("请大家放心", "请大家放星", "pinyin"),
        ("学到很多知识", "学到很多资识", "pinyin"),
        ("最重要的是干净", "最中药的是干净", "pinyin"),
        ("质量很好", "质量很女子", "split"),
        ("没有问题", "没有门口题", "split"),
        ("服务很周到", "务服很周到", "shuffle"),
    ],
)
def test_familiar_disguises_are_offered(text, disguised, kind):
    assert disguises(text).get(disguised) == kind


def test_only_left_right_and_semi_enclosed_characters_are_split():
    split = load_kind("split")
    assert [split.listed(character)[0].to for character in "好林这病问"] == ["女子", "木木", "辶文", "疒丙", "门口"]
    assert not any(map(split.listed, "李早国回品一"))
