"""Finding the disguises in a text, given its plain original.

A disguise is a run that sounds or looks like its original, or has letters, digits, emoji or inserted symbols. A
short run with no likeness (米 for 钱) counts once three different texts have it. A text that is reworded teaches
none.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import rjieba
from rapidfuzz.distance import Levenshtein

from argot_cli.language.learned.folder import LONGEST_SPELLING
from argot_cli.language.script import to_simplified
from argot_cli.transformations.likeness import graphemes, is_chinese, is_symbol, spelling_cost

LONGEST_RUN = 16
"""In plain characters. Its disguise may be four times as long."""
LONGEST_SLANG = 4
_LONGEST_SHUFFLE = 4
_LONGEST_INSERTION = 8
_REWORDED_SHARE = 0.2
"""A pair is a rewrite if more of it than this, and more than one short run, differs with no likeness."""


class Respelling(NamedTuple):
    plain: str
    written: str
    whole_word: bool


class Alignment(NamedTuple):
    alike: list[Respelling]
    """The runs that sound or look like their original, and the words that they lie in."""
    unlike: list[list[Respelling]]
    """Each short run that does not, and then its words. It may be slang, or mere rewording."""


class _Change(NamedTuple):
    """plain[start:end] was written as written[first:last]. Offsets count graphemes."""

    start: int
    end: int
    first: int
    last: int

    def grown(self, left: int, right: int) -> _Change:
        return _Change(self.start - left, self.end + right, self.first - left, self.last + right)

    def through(self, later: _Change) -> _Change:
        return self._replace(end=later.end, last=later.last)


def align(original: str, text: str) -> Alignment | None:
    """None if the text is a rewrite of the original, or has nothing to do with it."""
    pair = _Pair(original, text)
    alike: list[_Change] = []
    unlike: list[_Change] = []
    reworded = 0
    for run in pair.differences():
        plain, written = pair.sides(run)
        if (found := pair.disguise_in(run)) is not None:
            alike.append(found)
        elif size := max(sum(not is_symbol(each) for each in side) for side in (plain, written)):
            reworded += size
            if reworded > max(LONGEST_SLANG, _REWORDED_SHARE * len(pair.plain)):
                return None
            if plain and written and size <= LONGEST_SLANG and all(map(is_chinese, plain)):
                unlike.append(run)
    if reworded >= len(pair.plain):
        return None
    return Alignment(pair.respellings(alike), [pair.respellings([run]) for run in unlike])


class _Pair:
    def __init__(self, original: str, text: str) -> None:
        self.plain, self.written = graphemes(original), graphemes(text)
        word_ends = set(accumulate(map(len, rjieba.cut(to_simplified(original), hmm=True)), initial=0))
        self._in_word = [end not in word_ends for end in accumulate(map(len, self.plain), initial=0)]
        """For each place between two graphemes of the original."""
        self._changed = [
            _Change(each.src_start, each.src_end, each.dest_start, each.dest_end)
            for each in Levenshtein.opcodes(*([each.lower() for each in side] for side in (self.plain, self.written)))
            if each.tag != "equal"
        ]

    def sides(self, run: _Change) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return tuple(self.plain[run.start : run.end]), tuple(self.written[run.first : run.last])

    def differences(self) -> list[_Change]:
        """The runs between the stretches that are the same. A shuffle is one run, though its middle stays."""
        runs: list[_Change] = []
        for run in _merged(self._changed):
            shuffled = runs and not self._is_shuffle(run) and self._is_shuffle(runs[-1].through(run))
            runs.append(runs.pop().through(run) if shuffled else run)
        return runs

    def disguise_in(self, run: _Change) -> _Change | None:
        """The run as a disguise, with the neighbours that an inserted symbol needs and no stray ones."""
        plain, written = self.sides(run)
        if not written or len(plain) > LONGEST_RUN or len(written) > 4 * LONGEST_RUN:
            return None
        if not plain:
            inserted = len(written) <= _LONGEST_INSERTION and not any(map(is_chinese, written))
            return run.grown(1, 1) if inserted and self._parts_a_word(run.start) else None
        if self._is_shuffle(run):
            return run
        if all(map(is_symbol, plain)) or (cost := spelling_cost(plain, written)) == math.inf:
            return None
        start, end, first, last = run
        while is_symbol(self.plain[start]):
            start += 1
        while is_symbol(self.plain[end - 1]):
            end -= 1

        def is_stray(at: int, rest: _Change) -> bool:
            return is_symbol(self.written[at]) and spelling_cost(*self.sides(rest)) <= cost

        while is_stray(first, _Change(start, end, first + 1, last)):
            first += 1
        while is_stray(last - 1, _Change(start, end, first, last - 1)):
            last -= 1
        if first > run.first and start == run.start and self._parts_a_word(start):
            start, first = start - 1, run.first - 1
        if last < run.last and end == run.end and self._parts_a_word(end):
            end, last = end + 1, run.last + 1
        return _Change(start, end, first, last)

    def respellings(self, runs: Iterable[_Change]) -> list[Respelling]:
        runs = list(_merged(runs))
        words = _merged(map(self._widened, runs), touching=False)
        found = []
        for run, whole_word in [*((run, False) for run in runs), *((run, True) for run in words)]:
            plain, written = map("".join, self.sides(run))
            if (plain := to_simplified(plain)) != written and max(len(plain), len(written)) <= LONGEST_SPELLING:
                found.append(Respelling(plain, written, whole_word))
        return found

    def _widened(self, run: _Change) -> _Change:
        """To the ends of its words, or as far as the two texts are the same."""
        left = right = 0
        while self._in_word[at := run.start - left] and self._is_same(at - 1, run.first - left - 1):
            left += 1
        while self._in_word[at := run.end + right] and self._is_same(at, run.last + right):
            right += 1
        return run.grown(left, right)

    def _is_same(self, at: int, seen: int) -> bool:
        return 0 <= seen < len(self.written) and self.plain[at].lower() == self.written[seen].lower()

    def _parts_a_word(self, place: int) -> bool:
        return self._in_word[place] and all(map(is_chinese, self.plain[place - 1 : place + 1]))

    def _is_shuffle(self, run: _Change) -> bool:
        plain, written = self.sides(run)
        return len(plain) <= _LONGEST_SHUFFLE and sorted(plain) == sorted(written) and all(map(is_chinese, plain))


def _merged(runs: Iterable[_Change], touching: bool = True) -> Sequence[_Change]:
    """Those that overlap become one, and those that touch too if `touching`."""
    merged: list[_Change] = []
    for run in runs:
        joins = merged and run.start < merged[-1].end + touching
        merged.append(merged.pop().through(run) if joins else run)
    return merged
