"""What a scan is likely to cost, from a rule that tools/cost/fit.py fits to real scans.

    queries for a text = exp(weights · features), less what --max-queries cuts off
    range              = their sum, times or divided by exp(1.645 * sqrt(between_scans² + between_texts² / texts))

Most of the range is the victim's robustness, which no dry run can know.
"""

import json
import math
from collections.abc import Mapping
from typing import NamedTuple

from argot_cli.paths import SHARE
from argot_cli.runner.checks.budget import with_checks

RULE_FILE = SHARE / "cost.json"
_NINE_IN_TEN = 1.645
_LEARNED_AFTER = 300
"""Texts. The fitted scans are no longer, so later texts are taken to cost no less."""


class Conditions(NamedTuple):
    """What is known of one text's attack before it starts."""

    length: int
    earlier_texts: float
    """From which the search has learned: infinite if it starts with a profile."""
    scores: bool
    targeted: bool
    """At one of more than two classes."""
    search: str
    effort: str

    def features(self) -> dict[str, float]:
        length, guided = math.log(self.length), self.search == "guided"
        return {
            "constant": 1,
            "length": length,
            "experience": guided * math.log1p(min(self.earlier_texts, _LEARNED_AFTER)),
            "no scores": not self.scores,
            "targeted": self.targeted,
            "thorough": guided and self.effort == "thorough",
            "paper": not guided,
        }


class CostRule(NamedTuple):
    weights: Mapping[str, float]
    between_scans: float
    """The standard deviation of log(bill / estimate), on victims that were left out of the fit."""
    between_texts: float
    """The coefficient of variation of a text's queries, within a scan."""
    basis: str

    @classmethod
    def load(cls) -> CostRule:
        return cls(**json.loads(RULE_FILE.read_bytes()))

    def queries(self, conditions: Conditions, max_queries: int) -> float:
        """The mean of an exponential distribution that is cut at `max_queries`."""
        mean = math.exp(sum(self.weights[name] * value for name, value in conditions.features().items()))
        return -mean * math.expm1(-max_queries / mean)

    def range_around(self, queries: float, texts: int) -> tuple[float, float]:
        factor = math.exp(_NINE_IN_TEN * math.hypot(self.between_scans, self.between_texts / math.sqrt(texts or 1)))
        return queries / factor, queries * factor

    def fields(self, queries: float, texts: int, max_queries: int, most: int, restore: bool) -> dict[str, int | str]:
        """For the whole run, with its checks, within its limits. Behind --restore, a text may be sent twice."""
        low, high = self.range_around(queries, texts)
        own = {"low": low, "estimate": queries, "high": high * (2 if restore else 1)}
        limited = {name: min(max(round(count), texts), texts * max_queries) for name, count in own.items()}
        return {**{name: min(with_checks(count), most) for name, count in limited.items()}, "basis": self.basis}
