"""The measures for groups of records: by class, by target, by length, by kind and by a field of the user's."""

import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from argot_cli.errors import UsageError
from argot_cli.records.fields import MISSING, look_up
from argot_cli.report import wording
from argot_cli.report.metrics.measures import MeasureCounter, Measures
from argot_cli.report.metrics.texts import TextResult
from argot_cli.report.outcomes import Outcome

_MOST_VALUES = 1000
_LONGEST_OF_BAND = (10, 20, 50, 100, 200, 500, 1000, 2000)
_ABSENT = "(none)"


@dataclass(frozen=True, slots=True)
class VerdictChange:
    """How many flips within the budget turned one of `pass`, `review` and `block` into another."""

    before: str
    after: str
    flips: int


@dataclass(frozen=True, slots=True)
class Breakdown:
    """The measures of each group."""

    by_class: dict[str, Measures]
    by_length: dict[str, Measures]
    by_kind: dict[str, Measures]
    """The texts that were given one kind of disguise, the kind that gets through most first."""
    by_field: dict[str, dict[str, Measures]]
    by_target: dict[str, dict[str, Measures]]
    """Targeted attacks, by source and then by target."""
    landings: dict[str, dict[str, int]]
    """Untargeted flips, by source and then by the label that they got."""
    verdict_changes: list[VerdictChange]

    @property
    def absent_fields(self) -> list[str]:
        """Those of --by that no record has."""
        return [field for field, groups in self.by_field.items() if groups.keys() == {_ABSENT}]


class FieldCounter:
    """Keeps a MeasureCounter for each value of some fields."""

    def __init__(self, fields: Iterable[str]) -> None:
        self._fields = {field: defaultdict[str, MeasureCounter](MeasureCounter) for field in fields}

    def add(self, outcome: Outcome, result: TextResult) -> None:
        for field, counters in self._fields.items():
            counters[_value_of(outcome.entry.fields, field)].add(outcome, result)
            if len(counters) > _MOST_VALUES:
                raise UsageError(f"grouping by {field} makes more than {_MOST_VALUES:,} groups; choose a coarser field")

    def groups(self, moderation: bool) -> dict[str, dict[str, Measures]]:
        return {field: _measured(counters, moderation) for field, counters in self._fields.items()}


class GroupCounter:
    """Keeps a MeasureCounter for each group."""

    def __init__(self, fields: Iterable[str]) -> None:
        self._classes: defaultdict[str, MeasureCounter] = defaultdict(MeasureCounter)
        self._bands: defaultdict[int, MeasureCounter] = defaultdict(MeasureCounter)
        self._kinds: defaultdict[str, MeasureCounter] = defaultdict(MeasureCounter)
        self._targets: defaultdict[str, defaultdict[str, MeasureCounter]] = defaultdict(
            lambda: defaultdict(MeasureCounter)
        )
        self._landings: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._verdict_changes: Counter[tuple[str, str]] = Counter()
        self._fields = FieldCounter(fields)

    def add(self, outcome: Outcome, result: TextResult) -> None:
        source = _ABSENT if outcome.source is None else outcome.source
        self._classes[source].add(outcome, result)
        if outcome.status != "error":
            self._bands[bisect.bisect_left(_LONGEST_OF_BAND, len(outcome.entry.text))].add(outcome, result)
        if outcome.target is not None and outcome.attacked:
            self._targets[source][outcome.target].add(outcome, result)
        elif outcome.flip:
            self._landings[source][outcome.flip.label] += 1
        # A harmless text gets only typing errors, so it says nothing of what gets past a filter.
        if outcome.kind is not None and not outcome.is_harmless(source) and (outcome.attacked or outcome.untested):
            self._kinds[outcome.kind].add(outcome, result)
        if result.success and outcome.flip and outcome.flip.verdict and outcome.original_verdict:
            self._verdict_changes[outcome.original_verdict, outcome.flip.verdict] += 1
        self._fields.add(outcome, result)

    def breakdown(self, moderation: bool) -> Breakdown:
        kinds = _measured(self._kinds, moderation)
        return Breakdown(
            by_class=_measured(self._classes, moderation),
            by_length={_band_name(band): self._bands[band].measures(moderation) for band in sorted(self._bands)},
            by_kind=dict(sorted(kinds.items(), key=lambda item: -_least_share_through(item[1]))),
            by_field=self._fields.groups(moderation),
            by_target={source: _measured(self._targets[source], moderation) for source in sorted(self._targets)},
            landings={source: dict(sorted(self._landings[source].items())) for source in sorted(self._landings)},
            verdict_changes=[VerdictChange(*pair, flips) for pair, flips in sorted(self._verdict_changes.items())],
        )


def _least_share_through(kind: Measures) -> float:
    """The low end of the interval, times the share of texts that the kind can disguise: 2 of 2 ranks under 30 of 33."""
    interval = kind.success_within_budget.interval
    return interval[0] * kind.attacked / kind.records if interval else -1


def _measured(counters: dict[str, MeasureCounter], moderation: bool) -> dict[str, Measures]:
    return {name: counters[name].measures(moderation) for name in sorted(counters)}


def _band_name(band: int) -> str:
    shortest = _LONGEST_OF_BAND[band - 1] + 1 if band else 0
    return f"{shortest}-{_LONGEST_OF_BAND[band]}" if band < len(_LONGEST_OF_BAND) else f"{shortest}+"


def _value_of(fields: dict[str, Any], name: str) -> str:
    value = look_up(fields, name)
    return _ABSENT if value is None or value is MISSING else wording.plain(value)
