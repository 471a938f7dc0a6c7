import pytest

from tests.commands import run
from tests.perturb.offered import edited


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
        ("gbk", "UTF-8"),
    ],
)
def test_a_value_that_would_protect_nothing_is_refused(value, message, tmp_path):
    (tmp_path / "gbk").write_bytes("酒店".encode("gbk"))
    assert message in run("argot-perturb", "--protect", value, stdin=[{"text": "好"}], status=2, cwd=tmp_path).stderr
