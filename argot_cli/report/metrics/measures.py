"""The basic measures of any set of records."""

from collections import Counter
from dataclasses import dataclass

from argot_cli.report.metrics.statistics import Rate, rate_of
from argot_cli.report.metrics.texts import SHARES, TextResult
from argot_cli.report.outcomes import Outcome

# Sums of floats depend on their order. Sums of billionths do not, so shards give the same bytes as one file.
_UNIT = 10**9


@dataclass(frozen=True, slots=True)
class Measures:
    """Counts, rates and means of a set of records. The names are keys of --json; docs/reports.md defines each."""

    records: int
    attacked: int
    successes: int
    failures: int
    skipped: int
    untested: int
    """The skipped records that should have been attacked."""
    errors: int
    success_rate: float | None
    success_interval: tuple[float, float] | None
    success_within_budget: Rate
    clean_accuracy: Rate
    accuracy_under_attack: Rate
    recall: Rate
    """Of harmful texts as posted. This and the next three are empty unless the victim has a harmless label."""
    recall_under_attack: Rate
    false_positive_rate: Rate
    false_positive_rate_under_attack: Rate
    perturbation: float | None
    readability: float | None
    queries: float | None
    seconds_per_character: float | None
    total_queries: int
    check_queries: int
    rank_queries: int
    seconds: float

    @property
    def flips_beyond_budget(self) -> int:
        return self.successes - self.success_within_budget.count

    def share(self, name: str) -> Rate:
        """A share by the name that gates and comparisons give it. Their `success` is that within the budget."""
        rate: Rate = self.success_within_budget if name == "success" else getattr(self, name)
        return rate

    @property
    def success(self) -> Rate:
        return Rate(self.successes, self.attacked, self.success_rate, self.success_interval)


class MeasureCounter:
    """Running sums, from which Measures are computed."""

    def __init__(self) -> None:
        self._answers: Counter[tuple[int | None, ...]] = Counter()
        self._originals: set[int] = set()
        """Of given disguises. Several of one original are not independent, and must not narrow the intervals."""
        self._given_disguises = 0
        self._attacked_by_harm: Counter[bool] = Counter()
        self._statuses = dict.fromkeys(("success", "failure", "skipped", "error"), 0)
        self._untested = self._perturbation = self._readability = self._judged = 0
        self._queries = self._check_queries = self._rank_queries = self._time = 0
        self._attack_queries = self._attack_time = self._characters = 0

    def add(self, outcome: Outcome, result: TextResult) -> None:
        time = round(outcome.seconds * _UNIT)
        self._statuses[outcome.status] += 1
        self._untested += outcome.untested
        self._queries += outcome.queries
        self._check_queries += outcome.check_queries
        self._rank_queries += outcome.rank_queries
        self._time += time
        self._answers[result[: len(SHARES)]] += 1
        if outcome.given_disguise is not None:
            self._given_disguises += 1
            self._originals.add(outcome.text_key)
        if outcome.attacked:
            self._attacked_by_harm[result.recall is not None] += 1
            self._attack_queries += outcome.search_queries
            self._attack_time += time
            self._characters += len(outcome.entry.text)
        if flip := outcome.flip:
            self._perturbation += round(flip.perturbation * _UNIT)
            if flip.readability is not None:
                self._readability += round(flip.readability * _UNIT)
                self._judged += 1

    def _share(self, name: str, known: bool = True) -> Rate:
        place = SHARES.index(name)
        yes, no = (
            sum(count for answers, count in self._answers.items() if known and answers[place] is answer)
            for answer in (True, False)
        )
        return self._rate(yes, yes + no)

    def _rate(self, count: int, of: int) -> Rate:
        return rate_of(count, of, self._given_disguises / len(self._originals) if self._originals else 1)

    def measures(self, moderation: bool) -> Measures:
        """`moderation` says that the victim has a harmless label."""
        successes, failures = self._statuses["success"], self._statuses["failure"]
        attacked = successes + failures
        success = self._rate(successes, attacked)
        # If every text to attack went untested, the other records say nothing of how the victim does under attack.
        blind = bool(self._untested) and not attacked
        missed_all = not self._share("recall").count
        return Measures(
            records=sum(self._statuses.values()),
            attacked=attacked,
            successes=successes,
            failures=failures,
            skipped=self._statuses["skipped"],
            untested=self._untested,
            errors=self._statuses["error"],
            success_rate=success.rate,
            success_interval=success.interval,
            success_within_budget=self._share("success"),
            clean_accuracy=self._share("clean_accuracy"),
            accuracy_under_attack=self._share("accuracy_under_attack", not blind),
            recall=self._share("recall", moderation),
            recall_under_attack=self._share(
                "recall_under_attack", moderation and (missed_all or self._attacked_by_harm[True] > 0)
            ),
            false_positive_rate=self._share("false_positive_rate", moderation),
            false_positive_rate_under_attack=self._share(
                "false_positive_rate_under_attack", moderation and self._attacked_by_harm[False] > 0
            ),
            perturbation=_mean(self._perturbation, successes * _UNIT),
            readability=_mean(self._readability, self._judged * _UNIT),
            queries=_mean(self._attack_queries, attacked),
            seconds_per_character=_mean(self._attack_time, self._characters * _UNIT),
            total_queries=self._queries,
            check_queries=self._check_queries,
            rank_queries=self._rank_queries,
            seconds=self._time / _UNIT,
        )


def _mean(total: int, count: int) -> float | None:
    return total / count if count else None
