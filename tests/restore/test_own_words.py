"""--terms, --table and --learned."""

import pickle

import pytest

from argot_cli import Restorer, learn
from tests.commands import run
from tests.restore.test_restorer import CLEAN, restored

TERMS = ["微信", "刷单", "代开发票", "QQ群", "优惠券", "蓝鲸贷"]


@pytest.fixture(scope="module")
def listing():
    return Restorer(terms=TERMS)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("加我薇信", "微信"),
        ("加我V信", "微信"),
        ("加我wei xin", "微信"),
        ("加我Ｗｅｉ.新", "微信"),
        ("加我微[微笑]信", "微信"),
        ("加我微亻言", "微信"),
        ("招人唰🥚，日结", "刷单"),
        ("本公司代发开票", "代开发票"),
        ("本公司袋凯*髮漂", "代开发票"),
        ("快来ｑｑ群", "QQ群"),
        ("快来Q.Q裙", "QQ群"),
        ("快來領優惠券", "优惠券"),
        ("兰鲸袋当天放款", "蓝鲸贷"),
        ("加我の薇信", "微信"),
    ],
)
def test_a_term_is_found_in_any_disguise(listing, text, term):
    found = listing.restore(text).text
    assert term in found
    assert listing.restore(found).edits == ()


@pytest.mark.parametrize("text", ["他在村里很有威信", "这是明治维新时期的建筑", "卫星发射成功了", "他在刷墙，单位没人"])
def test_a_term_is_not_found_in_what_merely_sounds_like_it(listing, text):
    assert listing.restore(text).edits == ()


def test_a_long_list_leaves_clean_text_alone():
    characters = "微信刷单代开发票优惠券兼职返利赌博彩金贷款套现加盟招聘红包提现充值会员理财股投资秘方特效药品走私"
    many = Restorer(terms=[one + two + three for one in characters for two in characters for three in characters[:25]])
    assert sum(new != old for new, old in zip(many.restored_texts(CLEAN), map(restored, CLEAN), strict=True)) <= 1


def test_a_term_as_listed_is_never_edited():
    assert Restorer(terms=["服雾"]).restore("酒店的服雾态度太差了").edits == ()


def test_terms_follow_the_script_of_their_list():
    assert Restorer(terms=["優惠", "領取"]).restore("这里有优惠").text == "这里有優惠"
    assert Restorer(terms=["什麼", "优惠", "领取"]).restore("你说什么").edits == ()


@pytest.mark.parametrize("written", ["vx", "VX", "Ｖｘ", "v.x", "V X", "v-_x"])
def test_a_table_matches_in_any_case_or_width_and_across_separators(tmp_path, written):
    (tmp_path / "table.csv").write_text("微信,vX\n", encoding="utf-8")
    assert Restorer(table=tmp_path / "table.csv").restore(f"请加我{written}联系").text == "请加我微信联系"


def test_a_table_that_holds_its_own_original_comes_to_rest(tmp_path):
    (tmp_path / "table.csv").write_text("vx号,vx\nqq,kk\nkk,qq\n", encoding="utf-8")
    own = Restorer(table=tmp_path / "table.csv")
    assert own.restore("请加我vx吧").text == "请加我vx号吧"
    assert own.restore("请加我kk吧").text in ("请加我kk吧", "请加我qq吧")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    pairs = [(f"{verb}🍠代发，时间自由", f"{verb}小红书代发，时间自由") for verb in ("招", "做", "找人做")]
    brand = [
        f"{opening}智己的车机{ending}" for opening in ("", "我觉得", "新款") for ending in ("不错", "很快", "好用")
    ]
    path = tmp_path_factory.mktemp("learned")
    learn([*({"text": text, "original": original} for text, original in pairs), *brand], path)
    return path


def test_a_learned_disguise_is_undone(folder):
    text = "我在🍠上看到的"
    assert "小红书" not in restored(text)
    result = Restorer(learned=folder).restore(text)
    assert (result.text, [edit.kind for edit in result.edits]) == ("我在小红书上看到的", ["learned"])


def test_a_learned_traditional_spelling_leaves_the_plain_one_alone(tmp_path):
    learn([{"text": "请先註册", "original": "请先注册"}, {"text": "註意安全", "original": "注意安全"}], tmp_path)
    assert Restorer(learned=tmp_path).restored_texts(["请先註册"]) == ["请先注册"]
    assert Restorer(learned=tmp_path).restore("新用户注册以后，请注意查收").edits == ()


def test_a_learned_word_is_left(folder):
    text = "智己的车机很流畅"
    assert Restorer(certainty=0.02).restore(text).edits != ()
    assert Restorer(certainty=0.02, learned=folder).restore(text).edits == ()


def test_the_command_and_a_pickle_agree_with_the_class(folder, tmp_path):
    (tmp_path / "terms.txt").write_text("\ufeff蓝鲸贷\r\n", encoding="utf-8")
    text, restorer = "我在🍠上申请兰鲸袋", Restorer(terms=tmp_path / "terms.txt", learned=folder)
    options = "--terms", tmp_path / "terms.txt", "--learned", folder
    (record,) = run("argot-restore", *options, stdin=[{"text": text}]).records
    assert record == pickle.loads(pickle.dumps(restorer)).restore(text).to_record()
    assert record["text"] == "我在小红书上申请蓝鲸贷"


def test_errors_name_the_option(tmp_path):
    (tmp_path / "terms.txt").write_text("微信\n刷单,返利\n", encoding="utf-8")
    assert "terms.txt:2:" in run("argot-restore", "--terms", tmp_path / "terms.txt", status=2).stderr
    assert "--learned: " in run("argot-restore", "--learned", tmp_path, status=2).stderr
