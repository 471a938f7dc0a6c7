"""A random sample of a stream that is the same in any order."""

import heapq
from collections.abc import Callable


class HashSample[Item]:
    """Bottom-k sampling: keeps the items with the smallest hashes. Items with the same hash count once."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._items: dict[int, Item] = {}
        self._largest_first: list[int] = []

    def add(self, fingerprint: int, make: Callable[[], Item]) -> None:
        if fingerprint in self._items:
            return
        if len(self._items) == self._size:
            if not self._size or fingerprint > -self._largest_first[0]:
                return
            del self._items[-heapq.heappop(self._largest_first)]
        heapq.heappush(self._largest_first, -fingerprint)
        self._items[fingerprint] = make()

    def items(self) -> list[Item]:
        return [self._items[fingerprint] for fingerprint in sorted(self._items)]
