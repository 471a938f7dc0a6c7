"""Processes or connections, each lent to one thread at a time."""

import contextlib
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Generic, Protocol, TypeVar

from argot_cli.errors import VictimError


class Member(Protocol):
    def interrupt(self) -> None:
        """Make the thread that is using it fail promptly."""

    def close(self) -> None: ...


AnyMember = TypeVar("AnyMember", bound=Member)


class Pool(Generic[AnyMember]):
    def __init__(self, members: Iterable[AnyMember]) -> None:
        self._idle = deque(members)
        self._busy: set[AnyMember] = set()
        self._changed = threading.Condition()
        self._closed = False

    @contextlib.contextmanager
    def lend(self) -> Iterator[AnyMember]:
        with self._changed:
            self._changed.wait_for(lambda: self._idle or self._closed)
            if self._closed:
                raise VictimError("was closed")
            member = self._idle.popleft()
            self._busy.add(member)
        try:
            yield member
        finally:
            with self._changed:
                self._busy.remove(member)
                self._idle.append(member)
                self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            while self._busy:
                for member in self._busy:
                    member.interrupt()
                self._changed.wait(0.05)
        while self._idle:
            self._idle.pop().close()
