"""Candidates for the records that wait for the window, made several texts at a time: it halves short texts' time."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.perturber import Perturber
from argot_cli.errors import RecordError
from argot_cli.runner.candidate_worker import CandidateWorker, Chunk, Order, candidates_for

_CHARACTERS_AT_ONCE = 1000
_CHARACTERS_AHEAD = 8000
"""How far the worker runs ahead. Each character's candidates take about 2 kB."""
_CHARACTERS_FOR_A_WORKER = 10_000
"""A smaller corpus is done before a worker has loaded."""


class CandidateQueue:
    """A text's candidates are the same wherever they are made, and whichever texts they are made with.

    `perturbers` has one for each kind that is attacked with alone, or for None.
    """

    def __init__(self, perturbers: Mapping[Any, Perturber], worker: CandidateWorker | None = None) -> None:
        self._perturbers, self._worker = perturbers, worker
        self._waiting: deque[Order] = deque()
        self._sent: deque[Chunk] = deque()
        self._ready: dict[int, CandidateSet | RecordError] = {}
        self._last_key = self._characters = self._waiting_characters = self._sent_characters = 0

    def submit(self, kind: str | None, text: str, words: Sequence[dict[str, Any]], spans: object) -> int:
        """Queue a text with its record's `words` and `candidates`, and return the key for `take`."""
        key = self._last_key = self._last_key + 1
        try:
            self._waiting.append(Order(key, kind, self._perturbers[kind].prepare(text, words, spans), len(text)))
        except RecordError as error:
            self._ready[key] = error
            return key
        self._characters += len(text)
        self._waiting_characters += len(text)
        self._send_ahead()
        return key

    def take(self, key: int) -> CandidateSet:
        """A submitted text's candidates. Raises RecordError if the record's own candidates are invalid."""
        while key not in self._ready:
            made = None
            if self._sent and self._worker:
                chunk, made = self._sent.popleft(), self._worker.receive()
                self._sent_characters -= sum(order.length for order in chunk)
            else:
                chunk = self._next_chunk()
            self._send_ahead()
            self._ready.update(made or candidates_for(chunk, self._perturbers))
        if isinstance(candidates := self._ready.pop(key), RecordError):
            raise candidates
        return candidates

    def _send_ahead(self) -> None:
        while (
            self._characters >= _CHARACTERS_FOR_A_WORKER
            and self._waiting_characters >= _CHARACTERS_AT_ONCE
            and self._sent_characters < _CHARACTERS_AHEAD
            and self._worker
            and self._worker.is_ready()
        ):
            self._sent.append(chunk := self._next_chunk())
            self._sent_characters += sum(order.length for order in chunk)
            self._worker.send(chunk)

    def _next_chunk(self) -> Chunk:
        chunk, characters = [], 0
        while self._waiting and characters < _CHARACTERS_AT_ONCE:
            chunk.append(order := self._waiting.popleft())
            characters += order.length
        self._waiting_characters -= characters
        return chunk
