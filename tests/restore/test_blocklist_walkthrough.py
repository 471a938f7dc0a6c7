import json
import re
import sys

from argot_cli import attack, evaluate, learn
from tests.commands import ROOT, run

PAGE = (ROOT / "docs" / "blocklists.md").read_text(encoding="utf-8")
TERMS = ["兼职", "刷单", "微信"]
SPAM = [
    f"{opening}{offer}"
    for opening in ("朋友们看过来，", "最近有空的话，", "机会难得，")
    for offer in ("在家就能做的兼职了解一下", "帮店铺刷单每天都有收入", "想了解的可以加我微信详聊")
]
CLEAN = ["他在村里很有威信", "这个价格简直太便宜了", "今天的天气很好"]


def blocks(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL))


def test_every_command_runs_and_the_filter_helps(tmp_path):
    for name, lines in (("terms", TERMS), ("spam", SPAM), ("clean", CLEAN)):
        (tmp_path / f"{name}.txt").write_text("\n".join(lines), encoding="utf-8")
    result = run("bash", "-eo", "pipefail", "-c", blocks("sh"), cwd=tmp_path)
    before, after = (
        evaluate(map(json.loads, (tmp_path / f"{name}.jsonl").read_bytes().splitlines()))
        for name in ("before", "after")
    )
    assert before.success_rate == 1
    assert (after.attacked, after.errors) == (len(SPAM), 0)
    assert after.queries is None or after.queries > before.queries
    assert not any(text in result.stdout for text in CLEAN)
    assert {*TERMS, "薇信"} <= {*(tmp_path / "longer.txt").read_text(encoding="utf-8").split("\n")}


def test_the_production_rule_catches_a_disguise():
    assert run(sys.executable, "-c", blocks("python")).stdout == "True\n"


def test_the_terms_reach_the_filter_and_the_identity_of_the_run(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("蓝鲸贷\n", encoding="utf-8")
    (posts := tmp_path / "posts.txt").write_text("缺钱就找蓝京贷\n", encoding="utf-8")
    victim = ["--victim", f"keywords:{terms}", "--restore"]
    ranked = [run("argot-rank", *victim, *options, posts).records[0] for options in ([], ["--terms", terms])]
    assert [record["prediction"]["label"] for record in ranked] == ["unflagged", "flagged"]
    scan = ["argot-attack", *victim, "--max-queries", 10, "--output", tmp_path / "scan.jsonl", posts]
    run(*scan, "--terms", terms)
    assert "tables" in run(*scan, "--resume", status=2).stderr
    (result,) = attack(victim[1], ["缺钱就找蓝京贷"], restore=True, terms=["蓝鲸贷"], max_queries=10)
    assert result.original_label == "flagged"


def test_what_was_learned_reaches_the_filter(tmp_path):
    (terms := tmp_path / "terms.txt").write_text("微信\n", encoding="utf-8")
    posts = [
        {"text": f"{opening}加我绿泡泡", "original": f"{opening}加我微信"}
        for opening in ("请", "快", "记得", "可以") * 5
    ]
    learn(posts, tmp_path / "learned")
    for learned, label in ((None, "unflagged"), (tmp_path / "learned", "flagged")):
        (result,) = attack(f"keywords:{terms}", ["加我绿泡泡"], restore=True, learned=learned, max_queries=2)
        assert result.original_label == label
