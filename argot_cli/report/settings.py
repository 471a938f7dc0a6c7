"""The settings of an evaluation, with their defaults and checks. Imports nothing heavy, so that --help stays fast."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from argot_cli.arguments import check_choice, check_count, check_share
from argot_cli.errors import UsageError
from argot_cli.language.segmentation import SegmenterSpec
from argot_cli.report.language import LANGUAGES

if TYPE_CHECKING:
    from argot_cli.records.entry import Entry
    from argot_cli.report.outcomes import SuccessfulAttack
    from argot_cli.runner.jobs import Defence
    from argot_cli.victims.labels import LabelMap
    from argot_cli.victims.spec import VictimSpec

SHEET_ENCODINGS = ("utf-8", "gb18030", "big5", "utf-16")
STDOUT = Path("-")

SHARE_GATES = {
    "min_recall": "recall",
    "min_recall_under_attack": "recall_under_attack",
    "max_false_positive_rate": "false_positive_rate",
    "max_success_rate": "success",
    "min_accuracy": "clean_accuracy",
}
"""Each gate on a share, and that share."""


class AttackBudget(NamedTuple):
    """The most that an attacker may spend on one text. None means the limit of the attack itself."""

    perturbation: float | None = None
    queries: int | None = None

    def covers(self, flip: SuccessfulAttack) -> bool:
        return any(self.allows(step.queries, step.limit_needed) for step in flip.steps)

    def allows(self, queries: int, perturbation: float) -> bool:
        most_change = math.inf if self.perturbation is None else self.perturbation + 1e-9
        most_queries = math.inf if self.queries is None else self.queries
        return queries <= most_queries and perturbation <= most_change


@dataclass(frozen=True, slots=True)
class ReplaySettings:
    """The victim to replay the flips against, and the file for the replayed records."""

    victim: VictimSpec
    label_map: LabelMap | None = None
    output: Path | None = None
    defence: Defence | None = None


@dataclass(frozen=True, slots=True)
class ReviewSettings:
    """Which review sheets to write for people, and which filled ones to score."""

    export_review: Path | None = None
    review_size: int = 50
    review_seed: int = 0
    score_review: tuple[Path, ...] = ()
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        check_count("review_size", self.review_size, 1)
        check_choice("encoding", self.encoding, SHEET_ENCODINGS)


@dataclass(frozen=True, slots=True)
class ViewSettings:
    """Which views of a report to write, and where."""

    json: bool = False
    html: Path | None = None
    markdown: Path | None = None
    junit: Path | None = None
    prometheus: Path | None = None
    quiet: bool = False
    examples: int = 5
    page_examples: int = 2000
    language: str = "en"

    def __post_init__(self) -> None:
        check_count("examples", self.examples, 0)
        check_count("page_examples", self.page_examples, 0)
        check_choice("language", self.language, tuple(LANGUAGES))
        if list(self.paths.values()).count(STDOUT) + self.json > 1:
            raise UsageError("only one view can go to standard output: name a file for the others")

    @property
    def paths(self) -> dict[str, Path]:
        paths = {"html": self.html, "markdown": self.markdown, "junit": self.junit, "prometheus": self.prometheus}
        return {view: path for view, path in paths.items() if path is not None}

    @property
    def examples_needed(self) -> int:
        return max(self.examples, self.page_examples if self.html else 0)


@dataclass(frozen=True, slots=True)
class EvaluationSettings:
    """What to measure, and the gates to apply. Up to `allow_partial`, each field is the option of that name."""

    within_perturbation: float | None = None
    within_queries: int | None = None
    by: tuple[str, ...] = ()
    harmless_label: tuple[str, ...] = ()
    compare: Path | Iterable[Entry] | None = None
    trend: bool = False
    max_success_rate: float | None = None
    min_accuracy: float | None = None
    min_recall: float | None = None
    min_recall_under_attack: float | None = None
    max_false_positive_rate: float | None = None
    min_attacked: int | None = None
    baseline: Path | None = None
    significance: float = 0.05
    tolerance: float = 0.01
    allow_different: tuple[str, ...] = ()
    max_error_rate: float = 0.0
    allow_partial: bool = False
    examples: int = field(default_factory=lambda: ViewSettings().examples_needed)
    """How many flips the report keeps, chosen at random."""
    segmenter: SegmenterSpec = field(default_factory=SegmenterSpec)
    review: ReviewSettings = field(default_factory=ReviewSettings)
    replay: ReplaySettings | None = None

    def __post_init__(self) -> None:
        for name in ("within_perturbation", *SHARE_GATES):
            if (share := getattr(self, name)) is not None:
                check_share(name, share)
        for name in ("significance", "tolerance", "max_error_rate"):
            check_share(name, getattr(self, name))
        for name in ("within_queries", "min_attacked"):
            if (count := getattr(self, name)) is not None:
                check_count(name, count, 1)
        if self.trend and (self.compare or self.replay):
            raise UsageError("--trend reads saved runs alone, so it goes with neither --compare nor --victim")

    @property
    def budget(self) -> AttackBudget:
        return AttackBudget(self.within_perturbation, self.within_queries)

    @property
    def compare_file(self) -> Path | None:
        return self.compare if isinstance(self.compare, Path) else None

    @property
    def gated(self) -> bool:
        return any(getattr(self, name) is not None for name in (*SHARE_GATES, "min_attacked", "baseline"))

    @property
    def judged(self) -> bool:
        """Whether a decision rests on the result, so that a run which tried too little is not to be trusted."""
        return self.gated or self.compare is not None
