"""Finished jobs wait here until the victim has passed a check that was sent after their last answer."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from argot_cli.errors import ArgotError, RecordError
from argot_cli.runner.batches import Batcher, PendingAnswer
from argot_cli.runner.checks.monitor import Check, VictimMonitor
from argot_cli.runner.checks.repeats import quoted
from argot_cli.runner.jobs import Job
from argot_cli.victims.answers import Answer

_MOST_WAITING = 20_000
"""In `Job.size`. It bounds memory where records cost too few queries to pay for a check."""


class _SentCheck(NamedTuple):
    check: Check
    answers: list[PendingAnswer]
    covered: int
    """How many of the waiting jobs had finished when it was sent."""
    read_at: int
    """The turn at which it is read. Until then the jobs go on, so a check does not leave the victim idle."""


class Holdback[AnyJob: Job]:
    """Each method returns the jobs that may now be written. A VictimError from one must be followed by `fail`."""

    def __init__(self, monitor: VictimMonitor, batcher: Batcher) -> None:
        self._monitor = monitor
        self._batcher = batcher
        self._waiting: deque[AnyJob] = deque()
        self._waiting_size = 0
        self._sent: _SentCheck | None = None
        self._unassigned = Job(max_queries=0)
        """Counts the checks' queries and time until they are added to a record's."""

    def add(self, job: AnyJob) -> None:
        self._waiting.append(job)
        self._waiting_size += job.size

    def advance(self, turn: int, queued_turns: int) -> list[AnyJob]:
        """Take the next step, if one is due: read a check or send one."""
        if self._waiting_size >= _MOST_WAITING:
            return self.read_check() or self.flush(last=False)
        if self._waiting and not self._waiting[0].queries and self._monitor.answers and self._sent is None:
            return self._release(1)
        if self._sent is not None:
            return self.read_check() if turn >= self._sent.read_at else []
        if check := self._monitor.due_check(len(self._waiting)):
            self._send(check, turn + queued_turns)
        return []

    def flush(self, *, last: bool) -> list[AnyJob]:
        """Check now, and release every waiting job. A check that was sent earlier must have been read."""
        if any(job.queries and job.error is None for job in self._waiting):
            self._send(self._monitor.decisive_check(last=last), 0)
            return self.read_check()
        return self._release(len(self._waiting))

    def read_check(self) -> list[AnyJob]:
        """Wait for the check that has been sent, if there is one."""
        if self._sent is None:
            return []
        (check, pending, covered, _), self._sent = self._sent, None
        passed = self._monitor.judge(check, list(map(self._batcher.answer, pending)), self._ask)
        return self._release(covered if passed else 0)

    def fail(self, error: ArgotError) -> list[AnyJob]:
        """No check will pass any more, so every result that rests on the victim's answers becomes an error."""
        for job in self._waiting:
            if job.queries and job.error is None:
                job.error = error
        return self._release(len(self._waiting))

    def _send(self, check: Check, read_at: int) -> None:
        self._sent = _SentCheck(check, self._request(check.texts), len(self._waiting), read_at)

    def _request(self, texts: Sequence[str]) -> list[PendingAnswer]:
        # The cache is left alone, so that a check never changes what a search is told.
        return [self._batcher.add(text, self._unassigned, cache=False) for text in texts]

    def _ask(self, texts: Sequence[str]) -> list[Answer]:
        return list(map(self._batcher.answer, self._request(texts)))

    def _release(self, count: int) -> list[AnyJob]:
        jobs = [self._waiting.popleft() for _ in range(count)]
        for job in jobs:
            self._waiting_size -= job.size
            for _, (text, _) in job.key_answers:
                if job.error is None and self._monitor.is_unreliable(text):
                    job.error = RecordError(f"the victim gave two labels for {quoted(text)}")
        self._assign_costs([job for job in jobs if job.queries])
        return jobs

    def _assign_costs(self, jobs: Sequence[Job]) -> None:
        """Share the checks' queries and time among the jobs, in proportion to their own queries."""
        costs, remaining = self._unassigned, sum(job.queries for job in jobs)
        for job in jobs:
            job.check_queries = costs.queries * job.queries // remaining
            seconds = costs.seconds * job.queries / remaining
            remaining -= job.queries
            job.seconds += seconds
            costs.queries -= job.check_queries
            costs.seconds = max(costs.seconds - seconds, 0)
