"""The geometry of the page's charts, in per cent of a plot's width and height."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from argot_cli.report.language import _
from argot_cli.report.metrics.costs import CostCurve
from argot_cli.report.metrics.history import RunResult
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.views.decisions import runs
from argot_cli.report.wording import capitalised, limit_percent, measure_name, percent, perturbation_limit, queries


class AxisTick(NamedTuple):
    x: float
    text: str


class ChartDot(NamedTuple):
    x: float
    y: float
    text: str
    interval: tuple[float, ...] = ()


class Chart(NamedTuple):
    title: str
    axis: str
    dots: list[ChartDot]
    ticks: list[AxisTick]
    budget: float | None = None
    earlier: Sequence[ChartDot] = ()
    """The same curve in the run that this one is compared with."""
    top: float = 1
    """The share at the top of the plot."""


def curves(summary: Summary, earlier: Summary | None) -> list[Chart]:
    if not summary.overall.attacked or not summary.run_info.searched:
        return []
    return [
        _perturbation_curve(
            summary.perturbation_cost, earlier.perturbation_cost if earlier else None, summary.budget.perturbation
        ),
        _query_curve(summary.query_cost, earlier.query_cost if earlier else None, summary.budget.queries),
    ]


def trends(summary: Summary) -> list[Chart]:
    """One chart for each main share, over the sound runs, if there is one a day."""
    sound = [run for run in summary.runs if run.key.date and not runs.faults(run, summary)]
    if len({run.key.date for run in sound}) != len(sound):
        return []
    return [chart for share in runs.shares(summary) for chart in _trend(summary, share, sound)]


def _trend(summary: Summary, share: str, sound: Sequence[RunResult]) -> Iterator[Chart]:
    known = [(run.key.date, rate, rate.interval) for run in sound if (rate := run.measures.share(share)).interval]
    if len(known) < 2:
        return
    highest = max(point[2][1] for point in known)
    top = next(top for top in (0.02, 0.04, 0.1, 0.2, 0.4, 1) if top >= highest)
    dots = [
        ChartDot(
            round(5 + 90 * place / (len(known) - 1), 2),
            round(100 * rate.count / rate.of / top, 2),
            f"{date}: {percent(rate.rate)}",
            tuple(round(100 * end / top, 2) for end in interval),
        )
        for place, (date, rate, interval) in enumerate(known)
    ]
    ticks = [AxisTick(dots[end].x, known[end][0]) for end in (0, -1)]
    title = capitalised(measure_name(share, summary.budget, summary.run_info.searched))
    yield Chart(title, _("Each run that can be compared, in order"), dots, ticks, top=top)


def _perturbation_curve(cost: CostCurve, earlier: CostCurve | None, budget: float | None) -> Chart:
    widest = cost.curve[-1].limit or 1
    step = next(step for step in (1, 2, 5, 10, 20) if widest * 100 / step <= 6)
    ticks = [share / 100 for share in range(0, math.floor(widest * 100 + 1e-6) + 1, step)]
    title, axis = (
        _("Attack success by perturbation limit"),
        _("Share of the text that may change (one edit always may)"),
    )
    return _curve(
        title,
        axis,
        cost,
        earlier,
        budget,
        lambda limit: limit / widest,
        {tick: limit_percent(tick) for tick in ticks},
        perturbation_limit,
    )


def _query_curve(cost: CostCurve, earlier: CostCurve | None, budget: int | None) -> Chart:
    most = cost.curve[-1].limit
    factors = (1, 2, 5) if most <= 200 else (1,)
    ticks = [tick for power in range(len(str(most))) for factor in factors if (tick := factor * 10**power) <= most]
    return _curve(
        _("Attack success by query budget"),
        _("Queries a text (logarithmic)"),
        cost,
        earlier,
        budget,
        lambda limit: math.log(max(limit, 1)) / math.log(max(most, 2)),
        {tick: f"{tick:,}" for tick in ticks},
        lambda limit: queries(int(limit)),
    )


def _curve(
    title: str,
    axis: str,
    cost: CostCurve,
    earlier: CostCurve | None,
    budget: float | None,
    scale: Callable[[float], float],
    ticks: dict[float, str],
    describe: Callable[[float], str],
) -> Chart:
    def across(limit: float) -> float:
        return round(100 * scale(limit), 2)

    before = {point.limit: point.rate for point in earlier.curve} if earlier else {}

    def dot(limit: float, rate: float) -> ChartDot:
        text = (
            _("{before} before and {share} after, within {limit}") if limit in before else _("{share} within {limit}")
        )
        text = text.format(before=percent(before.get(limit)), share=percent(rate), limit=describe(limit))
        return ChartDot(across(limit), round(100 * rate, 2), text)

    widest = cost.curve[-1].limit
    return Chart(
        title,
        axis,
        [dot(point.limit, point.rate) for point in cost.curve],
        [AxisTick(across(limit), text) for limit, text in ticks.items()],
        budget=across(budget) if budget is not None and budget <= widest else None,
        earlier=[dot(limit, rate) for limit, rate in before.items() if limit <= widest],
    )
