"""How a run's queries are divided between its records and the checks."""

import math

_CHECK_SHARE = 0.03
_SMALL_RUN_QUERIES = 20
_KEPT_FOR_LAST_CHECK = 8
_EXTRA_QUERIES = 600
_EXTRA_SHARE = 0.01
_KEPT_FOR_NOISE = 64


def with_checks(record_queries: int) -> int:
    """What a run costs with a victim that never gives one text two answers."""
    return record_queries and record_queries + CheckBudget().allowance(record_queries)


def most_queries(record_queries: int) -> int:
    """The most that a run can cost, with any victim, if its records may ask for this many texts."""
    return record_queries and with_checks(record_queries) + _extra_limit(record_queries)


def _extra_limit(record_queries: int) -> int:
    return _EXTRA_QUERIES + int(_EXTRA_SHARE * record_queries)


class CheckBudget:
    """Counts three kinds of queries, and keeps their sum within `max_total_queries`."""

    def __init__(self, max_total_queries: int | None = None) -> None:
        self._max_total = max_total_queries or math.inf
        self.is_limited = max_total_queries is not None
        self._least = max(1, int(min(_SMALL_RUN_QUERIES, self._max_total / 3)))
        self._kept_for_noise = 0.0
        self.records = 0
        """What the records have asked for."""
        self.routine = 0
        """The checks that every victim gets."""
        self.extra = 0
        """Mostly the follow-up to an answer that differed from an earlier one."""

    def allowance(self, record_queries: int) -> int:
        """The most routine queries for a run of this size."""
        return max(self._least, int(_CHECK_SHARE * record_queries))

    def expect_follow_up(self) -> None:
        """Keep enough to measure the noise in the scores, in case the last check is the first that needs it."""
        self._kept_for_noise = min(_KEPT_FOR_NOISE, self._max_total / 4)

    @property
    def left_for_records(self) -> float:
        return self._max_total - self.records - self.extra - self.allowance(self.records + 1) - self._kept_for_noise

    def left_for_routine(self, answers: int, *, last: bool) -> int:
        """Routine queries are earned by the records' answers."""
        return self.allowance(answers) - self.routine - (0 if last else _KEPT_FOR_LAST_CHECK)

    def ensure_routine(self, answers: int, least: int, *, last: bool) -> None:
        """If fewer routine queries than this are left, make up the difference from the extra ones."""
        moved = max(0, int(min(least - self.left_for_routine(answers, last=last), self.left_for_extra)))
        self.extra += moved
        self.routine -= moved

    @property
    def left_for_extra(self) -> float:
        unreserved = self._max_total - self.records - self.extra - self.allowance(self.records)
        return min(unreserved, _extra_limit(self.records) - self.extra)
