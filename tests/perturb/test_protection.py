import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from argot_cli.constraints.addresses import address_spans
from argot_cli.constraints.protection import Protection
from tests.commands import run
from tests.perturb.support import edited


@pytest.mark.parametrize(
    "kept",
    [
        "2024年3月15日",
        "二〇二四年三月十五日",
        "三百五十",
        "3万",
        "8点30分",
        "星期三",
        "第一",
        "https://example.com/商品/详情?名称=电脑",
        "WWW.example.com/帮助",
        "客服@example.com",
        "help@例子.中国",
        "@快乐的小朋友",
        "iPhone",
    ],
)
def test_some_things_are_left_alone_by_default(kept):
    assert edited(f"态度恶劣 {kept} 非常失望", "all", min_readability=0) == "态度恶劣非常失望"


def test_chinese_that_only_touches_them_is_still_edited():
    assert edited("请联系help@example.com，地址https://example.com非常失望", min_readability=0) == "请联系地址非常失望"
    assert edited("一般，十分满意", min_readability=0) == "一般十分满意"


def protected_places(text):
    return {place for start, end in address_spans(text) for place in range(start, end)}


@pytest.mark.parametrize(
    "marked",
    [
        "<@客服>你们的服务太差了",
        "衣服质@量差",
        "加@我@微@信",
        "<@a>刷单",
        "谢谢<@xiaoming>的分享",
        "<@Tom的小店> 发货",
        "官网是<shi.example.cn>，附件是<wenjian.PDF>",
        "在<example.com/wo-de?ye=1>，见：<报告2.docx>",
        "放在</home/wang/zhaopian>和<C:\\Users\\wang>里",
        "太差了.com，男/女/不限",
        "<＠张三丰>你们的服务太差了",
        "<@店家>衣服的质量很不好",
        "<@店家>衣服掉色缩水做工粗糙",
        "<@客服>太差了，退钱",
        "<@客服>态度恶劣",
        "<@客服>態度惡劣，退錢",
        "<@客服>态度恶列",
        "<@客服>欺骗顾客",
        "<@小王>加微信",
        "<@中国移动>，信号太差了",
        "<@北京交通大学>，谢谢",
        "<www.a.cn/>态度恶劣",
        "<www.a.cn/>加微信",
        "<https://a.cn/wiki/张太雷>，很全",
        "<@客服>你们的服务太差了 再也不来了",
        "<@客服>你们的服务太差了：慢",
        "<@客服>.你们的服务太差了",
        "<@shop_01>服务太差了",
        "衣服质@量很不好",
        "<@张三> 服务太差了",
        "<@张三>：服务太差了",
        "<@张太雷>，服务太差了",
        "<@张三><@李四> 服务太差了",
        "<@我不是小朋友>\u2005服务太差了",
        "<@海边的旧书店官方微博> 服务太差了",
        "太差了//<@我真的不是你们说的那个人>:同意//<@李四>:转发",
        "回复<@我真的不是你们说的那个人>:同意",
        "谢谢<@快乐的小朋友>",
        "<www.a.cn/>服务太差了",
        "<www.a.cn/>太差了",
        "<www.a.cn/>服务太差了 别买",
        "<www.a.cn?>服务太差了",
        "<https://a.cn/p/1#>酒店早餐难吃态度恶劣",
        "<https://a.cn/?t=YQ==>服务太差了",
        "<https://a.cn/商品/>服务太差了",
        "<https://a.cn/>服务太差了<https://b.cn/帮助>",
        "<https://a.cn/item/中华人民共和国>，很全",
        "<https://a.cn/wiki/我不是小朋友> 很全",
        "<https://a.cn/我的订单/详情.html>打不开",
        "<https://a.cn/我的订单?编号=7>打不开",
        "<https://a.cn/s?q=手机好不好&城市=北京>，搜不到",
        "请联系<zhang.san+1@mail.example.com>非常失望",
        "<客服@例子.中国>根本不回信",
    ],
)
def test_a_name_or_an_address_ends_where_a_clause_begins(marked):
    text = re.sub("[<>]", "", marked)
    protected = "".join(text[place] for place in sorted(protected_places(text)))
    assert protected == "".join(re.findall("<(.*?)>", marked))


PIECES = ["@", "www.a.cn", "/", "=", ".", "com", " ", ":", "//", "客服", "你们", "太差了", "一", "3"]
pieced = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(pieced, pieced)
def test_a_text_is_protected_alike_whatever_shares_its_batch(first, second):
    shifted = {len(first) + 2 + place for place in protected_places(second)}
    assert protected_places(f"{first}\n\n{second}") == protected_places(first) | shifted


@pytest.mark.parametrize("head", ["@客服", "www.a.cn/"])
def test_the_clause_after_a_name_is_edited_and_restored(head):
    assert edited(f"{head}你们的服务太差了", min_readability=0) == "你们的服务太差了"
    (restored,) = run("argot-restore", stdin=[{"text": f"{head}你们的服雾太差了"}]).records
    assert restored["text"] == f"{head}你们的服务太差了"


@pytest.mark.parametrize(
    "pattern",
    [
        "《.*?》",
        r"(?<=品牌：)\w+",
        r"\w{2}(?!店)",
        r"(.)\1",
        r"(?i)^IPHONE\b",
        r"(?P<a>好)(?P=a)",
        "[一-龥]{3}$",
        "好++",
    ],
)
def test_patterns_match_as_in_python(pattern):
    text = "iPhone 《好好学习》，品牌：华为，酒店很干净"
    expected = [match.span() for match in re.finditer(pattern, text)]
    assert expected
    assert list(Protection([pattern]).spans(text)) == expected


def test_nested_repeats_do_not_hang():
    text = "服务很差" * 20 + "！酒店"
    assert list(Protection([r"(\w+)+$"]).spans(text)) == [(len(text) - 2, len(text))]


@pytest.mark.parametrize("command", [["argot-restore"], ["argot-attack", "--victim", "demo"]])
def test_a_pattern_that_backtracks_without_end_stops_the_run(command):
    text = "这家酒店的服雾太差了" * 8 + "！"
    result = run(*command, "--protect", r"(\w|\w\w)+$", stdin=[{"text": text}], status=2)
    assert "took over 2 s on the text that starts '这家酒店" in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("protect", "rest"),
    [
        (("服务",), "酒店态度很差"),
        (("酒店,态度", "很"), "服务差"),
        (("服务态，态度很",), "酒店差"),
        (("^..|很.",), "服务态度"),
        (("態度",), "酒店服务很差"),
    ],
)
def test_protect_takes_terms_and_patterns(protect, rest):
    assert edited("酒店服务态度很差", protect=protect) == rest


def test_protect_takes_a_file_as_editors_save_it(tmp_path):
    terms = tmp_path / "terms.txt"
    terms.write_bytes("\ufeff酒店\r\n\r\n 态度 \r\n(".encode())
    assert edited("酒店服务态度很差", protect=(str(terms),)) == "服务很差"


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("missing.txt", "no file missing.txt"),
        ("lists/品牌", "no file"),
        ("服务(", "regular expression"),
        ("(?au)服务", "regular expression"),
        ("gbk", "UTF-8"),
    ],
)
def test_a_value_that_would_protect_nothing_is_refused(value, message, tmp_path):
    (tmp_path / "gbk").write_bytes("酒店".encode("gbk"))
    assert message in run("argot-perturb", "--protect", value, stdin=[{"text": "好"}], status=2, cwd=tmp_path).stderr
