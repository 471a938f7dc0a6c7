"""The paper's Algorithm 1: the characters that are one component away from a character."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, product

from tools.tables.sources import decompositions

Components = tuple[str, ...]

DEPTH = 3
MOST_COMPONENTS = 4
_COPIES = {"r3": 3, "r4": 4, "r5": 5, "ref": 1, "rot": 1, "r": 2}


def _parts(shape: str) -> Components:
    if shape not in decompositions():
        return ()
    layout, parts = decompositions()[shape]
    return parts * next((copies for prefix, copies in _COPIES.items() if layout.startswith(prefix)), 1)


@cache
def component_sets(shape: str, depth: int = DEPTH) -> frozenset[Components]:
    """Every way to list a shape's components, from the shape itself down to small parts."""
    ways = {(shape,)}
    if depth and (parts := _parts(shape)):
        choices = product(*(component_sets(part, depth - 1) for part in parts))
        ways |= {tuple(sorted(chain.from_iterable(choice))) for choice in choices}  # type: ignore[misc]
    return frozenset(way for way in ways if len(way) <= MOST_COMPONENTS)


def _with_one_deleted(character: str) -> Iterator[Components]:
    for components in component_sets(character):
        if len(components) > 1:
            yield from (components[:at] + components[at + 1 :] for at in range(len(components)))


class Candidates:
    """Finds candidates among `valid`, the characters that the algorithm's Val() accepts."""

    def __init__(self, valid: Iterable[str]) -> None:
        self._made_of: defaultdict[Components, set[str]] = defaultdict(set)
        self._one_more_than: defaultdict[Components, set[str]] = defaultdict(set)
        for character in valid:
            for components in component_sets(character):
                self._made_of[components].add(character)
            for rest in _with_one_deleted(character):
                self._one_more_than[rest].add(character)

    def of(self, character: str) -> list[str]:
        rests = set(_with_one_deleted(character))
        replaced = (self._one_more_than[rest] for rest in rests)
        deleted = (self._made_of[rest] for rest in rests)
        added = (self._one_more_than[components] for components in component_sets(character))
        return sorted(set(chain(*replaced, *deleted, *added)) - {character})
