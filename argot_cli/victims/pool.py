"""A pool of processes or connections. Each is used by one thread at a time."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol

from argot_cli.errors import VictimError


class Resource(Protocol):
    def interrupt(self) -> None:
        """Make the thread that is using it fail promptly."""

    def close(self) -> None: ...


class Pool[AnyResource: Resource]:
    def __init__(self, resources: Iterable[AnyResource]) -> None:
        self._idle = deque(resources)
        self._busy: set[AnyResource] = set()
        self._changed = threading.Condition()
        self._closed = False

    @contextlib.contextmanager
    def checkout(self) -> Iterator[AnyResource]:
        with self._changed:
            self._changed.wait_for(lambda: self._idle or self._closed)
            if self._closed:
                raise VictimError("was closed")
            resource = self._idle.popleft()
            self._busy.add(resource)
        try:
            yield resource
        finally:
            with self._changed:
                self._busy.remove(resource)
                self._idle.append(resource)
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            while self._busy:
                for resource in self._busy:
                    resource.interrupt()
                self._changed.wait(0.05)
        while self._idle:
            self._idle.pop().close()
