import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.records.entry import Entry
from argot_cli.report.metrics.runs import RunTracker
from argot_cli.report.outcomes import Outcome
from tests.commands import run
from tests.report.records import as_run, errored, flipped, held, marked, result_of, skipped

QUARTER_FLIPPED = as_run([flipped(queries=20), held(), held(), held(), skipped()])
ANY_GATE = ("--max-success-rate", "1")


def verdict(records, *options, status):
    done = run("argot-eval", "--quiet", *options, stdin=records, status=status)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == bool(status)
    return done.stderr


def test_the_limits_are_inclusive():
    verdict(QUARTER_FLIPPED, "--max-success-rate", "0.25", "--min-accuracy", "0.8", "--min-attacked", "4", status=0)


def test_one_line_names_every_failed_gate():
    line = verdict(
        QUARTER_FLIPPED, "--max-success-rate", "0.24", "--min-accuracy", "0.81", "--min-attacked", "5", status=3
    )
    assert "success is 25.0% (1 of 4), past the maximum of 24%" in line
    assert "clean accuracy is 80.0% (4 of 5), under the minimum of 81%" in line
    assert "4 texts attacked, under --min-attacked 5" in line


def test_the_gate_counts_flips_within_the_budget():
    verdict(QUARTER_FLIPPED, "--max-success-rate", "0", "--within-queries", "19", status=0)
    assert "within 20 queries" in verdict(
        QUARTER_FLIPPED, "--max-success-rate", "0", "--within-queries", "20", status=3
    )


@pytest.mark.parametrize("budget", [("--within-queries", "201"), ("--within-perturbation", "0.3")])
def test_a_budget_that_the_search_never_explored_is_refused(budget):
    assert "is more than the attack's --max-" in verdict(QUARTER_FLIPPED, *ANY_GATE, *budget, status=2)


def test_a_budget_of_one_query_could_never_fail_and_is_refused():
    assert "allows no disguise" in verdict(QUARTER_FLIPPED, *ANY_GATE, "--within-queries", "1", status=2)


def test_a_run_that_did_not_know_yet_whether_it_saw_scores_is_not_mixed():
    records = as_run([errored(), held()], scores=True)
    records[0]["attack"]["run"]["scores"] = None
    result = result_of(records, "--max-error-rate", "1")
    assert (result["warnings"], result["settings"]["scores"]) == ([], True)
    assert "|scores:true|" in result["signature"]


def test_the_limits_of_unlike_runs_are_those_that_all_of_them_reached():
    other = {"kinds": ["pinyin", "split"], "max_queries": 50, "min_readability": 0.7, "scores": False}
    result = result_of(as_run([held()], scores=True) + as_run([held()], **other), "--within-perturbation", "0.1")
    expected = {"perturbation": 0.1, "queries": 50, "kinds": ["pinyin"], "min_readability": 0.7, "scores": False}
    assert result["limits"] == expected | {
        "protected": None,
        "harmless_labels": [],
        "per_kind": False,
        "min_confidence": None,
    }


def test_the_answers_show_whether_a_run_of_the_first_release_saw_scores():
    scored = marked(held(), original={"label": "negative", "scores": {"negative": 0.9}})
    assert [result_of(as_run([record]))["limits"]["scores"] for record in (scored, held())] == [True, False]


def test_a_model_that_stops_flagging_fails():
    line = verdict(as_run([skipped(), skipped()]), "--min-accuracy", "0.5", status=3)
    assert "nothing was attacked" in line
    assert "clean accuracy is 0.0%" in line


def test_accuracy_cannot_pass_without_labels():
    assert "needs records with a true label" in verdict(as_run([held(label=None)]), "--min-accuracy", "0", status=3)


def test_empty_input_never_passes():
    assert "no records" in verdict("", *ANY_GATE, status=1)
    assert result_of("", status=1)["success_rate"] is None


def test_errors_win_over_a_failed_gate():
    records = as_run([*[flipped()] * 4, errored(reason="it died:\nline two")])
    assert "1 of 5 records ended in an error" in verdict(records, "--max-success-rate", "0", status=1)
    verdict(records, "--max-success-rate", "0", "--max-error-rate", "0.2", status=3)
    verdict(records, status=1)


def test_a_dead_shard_among_finished_ones_never_passes():
    records = as_run([held()] * 3) + as_run([held()] * 2, finished=False) + as_run([held()] * 4)
    assert "died part-way" in verdict(records, *ANY_GATE, status=1)
    verdict(records, *ANY_GATE, "--allow-partial", status=0)
    assert "warning: the records are not those of whole runs" in run("argot-eval", stdin=records).stderr


@given(st.lists(st.integers(1, 12), min_size=1, max_size=4), st.randoms())
def test_whole_runs_are_told_from_damaged_ones_in_any_order(sizes, chance):
    def complete(places):
        runs = RunTracker()
        for index, last in places:
            runs.add(Outcome(Entry({}, "", 0), "failure", index=index, last=last))
        return runs.run_info().complete

    places = [(index, index == size) for size in sizes for index in range(size + 1)]
    chance.shuffle(places)
    assert complete(places)
    assert not complete(places[1:])
    assert not complete([*places, places[0]])
    assert places[0] == places[1] or not complete([places[1], *places[1:]])


def test_runs_with_unlike_settings_are_noted():
    done = run("argot-eval", "--json", stdin=as_run([held()]) + as_run([held()], search="paper", seed=1))
    assert done.stderr == "argot-eval: warning: the records come from runs that differ in search\n"
    assert done.records[0]["settings"]["search"] == {"mixed": ["guided", "paper"]}


@pytest.mark.parametrize("share", ["nan", "20", "-0.1", "120%", "%"])
def test_a_limit_must_be_a_share(share):
    assert "0.2 or 20%" in run("argot-eval", "--max-success-rate", share, status=2).stderr


def test_a_share_may_be_a_percentage():
    assert result_of(as_run([held()]), "--within-perturbation", "7%")["budget"]["perturbation"] == 0.07
