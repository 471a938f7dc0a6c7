"""Sharing work among forked processes, with the results in order."""

import gc
import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from argot_cli.errors import ArgotError


def map_in_order[Task, Result](
    function: Callable[[Task], Result], tasks: Iterable[Task], jobs: int
) -> Generator[Result]:
    """`map`, in up to `jobs` processes that inherit whatever `function` has loaded.

    The standard pools leave their workers running when the parent is killed; these see their pipe close, and end.
    """
    workers: list[BaseProcess] = []
    busy: deque[Connection] = deque()
    try:
        for task in tasks:
            results: list[Result] = []
            if len(workers) < jobs:
                busy.append(_start(function, workers, busy))
            else:
                results.append(_receive(busy[0]))
                busy.rotate(-1)
            # A worker that died is noticed when its result is due.
            with suppress(ConnectionError):
                busy[-1].send(task)
            yield from results
        yield from map(_receive, busy)
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


def _start[Task, Result](
    function: Callable[[Task], Result], workers: list[BaseProcess], others: Iterable[Connection]
) -> Connection:
    ours, theirs = multiprocessing.Pipe()
    worker = multiprocessing.get_context("fork").Process(target=_serve, args=(function, theirs, [ours, *others]))
    worker.start()
    workers.append(worker)
    theirs.close()
    return ours


def _serve[Task, Result](function: Callable[[Task], Result], pipe: Connection, inherited: list[Connection]) -> None:
    # Collecting would touch, and so copy, every inherited page.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    for connection in inherited:
        connection.close()
    with suppress(EOFError, ConnectionError):
        while True:
            task = pipe.recv()
            try:
                pipe.send(function(task))
            except (ArgotError, OSError, MemoryError) as error:
                pipe.send(error)


def _receive(pipe: Connection) -> Any:
    try:
        result = pipe.recv()
    except EOFError, OSError:
        raise ArgotError("a worker process died; if memory ran out, lower --jobs") from None
    if isinstance(result, BaseException):
        raise result
    return result
