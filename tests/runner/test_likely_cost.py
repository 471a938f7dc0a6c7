"""--dry-run's likely cost. Its rule is fitted to other victims than the demo model."""

from argot_cli.paths import SHARE
from tests.commands import run

REVIEWS = SHARE / "demo/reviews.jsonl"


def dry_run(*options, corpus=(REVIEWS,)):
    (fields,) = run("argot-attack", "--victim=demo", "--dry-run", *options, *corpus).records
    return fields


def test_the_range_holds_the_bill_and_is_far_below_the_ceiling():
    fields = dry_run()
    likely = fields["likely_queries"]
    bill = sum(record["attack"]["queries"] for record in run("argot-attack", "--victim=demo", REVIEWS).records)
    assert likely["low"] <= bill <= likely["high"] < fields["max_total_queries"] / 10
    assert fields["queries_spent"] == 1


def test_it_follows_the_options_and_keeps_to_the_limits():
    usual = dry_run()["likely_queries"]["estimate"]
    assert dry_run("--only-label=negative")["likely_queries"]["estimate"] < usual
    assert dry_run("--search=paper")["likely_queries"]["estimate"] > usual
    assert dry_run("--max-total-queries=100")["likely_queries"]["high"] == 100
    tight = dry_run("--max-queries=2")
    assert tight["likely_queries"]["high"] == 2 * tight["attackable"] + 20


def test_no_records_cost_nothing():
    likely = dry_run(corpus=())["likely_queries"]
    assert (likely["low"], likely["estimate"], likely["high"]) == (0, 0, 0)
