"""The result for programs, which is also the baseline of a later run."""

import json
from dataclasses import asdict

from argot_cli import __version__
from argot_cli.records.codec import escape_controls
from argot_cli.report.evaluation import Report
from argot_cli.report.gates.baseline import FORMAT


def render(report: Report) -> str:
    summary, verdict, runs = report.summary, report.verdict, report.summary.run_info
    result = {
        "format": FORMAT,
        "version": __version__,
        "verdict": verdict.state,
        "limits": verdict.limits,
        **asdict(summary.overall),
        "budget": summary.budget._asdict(),
        "median_cost": {"perturbation": summary.perturbation_cost.median, "queries": summary.query_cost.median},
        "victims": runs.victims,
        "noisy": runs.noisy,
        "broken_victim": runs.broken_victim,
        "complete": runs.complete,
        "settings": runs.settings,
        "signature": runs.signature,
        "checks": verdict.checks,
        "warnings": verdict.warnings,
        "comparisons": verdict.comparisons,
        "replay": report.replay,
        "review": report.review,
        "kinds": summary.kinds,
        "words": summary.words,
        "substitutions": summary.substitutions,
        "undisguised": summary.undisguised,
        "reasons": summary.reasons,
        **asdict(summary.breakdown),
        "success_by_perturbation": summary.perturbation_cost.curve,
        "success_by_queries": summary.query_cost.curve,
        "flips_by_cost": {
            "perturbation_permille": sorted(summary.costs.permille.items()),
            "queries": sorted(summary.costs.queries.items()),
        },
    }
    line = json.dumps(result, ensure_ascii=False, default=asdict) + "\n"
    return escape_controls(line.encode(errors="backslashreplace")).decode()
