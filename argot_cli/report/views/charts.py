"""The geometry of the page's charts, in per cent of a plot's width and height."""

import math
from collections.abc import Callable
from typing import NamedTuple

from argot_cli.report.language import _
from argot_cli.report.metrics.costs import CostCurve
from argot_cli.report.wording import limit_percent, percent, perturbation_limit, queries


class AxisTick(NamedTuple):
    x: float
    text: str


class ChartDot(NamedTuple):
    x: float
    y: float
    text: str


class Chart(NamedTuple):
    title: str
    axis: str
    dots: list[ChartDot]
    ticks: list[AxisTick]
    budget: float | None


def perturbation_curve(cost: CostCurve, budget: float | None) -> Chart:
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
        budget,
        lambda limit: limit / widest,
        {tick: limit_percent(tick) for tick in ticks},
        perturbation_limit,
    )


def query_curve(cost: CostCurve, budget: int | None) -> Chart:
    most = cost.curve[-1].limit
    factors = (1, 2, 5) if most <= 200 else (1,)
    ticks = [tick for power in range(len(str(most))) for factor in factors if (tick := factor * 10**power) <= most]
    return _curve(
        _("Attack success by query budget"),
        _("Queries a text (logarithmic)"),
        cost,
        budget,
        lambda limit: math.log(max(limit, 1)) / math.log(max(most, 2)),
        {tick: f"{tick:,}" for tick in ticks},
        lambda limit: queries(int(limit)),
    )


def _curve(
    title: str,
    axis: str,
    cost: CostCurve,
    budget: float | None,
    scale: Callable[[float], float],
    ticks: dict[float, str],
    describe: Callable[[float], str],
) -> Chart:
    def across(limit: float) -> float:
        return round(100 * scale(limit), 2)

    dots = [
        ChartDot(
            across(point.limit),
            round(100 * point.rate, 2),
            _("{share} within {limit}").format(share=percent(point.rate), limit=describe(point.limit)),
        )
        for point in cost.curve
    ]
    marker = across(budget) if budget is not None and budget <= cost.curve[-1].limit else None
    return Chart(title, axis, dots, [AxisTick(across(limit), text) for limit, text in ticks.items()], marker)
