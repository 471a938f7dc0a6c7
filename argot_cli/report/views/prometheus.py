"""Gauges in Prometheus's text format, for node_exporter's textfile collector."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import get_args

from argot_cli.records.printable import visible
from argot_cli.report.comparison.before_after import Finding
from argot_cli.report.evaluation import Report
from argot_cli.report.gates.checks import CheckState
from argot_cli.report.metrics.runs import setting_text
from argot_cli.report.views import figures
from argot_cli.report.views.decisions import runs

Labels = Mapping[str, str]
Series = list[tuple[Labels, float | None]]


def render(report: Report, name: str) -> str:
    """`name` labels every sample, so that several reports can share one collector."""
    lines: list[str] = []
    for metric, meaning, series in itertools.chain(_gauges(report), _decision_gauges(report)):
        # A measure with nothing to measure is left out: a 0 would read as a robust model.
        samples = [(labels, value) for labels, value in series if value is not None]
        if samples:
            lines += (f"# HELP argot_{metric} {meaning}", f"# TYPE argot_{metric} gauge")
            lines += (f"argot_{metric}{{{_labels({'report': name, **labels})}}} {value}" for labels, value in samples)
    return "\n".join(lines) + "\n"


def _gauges(report: Report) -> Iterator[tuple[str, str, Series]]:
    summary, verdict, replay = report.summary, report.verdict, report.replay
    overall, classes = summary.overall, summary.breakdown.by_class
    about = {"victim": figures.victims(summary), "signature": summary.run_info.signature}
    yield "info", "What was measured.", [(about, 1)]
    states: Series = [({"state": state}, int(state == verdict.state)) for state in (*get_args(CheckState), "ungated")]
    yield "verdict", "1 for the verdict's state.", states
    stated = asdict(verdict.limits) | {"per_kind": verdict.limits.per_kind or None}
    limits = {name: setting_text(value) for name, value in stated.items() if value not in (None, [])}
    yield "limits_info", "The limits that the verdict holds within.", [(limits, 1)]
    yield (
        "check_passed",
        "1 if the check passed.",
        [({"check": c.name}, int(c.state == "passed")) for c in verdict.checks],
    )
    counts = {
        "success": overall.successes,
        "failure": overall.failures,
        "skipped": overall.skipped,
        "error": overall.errors,
    }
    yield "records", "Records, by status.", [({"status": status}, count) for status, count in counts.items()]
    for metric, meaning, value in (
        ("complete", "1 if every run finished.", int(summary.run_info.complete)),
        ("untested_records", "Skipped records that should have been attacked.", overall.untested),
        ("victim_noisy", "1 if the victim's scores for one text vary.", int(summary.run_info.noisy)),
        ("victim_broken", "1 if the victim was found broken.", int(summary.run_info.broken_victim is not None)),
        ("success_ratio", "Flips over attacked texts.", overall.success_rate),
        ("success_within_budget_ratio", "The same, within the budget.", overall.success_within_budget.rate),
        ("clean_accuracy_ratio", "Accuracy on labelled originals.", overall.clean_accuracy.rate),
        ("accuracy_under_attack_ratio", "The same, with flips as mistakes.", overall.accuracy_under_attack.rate),
        ("recall_ratio", "Harmful texts flagged as posted.", overall.recall.rate),
        ("recall_under_attack_ratio", "The same, after flips within the budget.", overall.recall_under_attack.rate),
        ("false_positive_ratio", "Harmless texts flagged as posted.", overall.false_positive_rate.rate),
        ("false_positive_under_attack_ratio", "The same, after flips.", overall.false_positive_rate_under_attack.rate),
        ("perturbation_ratio", "Mean perturbation of the flips.", overall.perturbation),
        ("readability_ratio", "Mean readability of the flips.", overall.readability),
        ("median_cost_perturbation_ratio", "Limit that flips half; 0 is one edit.", summary.perturbation_cost.median),
        ("median_cost_queries", "Queries that flip half.", summary.query_cost.median),
        ("queries_per_text", "Mean queries for an attacked text.", overall.queries),
        ("queries_spent", "Queries of argot-attack and argot-rank.", overall.total_queries + overall.rank_queries),
        ("duration_seconds", "The attack's time.", overall.seconds),
        ("replay_still_work_ratio", "Saved attacks that still work.", replay.still_work.rate if replay else None),
    ):
        yield metric, meaning, [({}, value)]
    by_class: Series = [({"class": name}, group.success_rate) for name, group in classes.items()]
    yield "class_success_ratio", "Flips over attacked texts, by class.", by_class
    yield "kind_edits_ratio", "Each kind's share of the edits.", [({"kind": k.kind}, k.share) for k in summary.kinds]


def _decision_gauges(report: Report) -> Iterator[tuple[str, str, Series]]:
    summary = report.summary
    kinds = {name: kind.success_within_budget for name, kind in summary.breakdown.by_kind.items()}
    yield from _with_interval(
        "kind_success",
        "Flips within the budget, of the texts given this kind alone.",
        [({"kind": name}, rate.rate, rate.interval) for name, rate in kinds.items()],
    )
    changes = summary.breakdown.verdict_changes
    yield (
        "verdict_flips",
        "Flips within the budget, by verdict.",
        [({"from": c.before, "to": c.after}, c.flips) for c in changes],
    )
    each_run: Series = [
        (
            {
                "run": str(number),
                "date": run.key.date,
                "name": run.key.name,
                "victim": run.key.victim,
                "measure": share,
            },
            run.measures.share(share).rate,
        )
        for number, run in enumerate(summary.runs, 1)
        for share in runs.shares(summary)
        if len(summary.runs) > 1
    ]
    yield "run_ratio", "A share in each of several runs.", each_run
    compared = report.compared
    for name, found in (
        ("baseline", report.verdict.comparisons),
        ("compare", compared.differences if compared else []),
    ):
        differences = [({"measure": item.name}, item.difference, item.interval) for item in found]
        yield from _with_interval(f"{name}_difference", f"A share now, less that in --{name}.", differences)
    if compared:
        findings: Series = [({"finding": name}, int(name == compared.finding)) for name in get_args(Finding)]
        yield "compare_finding", "1 for how this run stands against --compare.", findings
        texts: Series = [({"change": name}, compared.texts.count(fixed=name == "fixed")) for name in ("fixed", "broke")]
        yield "compare_texts", "Texts that fared better or worse than in --compare.", texts


def _with_interval(
    metric: str, meaning: str, shares: Sequence[tuple[Labels, float | None, tuple[float, float] | None]]
) -> Iterator[tuple[str, str, Series]]:
    yield f"{metric}_ratio", meaning, [(labels, share) for labels, share, _ in shares]
    for end, name in enumerate(("low", "high")):
        ends: Series = [(labels, interval[end]) for labels, _, interval in shares if interval]
        yield f"{metric}_{name}_ratio", f"The {name} end of its 95% interval.", ends


def _labels(labels: Labels) -> str:
    def escaped(value: str) -> str:
        return visible(value).replace("\\", "\\\\").replace('"', '\\"')

    return ",".join(f'{name}="{escaped(value)}"' for name, value in labels.items())
