"""A second process that makes candidates, so that the search has its core to itself.

It is started afresh and not forked: by now the victim has threads, and a forked child would hold its pipes open.
"""

import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from typing import Any, NamedTuple

from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.perturber import Perturber, SegmentedText
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.victims.process.commands import module_command


class Order(NamedTuple):
    key: int
    kind: str | None
    text: SegmentedText
    length: int


type Chunk = list[Order]


def candidates_for(chunk: Chunk, perturbers: Mapping[Any, Perturber]) -> dict[int, CandidateSet]:
    made: dict[int, CandidateSet] = {}
    for kind, perturber in perturbers.items():
        texts = {order.key: order.text for order in chunk if order.kind == kind}
        made.update(zip(texts, perturber.candidate_sets(list(texts.values())), strict=True))
    return made


class CandidateWorker:
    """Answers chunks in their order. If it fails, the caller makes them, and meets any error itself."""

    def __init__(self, spec: PerturbSpec, kinds: Sequence[str | None]) -> None:
        self._settings = spec, kinds
        self._process: subprocess.Popen[bytes] | None = None
        self._pipe, self._its_end = Pipe()
        self._loaded = False

    def is_ready(self) -> bool:
        """The first call starts it. None waits for it to load."""
        try:
            if self._process is None and not self._pipe.closed:
                self._start()
            if not self._loaded and self._pipe.poll():
                self._loaded = self._pipe.recv()
        except EOFError, OSError:
            self.close()
        return self._loaded and not self._pipe.closed

    def send(self, chunk: Chunk) -> None:
        # A worker that died is noticed when its result is due.
        with suppress(OSError):
            self._pipe.send(chunk)

    def receive(self) -> dict[int, CandidateSet] | None:
        try:
            made: dict[int, CandidateSet] = self._pipe.recv()
        except EOFError, OSError:
            self.close()
            return None
        return made

    def close(self) -> None:
        self._pipe.close()
        self._its_end.close()
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            module_command(__name__),
            stdin=self._its_end.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        self._its_end.close()
        self._pipe.send(self._settings)


def candidate_worker(spec: PerturbSpec, per_kind: bool) -> AbstractContextManager[CandidateWorker | None]:
    """There is none on one core, or where it would have to load gigabytes of word vectors again."""
    if (os.process_cpu_count() or 1) == 1 or spec.synonym_source == "vectors":
        return nullcontext()
    return closing(CandidateWorker(spec, spec.kinds if per_kind else [None]))


def main() -> None:
    """Reading, working and writing have a thread each, so that a full pipe holds nothing up."""
    pipe = Connection(0)
    spec, kinds = pipe.recv()
    perturbers = {kind: spec.load(kind) for kind in kinds}
    pipe.send(True)
    working, writing = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    def work(chunk: Chunk) -> None:
        writing.submit(_or_exit, partial(pipe.send, candidates_for(chunk, perturbers)))

    def read() -> None:
        while True:
            working.submit(_or_exit, partial(work, pipe.recv()))

    _or_exit(read)


def _or_exit(action: Callable[[], None]) -> None:
    """The pipe's closing ends the worker too, however its parent ended."""
    try:
        action()
    except Exception:
        os._exit(1)
