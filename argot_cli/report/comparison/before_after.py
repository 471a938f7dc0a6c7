"""--compare: is the new model better than the old one?"""

from dataclasses import dataclass
from typing import Literal

from argot_cli.report.comparison.changes import QuoteFile, TextChanges, text_changes
from argot_cli.report.comparison.counts import counts_of
from argot_cli.report.comparison.shares import Comparison, compare, is_paired
from argot_cli.report.metrics.summary import Summary
from argot_cli.report.settings import EvaluationSettings

Finding = Literal["better", "worse", "mixed", "unchanged"]


@dataclass(frozen=True, slots=True)
class BeforeAndAfter:
    """How the run differs from an earlier one."""

    earlier: Summary
    paired: bool
    differences: list[Comparison]
    texts: TextChanges

    @property
    def finding(self) -> Finding:
        """`unchanged` means that no share differs by more than chance, and not that the models are the same."""
        better = any(difference.improved for difference in self.differences)
        if any(difference.regressed for difference in self.differences):
            return "mixed" if better else "worse"
        return "better" if better else "unchanged"


def before_and_after(
    earlier: Summary, summary: Summary, settings: EvaluationSettings, quotes: QuoteFile | None
) -> BeforeAndAfter:
    before, after = counts_of(earlier), counts_of(summary)
    differences = compare(before, after, settings.significance, settings.tolerance)
    changes = text_changes(earlier.texts, summary.texts, quotes)
    return BeforeAndAfter(earlier, is_paired(before, after), differences, changes)
