"""argot-perturb --spellings, and a blocklist as a victim."""

import random

import pytest

from argot_cli import RecordError, attack, spellings
from argot_cli.language.edits import apply_edits
from argot_cli.language.terms import read_terms
from tests.commands import run

TERMS = ["微信", "兼职", "刷单", "三件套", "免费领取", "加V", "vip", "赚"]


def texts(*arguments, **options):
    return [spelling.text for spelling in spellings(*arguments, **options)]


@pytest.fixture
def terms(tmp_path):
    (path := tmp_path / "terms.txt").write_text("\r\n".join(TERMS), encoding="utf-8-sig")
    return path


@pytest.mark.parametrize("seed", range(3))
def test_spellings_are_ranked_distinct_and_not_caught_already(seed):
    generator = random.Random(seed)
    terms, count = generator.sample(TERMS, 5), generator.randrange(5, 80)
    found = list(spellings(terms, count))
    assert len(found) > count
    for term in terms:
        own = [spelling for spelling in found if spelling.term == term]
        assert [spelling.rank for spelling in own] == list(range(1, len({spelling.text for spelling in own}) + 1))
        chances = [spelling.probability for spelling in own]
        assert chances == sorted(chances, reverse=True)
        assert len(own) <= count
        assert sum(chances) <= 1.01
    assert all(apply_edits(spelling.term, spelling.edits) == spelling.text for spelling in found)
    assert not any(term.lower() in spelling.text.lower() for spelling in found for term in terms)


def test_it_has_what_people_write_and_no_ordinary_word():
    listed = set(texts(["微信", "兼职"], 200))
    assert {"薇信", "weixin", "v信", "兼職", "薇芯"} <= listed
    assert not {"威信", "维新", "简直", "坚持", "wx"} & listed
    assert any(not text.startswith("三") for text in texts(["三件套"], 50))


def test_clean_text_takes_a_spelling_out_and_the_next_moves_up():
    listed = texts(["微信"], 20, ["小薇信了他的话", {"text": "Open WeiXin."}])
    assert len(listed) == 20
    assert set(texts(["微信"], 20)) - set(listed) == {"薇信", "weixin"}
    with pytest.raises(RecordError, match="clean"):
        spellings(["微信"], 20, [{"body": "薇信"}])


def test_the_users_own_disguises_come_first(tmp_path):
    (table := tmp_path / "table.txt").write_text("微信,vx,威信\n", encoding="utf-8")
    assert texts(["微信"], 5, table=table)[0] == "vx"
    assert "威信" not in texts(["微信"], 50, table=table)


def test_the_command_writes_the_same_records_or_a_list_that_reads_back(terms, tmp_path):
    command, clean = ["argot-perturb", "--terms", terms, "--spellings", 300], [{"text": "小薇信了"}]
    records = run(*command, stdin=clean).records
    assert records == [spelling.to_record() for spelling in spellings(terms, 300, clean)]
    (listed := tmp_path / "spellings.txt").write_text(run(*command, "--plain", stdin=clean).stdout, encoding="utf-8")
    assert read_terms(listed) == list(dict.fromkeys(record["text"] for record in records))


def test_options_that_do_not_go_together(terms):
    for options in (
        ["--terms", terms],
        ["--spellings", 5],
        ["--plain"],
        ["--terms", terms, "--spellings=5", "--variants=1"],
    ):
        assert "go together" in run("argot-perturb", *options, status=2).stderr


def test_a_blocklist_is_a_victim_that_changes_with_its_terms(terms):
    flipped, missed, cased = attack(f"keywords:{terms}", ["快来加我的微信吧", "今天天气很好", "VIP"])
    assert (flipped.status, missed.reason, cased.original_label) == ("success", "not flagged", "flagged")
    assert "微信" not in flipped.text
    terms.write_text("微信\n", encoding="utf-8")
    (other,) = attack(f"keywords:{terms}", ["快来加我的微信吧"])
    assert other.to_record()["attack"]["victim_identity"] != flipped.to_record()["attack"]["victim_identity"]
    assert "--victim: there is no file none.txt" in run("argot-rank", "--victim", "keywords:none.txt", status=2).stderr


def test_a_long_list_is_the_same_from_several_processes(terms):
    terms.write_text("\n".join(f"{number}号刷单" for number in range(600)), encoding="utf-8")
    one, two = (run("argot-perturb", "--terms", terms, "--spellings", 2, "--jobs", jobs).records for jobs in (1, 2))
    assert one == two
    assert len(one) == 1200
