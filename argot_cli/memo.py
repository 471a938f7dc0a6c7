"""A bounded cache for the functions that are called for every word."""

from collections.abc import Callable
from typing import Any


class _Memo(dict[Any, Any]):
    def __init__(self, function: Callable[[Any], Any], size: int) -> None:
        self._function, self._size = function, size

    def __missing__(self, argument: Any) -> Any:
        if len(self) >= self._size:
            self.clear()
        answer = self[argument] = self._function(argument)
        return answer


def memoized[Argument, Answer](
    function: Callable[[Argument], Answer], size: int = 2**16
) -> Callable[[Argument], Answer]:
    """Like `lru_cache`, but it starts afresh when it is full. It keeps no order, so a hit is quicker."""
    return _Memo(function, size).__getitem__
