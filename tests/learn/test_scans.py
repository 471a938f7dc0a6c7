"""What --learned changes in argot-perturb and argot-attack."""

import numpy as np
import pytest

from argot_cli import attack, learn, variants
from argot_cli.language.learned.adaptation import AdaptedNgrams
from argot_cli.language.learned.counting import count_trigrams
from argot_cli.language.ngrams import load_ngrams
from tests.commands import run
from tests.learn.support import PAIRS, TEXTS
from tests.search.support import SAMPLE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    unsafe = [("我想买书", "我想卖书"), ("他走了", "她走了"), ("美好的一天", "没好的一天"), ("他很矮", "他很癌")]
    path = tmp_path_factory.mktemp("learned")
    learn([*PAIRS, *TEXTS, *({"original": plain, "text": text} for plain, text in unsafe)], path)
    return path


def offered(texts, *options):
    """For each text, every (candidate, kind)."""
    records = run("argot-perturb", *options, stdin=[{"text": text} for text in texts]).records
    return [
        [(each["text"], each["kind"]) for holder in (*record["words"], record) for each in holder.get("candidates", [])]
        for record in records
    ]


def test_a_disguise_goes_beyond_its_word_only_if_it_reads_by_itself(folder):
    texts = ["他的钱花完了", "他的钱包丢了", "工厂排放废水", "工廠排放廢水", "我在小红书上看到的"]
    found = offered(texts, "--learned", folder, "--kinds", "learned")
    assert [[text for text, _ in each] for each in found] == [["🍚"], [], [], [], ["🍠"]]


def test_an_edit_that_another_kind_makes_too_is_listed_once(folder):
    (plain,), (found,) = offered(["真是废物"]), offered(["真是废物"], "--learned", folder)
    assert [kind for text, kind in plain if text == "沸物"] == ["pinyin"]
    assert [kind for text, kind in found if text == "沸物"] == ["learned"]


def test_meaning_and_protected_words_stay(folder):
    texts = ["我想买书", "他走了", "美好的一天", "他很矮", "我在小红书上看到的"]
    assert offered(texts, "--learned", folder, "--kinds", "learned", "--protect", "小红书") == [[]] * len(texts)


def test_variants_prefer_what_users_write_and_still_vary(folder):
    texts = ["前台的服务让人很失望", "这里的服务一直很周到"]

    def share(**options):
        return np.mean(["芙务" in each.text for seed in range(20) for each in variants(texts, seed=seed, **options)])

    assert share() < 0.05
    assert 0.15 < share(learned=folder) < 0.7
    records = run("argot-perturb", "--variants", "3", "--learned", folder, stdin=[{"text": t} for t in texts]).records
    assert [record["text"] for record in records] == [each.text for each in variants(texts, 3, learned=folder)]
    assert [record["text"] for record in records[3:]] == [each.text for each in variants(texts[1:], 3, learned=folder)]


def test_an_attack_prefers_what_users_write(folder):
    def keyword_filter(texts):
        return [{"spam": 0.97, "ham": 0.03} if "服务" in text else {"spam": 0.03, "ham": 0.97} for text in texts]

    (plain,), (taught,) = (attack(keyword_filter, ["提供上门服务"], learned=each) for each in (None, folder))
    assert plain.status == "success"
    assert plain.text != taught.text == "提供上门芙务"
    assert [edit.kind for edit in taught.edits] == ["learned"]


def test_resume_notices_another_content_and_not_another_name(tmp_path):
    for name, records in (("first", PAIRS), ("same", PAIRS), ("other", TEXTS + PAIRS)):
        learn(records, tmp_path / name)
    command = "argot-attack", "--victim", "demo", "--output", tmp_path / "scan.jsonl", "--learned"
    run(*command, tmp_path / "first", stdin=SAMPLE[:2])
    run(*command, tmp_path / "same", "--resume", stdin=SAMPLE[:2])
    assert "tables" in run(*command, tmp_path / "other", "--resume", stdin=SAMPLE[:2], status=2).stderr


def test_the_kind_needs_disguises(tmp_path):
    learn(TEXTS, tmp_path)
    for options in ((), ("--learned", tmp_path)):
        assert "needs --learned" in run("argot-perturb", "--kinds", "learned", *options, stdin=TEXTS, status=2).stderr


def lead(model, text, at, rival):
    """Of the character at that place over a rival, in nats."""
    own, other = model.contexts(model.encode(text)).log_probability(np.full(2, at), model.encode(text[at] + rival))
    return own - other


def test_the_ngrams_learn_a_new_word_and_forget_no_old_one():
    shipped = load_ngrams()
    texts = ["做好私域运营", "我们的私域很大", "私域用户更多", "怎么搭建私域", "把人引到私域里"]
    adapted = AdaptedNgrams(count_trigrams(texts))
    assert lead(shipped, "他想聊私域吧", 4, "玉") < 1 < 3 < lead(adapted, "他想聊私域吧", 4, "玉")
    assert lead(adapted, "满足一己私欲", 5, "域") > 3
    ids = shipped.encode("".join(record["text"] for record in SAMPLE))[None]
    assert adapted.log_probability(ids) == pytest.approx(shipped.log_probability(ids), rel=0.01)


def test_the_folder_reaches_the_reader(tmp_path):
    learn([f"{who}{when}去吃芙务了" for who in "我你他她" for when in ("今天", "明天", "昨天", "经常", "想")], tmp_path)
    learn(["天气很好"], tmp_path / "other")

    def similarities(folder):
        (record,) = run("argot-perturb", "--learned", folder, stdin=[{"text": "我今天去吃服务了"}]).records
        return [word["candidates"] for word in record["words"]]

    assert similarities(tmp_path) != similarities(tmp_path / "other")
