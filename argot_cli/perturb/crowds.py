"""Building a set of edits one by one, so that none overlap and every crowd stays readable."""

from bisect import bisect_left

from argot_cli.perturb.menu import NEAR, Menu


class Crowds:
    def __init__(self, menu: Menu, min_readability: float) -> None:
        self._menu, self._min_readability = menu, min_readability
        self._starts, self._ends = menu.start.data, menu.end.data
        self._readable: dict[tuple[int, ...], bool] = {}

    def admit(self, rows: list[int], row: int) -> bool:
        """Add a row of the menu to those in order, if it fits."""
        starts, ends, place = self._starts, self._ends, bisect_left(rows, row)
        first, after, start, end = place, place, starts[row], ends[row]
        if (place and ends[rows[place - 1]] > start) or (place < len(rows) and starts[rows[place]] < end):
            return False
        while first and start - ends[rows[first - 1]] <= NEAR:
            first -= 1
            start = starts[rows[first]]
        while after < len(rows) and starts[rows[after]] - end <= NEAR:
            end = ends[rows[after]]
            after += 1
        if first < after:
            crowd = (*rows[first:place], row, *rows[place:after])
            if (readable := self._readable.get(crowd)) is None:
                readable = self._readable[crowd] = self._menu.readability_of(crowd) >= self._min_readability
            if not readable:
                return False
        rows.insert(place, row)
        return True
