"""Queries on their way to the victim: cached, gathered into batches and sent in the background."""

import time
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import NamedTuple

from argot_cli.errors import VictimError
from argot_cli.runner.jobs import Job
from argot_cli.victims.answers import Answer, Prediction, Victim
from argot_cli.victims.packed import packed

CACHED_CHARACTERS = 2_000_000
_CACHE_OVERHEAD = 100
_CACHED_SCORES = 2_000_000


@dataclass(slots=True, eq=False)
class Batch:
    texts: list[str] = field(default_factory=list)
    jobs: list[Job] = field(default_factory=list)
    """For each text, the job that its query is counted for."""
    future: Future[list[Answer]] | None = None
    answers: list[Answer] | None = None


class PendingAnswer(NamedTuple):
    """Where a text's answer is, or will be."""

    batch: Batch
    row: int


class Batcher:
    """Sends texts to the victim in batches, counts them, and keeps the latest answers in a cache of bounded size.

    A victim whose `concurrency` is 0 is never called in the background, only in the thread that waits for it.
    """

    def __init__(self, victim: Victim) -> None:
        self._victim = victim
        self._threads = ThreadPoolExecutor(victim.concurrency) if victim.concurrency else None
        self._next_batch = Batch()
        self._in_flight: dict[Batch, None] = {}
        self._cache: OrderedDict[str, PendingAnswer] = OrderedDict()
        self._cached_characters = self._most_labels = 0

    @property
    def unsent(self) -> int:
        return len(self._next_batch.texts)

    @property
    def idle(self) -> bool:
        """Whether the victim could take another batch at once."""
        busy = sum(batch.future is not None and not batch.future.done() for batch in self._in_flight)
        return busy < self._victim.concurrency

    def cached(self, text: str) -> PendingAnswer | None:
        pending = self._cache.get(text)
        return None if pending is None or _failed(pending.batch) else pending

    def add(self, text: str, job: Job, *, cache: bool = True) -> PendingAnswer:
        batch = self._next_batch
        pending = PendingAnswer(batch, len(batch.texts))
        batch.texts.append(text)
        batch.jobs.append(job)
        job.queries += 1
        if cache:
            self._store(text, pending)
        if len(batch.texts) >= self._victim.batch_size:
            self.send()
        return pending

    def send(self) -> None:
        batch, self._next_batch = self._next_batch, Batch()
        batch.future = self._threads.submit(self._predict, batch.texts) if self._threads else Future()
        self._in_flight[batch] = None

    def answer(self, pending: PendingAnswer) -> Answer:
        """Wait for one answer. Raises the VictimError of a batch that failed."""
        batch, row = pending
        if batch.answers is None:
            batch.answers = self._wait(batch)
            labels = (len(each.scores or ()) for each in batch.answers if isinstance(each, Prediction))
            self._most_labels = max([self._most_labels, *labels])
            batch.texts, batch.future = [], None
        return batch.answers[row]

    def settle(self) -> None:
        """Make the jobs' counts final: drop what has not reached the victim, and wait for what has."""
        self._drop_unsent()
        wait([batch.future for batch in self._in_flight if batch.future is not None])
        self._in_flight.clear()

    def close(self) -> None:
        """Drop what has not reached the victim, and wait for nothing."""
        self._drop_unsent()
        if self._threads:
            self._threads.shutdown(wait=False)

    def _drop_unsent(self) -> None:
        for batch in (self._next_batch, *reversed(self._in_flight)):
            if batch.future is None or batch.future.cancel():
                self._in_flight.pop(batch, None)
                for job in batch.jobs:
                    job.queries -= 1
        self._next_batch = Batch()
        self._cache.clear()
        self._cached_characters = 0

    def _predict(self, texts: list[str]) -> list[Answer]:
        return list(map(packed, self._victim.predict(texts)))

    def _predict_in_this_thread(self, last: Batch) -> None:
        """Run the batches in their order, as far as this one."""
        for batch in self._in_flight:
            assert batch.future is not None
            if not batch.future.done() and batch.future.set_running_or_notify_cancel():
                try:
                    batch.future.set_result(self._predict(batch.texts))
                except VictimError as error:
                    batch.future.set_exception(error)
            if batch is last:
                return

    def _wait(self, batch: Batch) -> list[Answer]:
        if batch.future is None:
            self.send()
        assert batch.future is not None
        began = time.perf_counter()
        try:
            if not self._threads and not batch.future.done():
                self._predict_in_this_thread(batch)
            return batch.future.result()
        finally:
            waited = time.perf_counter() - began
            for job in batch.jobs:
                job.seconds += waited / len(batch.jobs)
            batch.jobs = []
            self._in_flight.pop(batch, None)

    def _store(self, text: str, pending: PendingAnswer) -> None:
        if text not in self._cache:
            self._cached_characters += len(text) + _CACHE_OVERHEAD
        self._cache[text] = pending
        while self._cached_characters > CACHED_CHARACTERS or len(self._cache) * self._most_labels > _CACHED_SCORES:
            self._cached_characters -= len(self._cache.popitem(last=False)[0]) + _CACHE_OVERHEAD


def _failed(batch: Batch) -> bool:
    return batch.future is not None and batch.future.done() and batch.future.exception() is not None
