"""What holds for both searches."""

import json
import random

import pytest

from tests.commands import jsonl, run
from tests.search import victim
from tests.search.support import FILLER, SAMPLE, assert_valid_flip, own_queries, reviews, scan, served, without_times

both_searches = pytest.mark.parametrize("search", ["--search=guided", "--search=paper"])


def holding(records, *options):
    """A scan of a working victim that cannot be fooled, since what it looks for is never edited."""
    return scan("any", records, "--protect", ",".join(victim.FAULTS), *options)


def through(*commands, records):
    text = jsonl(records)
    for command in commands:
        text = run(*command, stdin=text).stdout
    return text


@both_searches
def test_the_five_commands_compose(search):
    stages = [["argot-segment"], ["argot-rank", "--victim=demo"], ["argot-perturb"]]
    attacked = run("argot-attack", "--victim=demo", search, stdin=through(*stages, records=SAMPLE))
    for record in attacked.records:
        if record["attack"]["status"] == "success":
            assert_valid_flip(record["text"], record["attack"], 0.25)
    assert json.loads(run("argot-eval", "--json", stdin=attacked.stdout).stdout)["success_rate"] > 0.7


@both_searches
def test_it_finds_the_one_character_that_matters(search):
    result = scan("plain", reviews(20), search)
    assert len(result.successes) == 20
    for attack in result.successes:
        (edit,) = attack["edits"]
        assert set(edit["from"]) & set(victim.FAULTS)


@both_searches
@pytest.mark.parametrize("most", [1, 2, 5, 20])
def test_the_query_limit_is_never_passed_and_a_text_holds_only_if_a_disguise_was_sent(search, most):
    attacks = holding(reviews(6), search, "--max-queries", most).attacks
    expected = ("failure", most, "--max-queries was reached", None)
    # The paper's search first spends a query on deleting each word.
    if most == 1 or (search == "--search=paper" and most <= 5):
        expected = ("skipped", most, "--max-queries was reached before any disguise was sent", True)
    assert {(each["status"], own_queries(each), each["reason"], each.get("untested")) for each in attacks} == {expected}


@both_searches
def test_a_text_that_cannot_be_disguised_has_not_held(search):
    records = [{"text": "The room was dirty."}, {"text": "12345"}, *reviews(1), {"text": "很好", "label": "negative"}]
    *foreign, attacked, misclassified = scan("plain", records, search).attacks
    assert {(attack["status"], attack["reason"], attack["untested"]) for attack in foreign} == {
        ("skipped", "nothing in the text can be disguised", True)
    }
    assert "untested" not in attacked | misclassified


def test_disguises_answered_from_the_cache_count_as_sent():
    first, second = holding(reviews(1) * 2, "--search=paper").attacks
    assert (first["status"], second["status"], own_queries(second)) == ("failure", "failure", 1)


@pytest.mark.parametrize(("behaviour", "scores"), [("plain", True), ("labels", False)])
def test_every_record_says_whether_the_scan_saw_scores_and_which_victim_it_was(behaviour, scores):
    attacks = scan(behaviour, [{"text": ""}, *reviews(2), {"text": ""}]).attacks
    assert [attack["run"]["scores"] for attack in attacks] == [scores] * 4
    (identity,) = {attack["victim_identity"] for attack in attacks}
    assert identity != scan("rounded", reviews(1)).attacks[0]["victim_identity"]


@both_searches
def test_a_victim_that_holds_is_given_up_on(search):
    for attack in holding(reviews(3), search).attacks:
        assert attack["status"] == "failure"
        assert 10 < own_queries(attack) < 1000


@both_searches
def test_a_victim_that_answers_every_text_alike_has_not_held(search):
    result = run("argot-attack", "--victim", served("unshakeable"), search, stdin=reviews(2), status=1)
    assert [record["attack"]["status"] for record in result.records] == ["error"] * 2


@both_searches
def test_one_edit_is_allowed_whatever_the_limit_and_two_are_not(search):
    one, two = scan("plain", [{"text": "服务太差了"}, {"text": "服务太差了，房间非常脏"}], search, limit=0.01).attacks
    assert (one["status"], two["status"]) == ("success", "failure")


@both_searches
@pytest.mark.parametrize("limit", [0.05, 0.2, 1])
def test_any_text_gets_a_true_verdict(search, limit):
    chance = random.Random(limit)
    parts = [
        *FILLER.split("，"),
        "太差",
        "很脏",
        "慢",
        "吵吵",
        "服務太貴",
        "🙂",
        "𠮷",
        "\n",
        " ",
        "A1",
        "，",
        "\u2028",
        ">>",
    ]
    records = [{"text": "".join(chance.choices(parts, k=chance.randint(0, 12)))} for _ in range(40)]
    result = scan("plain", records, search, "--max-queries=150", "--kinds=all", limit=limit)
    assert len(result.successes) > 5
    assert {attack["status"] for attack in result.attacks} <= {"success", "failure", "skipped"}


