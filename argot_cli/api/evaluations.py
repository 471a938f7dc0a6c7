"""`evaluate`: argot-eval as a function."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Unpack

from argot_cli.api.inputs import HasRecord, entries_of
from argot_cli.api.keywords import Keywords
from argot_cli.api.options import ARGUMENTS, EvaluateOptions, GateOptions, ReviewOptions, VictimOptions, ViewOptions
from argot_cli.arguments import argument_names, naming_arguments
from argot_cli.errors import UsageError
from argot_cli.records.specs import InputSpec
from argot_cli.report import evaluation
from argot_cli.report.comparison.before_after import BeforeAndAfter
from argot_cli.report.gates.verdict import VerdictState
from argot_cli.report.language import translated
from argot_cli.report.metrics.history import RunResult
from argot_cli.report.metrics.measures import Measures
from argot_cli.report.settings import EvaluationSettings, ReplaySettings, ReviewSettings, ViewSettings
from argot_cli.report.views import as_json, markdown
from argot_cli.report.views.destinations import check_destinations
from argot_cli.report.views.publish import publish


@dataclass(frozen=True, slots=True)
class Evaluation(Measures):
    """The measures of an attack, and the verdict of its gates. A notebook shows it as a report."""

    verdict: VerdictState
    """`passed` or `failed`; `unreliable` if the result cannot be trusted; `refused` if a gate cannot judge it; and
    `ungated` if no gate was given."""
    problems: tuple[str, ...]
    """Why the verdict is `failed`, `unreliable` or `refused`."""
    warnings: tuple[str, ...]
    _report: evaluation.Report = field(repr=False, compare=False)
    _language: str = field(repr=False, compare=False)

    @property
    def compared(self) -> BeforeAndAfter | None:
        """With `compare`: the `finding`, the `differences`, and the `texts` that were `fixed` and that `broke`."""
        return self._report.compared

    @property
    def by_kind(self) -> dict[str, Measures]:
        """After `attack(per_kind=True)`: the measures of each kind of disguise, the worst first."""
        return self._report.summary.breakdown.by_kind

    @property
    def runs(self) -> list[RunResult]:
        """Each run among the results, oldest first, with its `key` (date, name and victim) and its `measures`."""
        return self._report.summary.runs

    @property
    def passed(self) -> bool:
        """True only if a gate was given, the result can be trusted, and every gate held."""
        return self.verdict == "passed"

    def raise_for_verdict(self) -> None:
        """Raise where `argot-eval` would exit with an error: GateError if a gate failed, or else another ArgotError."""
        with naming_arguments(ARGUMENTS):
            self._report.verdict.enforce()

    def to_dict(self) -> dict[str, Any]:
        """What `argot-eval --json` prints. Saved as JSON, it is the `baseline` of a later run."""
        result: dict[str, Any] = json.loads(as_json.render(self._report))
        return result

    def _repr_markdown_(self) -> str:
        with translated(self._language):
            return markdown.render(self._report, ViewSettings().examples)


def evaluate(results: Iterable[HasRecord | Mapping[str, Any]], **options: Unpack[EvaluateOptions]) -> Evaluation:
    """Measure the results of an attack in one pass, and hold them to gates.

    results: what `attack` yields, or the records that `argot-attack` wrote. With `victim`, also what `variants`
        yields, or records with `original`.
    options: those of `argot-eval`, with the same defaults, such as within_perturbation, within_queries,
        max_success_rate, min_accuracy, min_attacked, baseline, by, html, and victim for a replay. `compare` takes a
        file or the results of an earlier attack.

    A failed gate raises nothing: see `passed` and `raise_for_verdict`. A wrong argument raises UsageError before the
    first result is taken, so no query is spent.
    """
    with naming_arguments(ARGUMENTS):
        keywords = Keywords("evaluate", options, EvaluateOptions)
        views = ViewSettings(quiet=True, **keywords.of(ViewOptions))
        settings = EvaluationSettings(
            **keywords.of(GateOptions),
            harmless_label=keywords.filter_spec().harmless_names(keywords.label_map()),
            examples=views.examples_needed,
            segmenter=keywords.segmenter_spec(),
            review=ReviewSettings(**keywords.of(ReviewOptions)),
            replay=_replay_settings(keywords),
        )
        check_destinations(views, keywords.get("replayed"), filter(None, [settings.baseline, settings.compare_file]))
        with translated(views.language):
            report = evaluation.evaluate(entries_of("results", results, InputSpec()), settings)
            publish(report, views)
    return Evaluation(
        **{measure.name: getattr(report.summary.overall, measure.name) for measure in fields(Measures)},
        verdict=report.verdict.state,
        problems=tuple(argument_names(problem, ARGUMENTS) for problem in report.verdict.problems),
        warnings=tuple(argument_names(warning, ARGUMENTS) for warning in report.verdict.warnings),
        _report=report,
        _language=views.language,
    )


def _replay_settings(keywords: Keywords) -> ReplaySettings | None:
    if (address := keywords.get("victim")) is not None:
        victim, labels = keywords.victim_spec(address), keywords.label_map()
        defence = keywords.filter_spec().for_report(victim.restore).load(victim.restore, labels)
        return ReplaySettings(victim, labels, keywords.get("replayed"), defence)
    for name in ("replayed", *VictimOptions.__annotations__):
        if keywords.get(name):
            raise UsageError(f"{name} needs victim")
    keywords.filter_spec().for_report(restore=False).check_unused()
    return None
