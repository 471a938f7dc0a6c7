"""The result for programs, which is also the baseline of a later run."""

import json
from dataclasses import asdict
from typing import Any

from argot_cli import __version__
from argot_cli.records.codec import escape_controls
from argot_cli.report.comparison.before_after import BeforeAndAfter
from argot_cli.report.comparison.changes import ChangedText
from argot_cli.report.comparison.counts import FORMAT
from argot_cli.report.evaluation import Report
from argot_cli.report.gates.baseline import stored_texts
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.decisions import kinds
from argot_cli.report.views.decisions.runs import unlike


def render(report: Report) -> str:
    summary, verdict, runs = report.summary, report.verdict, report.summary.run_info
    result = {
        "format": FORMAT,
        "version": __version__,
        "verdict": verdict.state,
        "limits": verdict.limits,
        **asdict(summary.overall),
        "budget": summary.budget._asdict(),
        "harmless_label": summary.harmless_label,
        "median_cost": {"perturbation": summary.perturbation_cost.median, "queries": summary.query_cost.median},
        "victims": runs.victims,
        "runs": _runs(summary),
        "noisy": runs.noisy,
        "broken_victim": runs.broken_victim,
        "complete": runs.complete,
        "settings": runs.settings,
        "signature": runs.signature,
        "checks": verdict.checks,
        "warnings": verdict.warnings,
        "comparisons": verdict.comparisons,
        "compared": report.compared and _compared(report.compared),
        "advice": kinds.advice(summary),
        "replay": report.replay,
        "review": report.review,
        "kinds": summary.kinds,
        "words": summary.words,
        "substitutions": summary.substitutions,
        "undisguised": summary.undisguised,
        "reasons": summary.reasons,
        **asdict(summary.breakdown),
        **_curves(summary),
        "flips_by_cost": {
            "perturbation_permille": sorted(summary.costs.permille.items()),
            "queries": sorted(summary.costs.queries.items()),
        },
        "texts": stored_texts(summary.texts.in_order()),
    }
    line = json.dumps(result, ensure_ascii=False, default=asdict) + "\n"
    return escape_controls(line.encode(errors="backslashreplace")).decode()


def _curves(summary: Summary) -> dict[str, Any]:
    return {"success_by_perturbation": summary.perturbation_cost.curve, "success_by_queries": summary.query_cost.curve}


def _runs(summary: Summary) -> list[dict[str, Any]]:
    return [
        {
            **{name: part or None for name, part in run.key._asdict().items()},
            "described": run.described,
            "complete": run.info.complete,
            "broken_victim": run.info.broken_victim,
            "unlike_settings": unlike(run, summary),
            **asdict(run.measures),
        }
        for run in summary.runs
    ]


def _compared(compared: BeforeAndAfter) -> dict[str, Any]:
    def listed(texts: list[ChangedText]) -> list[dict[str, Any]]:
        return [{name: value for name, value in asdict(text).items() if name != "pieces"} for text in texts]

    earlier, texts = compared.earlier, compared.texts
    return {
        "finding": compared.finding,
        "paired": compared.paired,
        "differences": compared.differences,
        "shared_texts": texts.shared,
        "fixed": texts.count(fixed=True),
        "broke": texts.count(fixed=False),
        "changes": texts.counts,
        "fixed_texts": listed(texts.fixed),
        "broke_texts": listed(texts.broke),
        "before": {**asdict(earlier.overall), "runs": _runs(earlier), **_curves(earlier)},
    }