@both_searches
def test_a_target_is_reached_and_the_records_own_comes_first(search):
    text = "昨天故事里的那个人要求我们对他说实话，子女都很好，他才放心"
    records = [{"text": text}, {"text": text, "target": "money"}, {"text": text, "target": "food"}]
    sport, money, food = scan("topics", records, search, "--target=sport", "--min-readability=0.5").attacks
    assert (sport["label"], food["reason"]) == ("sport", "already has the target label")
    assert money["target"] == "money"
    assert search == "--search=paper" or money["label"] == "money"


@both_searches
def test_a_vetoed_candidate_is_not_used(search):
    (record,) = run("argot-perturb", stdin=[{"text": "这家酒店的服务太差了"}]).records
    record["candidates"] = []
    for word in record["words"]:
        if "差" in word["text"]:
            word["candidates"] = [each for each in word["candidates"] if "差" not in each["text"]][-1:]
            kept, vetoed = word["candidates"][0]["text"], word
    assert kept in scan("plain", [record], search).attacks[0]["text"]
    vetoed["candidates"] = []
    assert scan("plain", [record], search).attacks[0]["status"] == "failure"


@both_searches
def test_a_records_importance_says_where_to_begin(search):
    (record,) = run("argot-segment", stdin=[{"text": f"{FILLER}服务太差了"}]).records
    for word in record["words"]:
        word["importance"] = 9 if word["text"] == "沙滩" else 0
    first_attempt = scan("plain", [record], search).requests[1][0]
    assert "沙滩" not in first_attempt
    assert first_attempt.startswith(FILLER.partition("沙滩")[0])


def test_importance_must_be_a_number():
    record = {"text": "很差", "words": [{"text": "很差", "start": 0, "end": 2, "importance": "high"}]}
    assert (
        "words[0].importance must be a number" in run("argot-attack", "--victim=demo", stdin=[record], status=1).stderr
    )


@both_searches
def test_batching_changes_nothing(search):
    def attack(*options):
        return without_times(run("argot-attack", "--victim", served("plain"), search, *options, stdin=records).records)

    records = reviews(50) + reviews(30, tail="，电梯太慢，房间很吵") + SAMPLE
    assert attack("--batch-size=1") == attack("--batch-size=7", "--concurrency=3") == attack()


def test_skipped_records_say_why_and_cost_little():
    records = [
        {"text": "服务太差了", "label": "negative"},
        {"text": "房间很好", "label": "negative"},
        {"text": "房间很大", "label": "positive"},
        {"text": " "},
    ]
    _, *skipped = scan("plain", records, "--only-label=negative").attacks
    assert [(attack["status"], attack["reason"], own_queries(attack)) for attack in skipped] == [
        ("skipped", "already misclassified", 1),
        ("skipped", "left out by --only-label", 0),
        ("skipped", "the text is empty", 0),
    ]


def test_a_repeated_text_asks_for_its_original_again_and_little_else():
    first, second = scan("plain", reviews(1) * 2, "--search=paper").attacks
    assert first["text"] == second["text"]
    assert 1 <= own_queries(second) <= 2 < own_queries(first)


def test_a_dry_run_states_the_most_that_a_run_can_cost():
    (estimate,) = run("argot-attack", "--victim=demo", "--dry-run", "--max-queries=50", stdin=reviews(7)).records
    own, checks, follow_up = 7 * 50, 20, 603
    assert (estimate["records"], estimate["queries_spent"]) == (7, 1)
    assert estimate["max_total_queries"] == own + checks + follow_up


def test_the_papers_search_needs_scores():
    result = run("argot-attack", "--victim", served("labels"), "--search=paper", stdin=reviews(1), status=2)
    assert "use --search guided" in result.stderr


def test_rank_gives_the_log_odds_that_deleting_a_word_moves():
    (record,) = run("argot-rank", "--victim", served("plain"), stdin=[{"text": "房间很好，可是太差"}]).records
    assert record["prediction"]["label"] == "negative"
    assert own_queries(record["prediction"]) == 1 + len(record["words"])
    for word in record["words"]:
        assert word["importance"] == pytest.approx(3 * ("差" in word["text"]), abs=1e-5)


@both_searches
def test_a_flip_that_needs_too_many_disguises_to_read_is_no_success(search):
    records = [{"text": "又差又慢，房间太吵太脏，很贵很差，太慢太吵，太脏了"}]
    assert not scan("plain", records, search, limit=1).successes
    (attack,) = scan("plain", records, search, "--min-readability=0", limit=1).successes
    assert attack["readability"] < 0.8
