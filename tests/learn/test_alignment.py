import random

import pytest

from argot_cli import variants
from argot_cli.language.script import to_simplified
from argot_cli.learning.alignment import align
from tests.search.support import SAMPLE


def found(original, text, whole_word=False):
    alignment = align(original, text)
    return [f"{each.plain}/{each.written}" for each in alignment.alike if each.whole_word == whole_word]


@pytest.mark.parametrize(
    ("original", "text", "runs", "words"),
    [
        ("你是废物", "你是沸物", "废/沸", "废物/沸物"),
        ("我不理解", "我不李姐", "理解/李姐", "理解/李姐"),
        ("他有神经病啊", "他有什经冰啊", "神/什,病/冰", "神经病/什经冰"),
        ("税收很高", "禾兑收很高", "税/禾兑", "税收/禾兑收"),
        ("下载抖音吧", "下载 dou yin 吧", "抖音/dou yin", "抖音/dou yin"),
        ("下载抖音吧", "下载DY吧", "抖音/DY", "抖音/DY"),
        ("今天没事", "今天没4", "事/4", "没事/没4"),
        ("换个手机", "换个📱", "手机/📱", "手机/📱"),
        ("我是医生", "我是👩‍⚕️", "医生/👩‍⚕️", "医生/👩‍⚕️"),
        ("服务很差", "服*务很差😂", "服务/服*务", "服务/服*务"),
        ("服务很差", "福\u200b务很差", "服务/福\u200b务", "服务/福\u200b务"),
        ("你是废物", "你是废勿😂！", "物/勿", "废物/废勿"),
        ("这家酒店很好", "这家店酒很好", "酒店/店酒", "酒店/店酒"),
        ("這是廢物", "這是沸物", "废/沸", "废物/沸物"),
    ],
)
def test_a_disguise_is_found_as_a_run_and_as_its_word(original, text, runs, words):
    assert found(original, text) == runs.split(",")
    assert found(original, text, whole_word=True) == words.split(",")


@pytest.mark.parametrize(
    ("original", "text"),
    [
        ("酒店的服务太差了", "这里的工作人员态度很糟糕"),
        ("今天天气很好", "the weather is fine"),
        ("你好", "再见"),
        ("这个产品很好", "这个产品很坏"),
        ("我喜欢这家店", "我不喜欢这家店"),
        ("买了三个苹果", "买了五个苹果"),
        ("很好，下次再来。", "很好, 下次再来!😀"),
        ("我用iPhone", "我用IPHONE"),
        ("请联系张伟", "请联系**"),
        ("前半句话，后面还有很长的一句话", "前半句话"),
    ],
)
def test_other_differences_are_no_disguise(original, text):
    alignment = align(original, text)
    assert alignment is None or alignment.alike == []


def test_nearly_all_of_argots_own_disguises_are_found():
    made = list(variants([record["text"] for record in SAMPLE], 3, kinds="pinyin,glyph,split,latin,emoji", seed=1))
    runs = [found(variant.original, variant.text) if align(variant.original, variant.text) else [] for variant in made]
    assert sum(map(len, runs)) > 0.75 * sum(len(variant.edits) for variant in made)


def test_whatever_is_found_is_in_both_texts():
    rng, alphabet, count = (
        random.Random(0),
        [*"服福务物微薇信心加家的 ，*av4➕", "\u200d", "\ufe0f", "👨‍👩‍👧", "İ", "\n"],
        0,
    )
    for _ in range(3000):
        original = rng.choices(alphabet, k=rng.randrange(12))
        text = "".join(
            each if rng.random() < 0.7 else "".join(rng.choices(alphabet, k=rng.randrange(3))) for each in original
        )
        if alignment := align("".join(original), text):
            for plain, written, _ in (each for group in (alignment.alike, *alignment.unlike) for each in group):
                assert "" != plain != written != ""
                assert plain in to_simplified("".join(original))
                assert written in text
                count += 1
    assert count > 100
