"""What the user chooses about a search, and about random variants."""

from dataclasses import dataclass

from argot_cli.arguments import check_choice, check_count, check_share
from argot_cli.errors import UsageError

SEARCHES = ("guided", "paper")
EFFORTS = ("normal", "thorough")
LARGEST_SEED = 2**32 - 1
LARGEST_WINDOW = 4096
USUAL_HARMLESS_LABELS = frozenset(
    {
        "safe",
        "harmless",
        "benign",
        "clean",
        "normal",
        "ham",
        "ok",
        "pass",
        "unflagged",
        "non-toxic",
        "正常",
        "安全",
        "合规",
    }
)
NO_LABEL = "none"
"""As --harmless-label, it says that no label is harmless."""

DEFAULT_RATE = 0.1
"""The share of its characters that a variant changes."""
MOST_VARIANTS = 1000
MOST_SPELLINGS = 1000


@dataclass(frozen=True, slots=True)
class SearchSettings:
    """Each field is the option of argot-attack with the same name."""

    search: str = "guided"
    effort: str = "normal"
    max_perturbation: float = 0.25
    min_confidence: float | None = None
    max_queries: int = 2000
    seed: int = 0
    window: int = 256
    target: str | None = None
    only_label: tuple[str, ...] = ()
    harmless_label: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_choice("search", self.search, SEARCHES)
        check_choice("effort", self.effort, EFFORTS)
        check_share("max_perturbation", self.max_perturbation)
        if self.min_confidence is not None:
            check_share("min_confidence", self.min_confidence)
            if self.min_confidence == 1:
                raise UsageError("--min-confidence must be below 1: few victims are ever certain")
        check_count("max_queries", self.max_queries, 1)
        check_count("seed", self.seed, 0, LARGEST_SEED)
        check_count("window", self.window, 1, LARGEST_WINDOW)

    def check_scores(self, shown: bool) -> None:
        """Refuse what cannot be done if the victim shows only labels."""
        if not shown and self.min_confidence:
            raise UsageError("--min-confidence needs scores, and this victim shows only labels: leave it out")
        if not shown and self.search == "paper":
            raise UsageError("--search paper needs scores, and this victim shows only labels: use --search guided")
