"""Runs many jobs together, so that their queries fill the victim's batches, and enforces the query limits.

Scheduling is round-robin: jobs take turns in one queue, and a turn waits for its answers. So the order never depends
on batch size, concurrency or timing, and neither does anything that jobs learn from one another.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from argot_cli.errors import ArgotError, RecordError, VictimError
from argot_cli.runner.batches import Batch, Batcher, PendingAnswer
from argot_cli.runner.checks.budget import CheckBudget
from argot_cli.runner.checks.holdback import Holdback
from argot_cli.runner.checks.monitor import VictimMonitor
from argot_cli.runner.checks.repeats import CheckError
from argot_cli.runner.jobs import AnsweredText, BudgetError, Defence, Job, OutOfQueriesError, Query
from argot_cli.victims.answers import Prediction, Refusal, Victim

_PLACES_A_JOB = 3
"""The window holds `window` jobs of this `size`, and fewer of larger ones."""
_FEWEST_PLACES = 32
_WINDOW_GROWTH = 12_000
_READ_AHEAD = 2
"""How many windows of records are started early, so that their originals and their candidates are ready in time."""
_MOST_OPEN = 16
"""How many windows of finished records may wait behind a slow one."""
_SMALLEST_EARLY_BATCH = 24
_FAILURES_IN_A_ROW = 3


class Scheduler:
    """Yields a job only once the victim has passed a check after the job's last answer.

    `window` is the most jobs that are active at once. `controls` are texts to try first if the victim gives every text
    the same answer; None accepts such a victim.
    """

    def __init__(
        self,
        victim: Victim,
        window: int = 128,
        max_total_queries: int | None = None,
        controls: Sequence[str] | None = (),
        defence: Defence | None = None,
    ) -> None:
        self.defence = defence
        self.victim = victim
        self.window = window
        self.max_total_queries = max_total_queries
        self.budget = CheckBudget(max_total_queries)
        self.monitor = VictimMonitor(self.budget, window, controls)

    def run[AnyJob: Job](self, jobs: Iterable[AnyJob]) -> Iterator[AnyJob]:
        """Run every job to its end or its error, and yield them in the order given."""
        return iter(_Run(self, iter(jobs)))


class _Request(NamedTuple):
    text: str
    answer: PendingAnswer
    cached: bool


class _Run[AnyJob: Job]:
    """A job is open from when it is read until it and all before it have ended, and active while in the window."""

    def __init__(self, scheduler: Scheduler, jobs: Iterator[AnyJob]) -> None:
        self._scheduler = scheduler
        self._budget = scheduler.budget
        self._monitor = scheduler.monitor
        self._jobs = jobs
        self._batcher = Batcher(scheduler.victim)
        self._holdback: Holdback[AnyJob] = Holdback(self._monitor, self._batcher)
        self._open: deque[AnyJob] = deque()
        self._turns: deque[tuple[Job, list[_Request]]] = deque()
        self._paused: deque[Job] = deque()
        self._active: set[Job] = set()
        self._active_size = self._admitted_size = self._open_size = self._unfinished_size = 0
        self._finished = self._finished_queries = self._awaited = self._turns_taken = 0
        self._failed_batches: set[Batch] = set()

    def __iter__(self) -> Iterator[AnyJob]:
        try:
            yield from self._checked_jobs()
            return
        except VictimError as caught:
            error = caught
            if isinstance(error, CheckError):
                self._batcher.settle()
        finally:
            self._batcher.close()
        for job in self._open:
            self._holdback.add(_stopped(job, error))
        yield from self._holdback.fail(error)
        yield from (_stopped(job, error) for job in self._jobs)

    def _checked_jobs(self) -> Iterator[AnyJob]:
        while True:
            if self._open and self._open[0].steps is None:
                self._open_size -= self._open[0].size
                self._holdback.add(self._open.popleft())
                if not self._open and self._budget.left_for_records < 1:
                    yield from self._check_last_jobs()
            elif self._admit():
                continue
            elif self._open:
                self._fill_window()
                self._take_turn(*self._turns.popleft())
            else:
                yield from self._check_last_jobs()
                return
            yield from self._holdback.advance(self._turns_taken, len(self._turns))

    def _check_last_jobs(self) -> Iterator[AnyJob]:
        yield from self._holdback.read_check()
        self._batcher.settle()
        yield from self._holdback.flush(last=True)

    def _admit(self) -> bool:
        places = _PLACES_A_JOB * self._scheduler.window
        full = self._unfinished_size >= _READ_AHEAD * places or self._open_size >= _MOST_OPEN * places
        if self._open and (full or not self._can_afford_another()):
            return False
        began = time.perf_counter()
        job = next(self._jobs, None)
        if job is None:
            return False
        if self._scheduler.defence:
            self._scheduler.defence(job)
        self._open.append(job)
        self._open_size += job.size
        if job.steps is not None:
            self._unfinished_size += job.size
            self._admitted_size += job.size
            self._step(job, None)
        job.seconds += time.perf_counter() - began
        return True

    def _can_afford_another(self) -> bool:
        """Start only what the run's budget should let finish: queries spent on an unfinished record are lost."""
        limit = self._open[0].max_queries
        likely = min(limit, (limit + 3 * self._finished_queries) / (self._finished + 1))
        unfinished = len(self._turns) + len(self._paused) + 1
        return unfinished * likely <= self._budget.left_for_records

    def _fill_window(self) -> None:
        # A small corpus gets a small window, so that most records begin with what was learned from the first ones.
        window = self._scheduler.window
        places = min(_PLACES_A_JOB * window, max(_FEWEST_PLACES, self._admitted_size**2 // _WINDOW_GROWTH))
        while self._paused and len(self._active) < window and self._active_size < places:
            job = self._paused.popleft()
            self._active.add(job)
            self._active_size += job.size
            self._turns.append((job, []))

    def _take_turn(self, job: Job, requested: list[_Request]) -> None:
        self._turns_taken += 1
        self._awaited -= len(requested)
        predictions = []
        for text, pending, cached in requested:
            try:
                answer = self._batcher.answer(pending)
            except VictimError as error:
                self._failed_batches.add(pending.batch)
                if len(self._failed_batches) >= _FAILURES_IN_A_ROW:
                    raise
                return self._finish(job, error)
            if self._failed_batches:
                self._failed_batches.clear()
            if isinstance(answer, Refusal):
                return self._finish(job, RecordError(f"the victim refused the text: {answer.reason}"))
            if not cached:
                self._monitor.observe(AnsweredText(text, answer), job.original)
            job.original = job.original or answer
            predictions.append(answer)
        began = time.perf_counter()
        self._step(job, predictions)
        job.seconds += time.perf_counter() - began
        # Send half of what is awaited early, so that the victim works while the other half takes its turns.
        if self._batcher.unsent >= max(_SMALLEST_EARLY_BATCH, self._awaited // 2) and self._batcher.idle:
            self._batcher.send()
        return None

    def _step(self, job: Job, predictions: list[Prediction] | None) -> None:
        assert job.steps is not None
        try:
            query = next(job.steps) if predictions is None else job.steps.send(predictions)
            while not (requested := self._request(job, query)) and query.texts:
                query = job.steps.throw(OutOfQueriesError())
        except StopIteration:
            self._finish(job)
        except (RecordError, BudgetError) as error:
            self._finish(job, error)
        else:
            self._awaited += len(requested)
            if requested or job in self._active:
                self._turns.append((job, requested))
            else:
                self._paused.append(job)

    def _request(self, job: Job, query: Query) -> list[_Request]:
        requested = []
        for text in query.texts:
            pending = None if query.fresh else self._batcher.cached(text)
            cached = pending is not None
            if pending is None:
                if job.queries >= job.max_queries:
                    break
                if self._budget.left_for_records < 1:
                    raise BudgetError(
                        f"the run's {self._scheduler.max_total_queries} queries are spent (--max-total-queries); "
                        "argot-attack --resume finishes the run"
                    )
                pending = self._batcher.add(text, job)
                self._budget.records += 1
            requested.append(_Request(text, pending, cached))
        return requested

    def _finish(self, job: Job, error: ArgotError | None = None) -> None:
        job.steps, job.error = None, error
        self._monitor.add_key_answers(job.key_answers)
        self._finished += 1
        self._finished_queries += job.queries
        self._unfinished_size -= job.size
        if job in self._active:
            self._active.remove(job)
            self._active_size -= job.size


def _stopped[AnyJob: Job](job: AnyJob, error: ArgotError) -> AnyJob:
    if job.steps is not None:
        job.steps, job.error = None, error
    return job
