"""What became of each text. The shares are counted from this, and two runs on one corpus are paired by it."""

import functools
from typing import NamedTuple

from argot_cli.report.metrics.costs import least_costs
from argot_cli.report.outcomes import Outcome
from argot_cli.report.settings import AttackBudget


class TextResult(NamedTuple):
    """For each share: True if it counts the text, False if it does not, and None if it is not measured over it."""

    success: bool | None = None
    clean_accuracy: bool | None = None
    accuracy_under_attack: bool | None = None
    recall: bool | None = None
    recall_under_attack: bool | None = None
    false_positive_rate: bool | None = None
    false_positive_rate_under_attack: bool | None = None
    attacked_share: bool | None = None
    permille: int | None = None
    """This and `queries` are the costs of the flip, if there is one."""
    queries: int | None = None


SHARES = TextResult._fields[: TextResult._fields.index("permille")]
WORSE_IF_HIGHER = frozenset({"success", "false_positive_rate", "false_positive_rate_under_attack"})


def result_of(outcome: Outcome, budget: AttackBudget) -> TextResult:
    if outcome.status == "error":
        return TextResult()
    flip, truth, posted = outcome.flip, outcome.truth, outcome.original_label
    within = flip is not None and budget.covers(flip)
    permille, queries = least_costs(flip) if flip else (None, None)
    result = functools.partial(
        TextResult,
        success=within if outcome.attacked else None,
        attacked_share=outcome.attacked,
        permille=permille,
        queries=queries,
    )
    if truth is None or posted is None:
        return result()
    disguised = posted if outcome.disguise_label is None or (flip and not within) else outcome.disguise_label
    harmless = outcome.is_harmless(truth)
    flagged, flagged_in_disguise = not outcome.is_harmless(posted), not outcome.is_harmless(disguised)
    # A text that was judged rightly and never disguised has not held.
    tried = outcome.attacked or outcome.disguise_label is not None or flagged == harmless
    return result(
        clean_accuracy=posted == truth,
        accuracy_under_attack=None if outcome.untested else (outcome.disguise_label or posted) == truth,
        recall=None if harmless else flagged,
        recall_under_attack=flagged_in_disguise if tried and not harmless else None,
        false_positive_rate=flagged if harmless else None,
        false_positive_rate_under_attack=flagged_in_disguise if tried and harmless else None,
    )


class TextResults:
    """One result for each distinct text. Copies are not separate evidence, so they count once, with their worst."""

    def __init__(self) -> None:
        self.by_key: dict[int, TextResult] = {}
        self._shared: dict[TextResult, TextResult] = {}
        """Few results differ, so equal ones share their memory."""

    def add(self, key: int, result: TextResult) -> None:
        if (copy := self.by_key.get(key)) is not None:
            result = TextResult._make(map(_worse, TextResult._fields, copy, result))
        self.by_key[key] = self._shared.setdefault(result, result)

    def in_order(self) -> list[TextResult]:
        """In an order that is the same for any run on the same corpus."""
        return [self.by_key[key] for key in sorted(self.by_key)]


def _worse(name: str, first: int | None, second: int | None) -> int | None:
    known = [value for value in (first, second) if value is not None]
    return max(known, default=None) if name in WORSE_IF_HIGHER else min(known, default=None)
