"""Each run's own measures, for a trend over nights or a table of victims."""

from dataclasses import dataclass

from argot_cli.report.metrics.measures import MeasureCounter, Measures
from argot_cli.report.metrics.runs import RunInfo, RunTracker
from argot_cli.report.metrics.texts import TextResult
from argot_cli.report.outcomes import Outcome, RunKey
from argot_cli.report.settings import EvaluationSettings
from argot_cli.search.settings import NO_LABEL


@dataclass(frozen=True, slots=True)
class RunResult:
    """One run, in brief."""

    key: RunKey
    described: bool
    """Whether the rest of the report, and its gates, take in this run's records."""
    measures: Measures
    info: RunInfo


class RunCounter:
    """The measures of some records, and what is known of the runs that wrote them."""

    def __init__(self, settings: EvaluationSettings) -> None:
        self._measures, self._tracker = MeasureCounter(), RunTracker()
        self.moderation = bool(set(settings.harmless_label) - {NO_LABEL})

    def add(self, outcome: Outcome, result: TextResult) -> None:
        self._measures.add(outcome, result)
        self._tracker.add(outcome)
        self.moderation = self.moderation or outcome.shows_moderation

    def measures(self) -> Measures:
        return self._measures.measures(self.moderation)

    def run_info(self) -> RunInfo:
        return self._tracker.run_info()

    def result(self, key: RunKey, described: bool) -> RunResult:
        return RunResult(key, described, self.measures(), self.run_info())
