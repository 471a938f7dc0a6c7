"""Which edits each position of a text may have.

A function word or a very common character gets only the first homophones of an input method's list. The name of
a people, a place or a group gets no other character, but may be split, parted or written in letters. 一 before a
plain measure word may be parted from it, and is never replaced.
"""

import re
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from argot_cli.constraints.protection import Protection, SpanKind, protected_in_attack
from argot_cli.language.joined import JoinedTexts, concatenated_ranges
from argot_cli.language.meaning.groups import group_spans
from argot_cli.language.ngrams import code_points
from argot_cli.language.tables import read_table
from argot_cli.transformations.kinds import ALL_KINDS, CUSTOM
from argot_cli.transformations.proposals import KIND_NUMBERS, Proposals


class Restriction(IntEnum):
    """From the loosest to the strictest."""

    NONE = 0
    GROUP = 1
    """In the name of a people, a place or a group, any other character could be read as a slur."""
    COUNT = 2
    """一 before a measure word, as in 一单, may be parted from it and not changed."""
    BY_DEFAULT = 3
    BY_USER = 4


_STRICTEST_ALLOWED = dict.fromkeys(
    ("traditional", "unicode", "latin", "split", "shuffle", "repeat", CUSTOM), Restriction.GROUP
) | {"insert": Restriction.COUNT}
_BY_KIND = np.array([_STRICTEST_ALLOWED.get(kind, Restriction.NONE) for kind in ALL_KINDS], np.uint8)
_LETTER_OR_DIGIT = np.array([chr(code).isalnum() for code in range(128)] + [False])
_DIGIT = np.array([chr(code).isdigit() for code in range(128)] + [False])


class Restrictions:
    def __init__(self, texts: JoinedTexts, own: Protection) -> None:
        self._joined = joined = texts.joined
        spans = [(Restriction.GROUP, start, end) for start, end in group_spans(texts.simplified)]
        for start, end, kind in protected_in_attack(texts):
            spans.append((Restriction.COUNT if kind is SpanKind.COUNT else Restriction.BY_DEFAULT, start, end))
        for text, offset in zip(texts.texts, texts.starts.tolist(), strict=True) if own else ():
            spans += [(Restriction.BY_USER, offset + start, offset + end) for start, end in own.spans(text)]
        self.levels = np.zeros(len(joined), np.uint8)
        for level, start, end in sorted(spans):
            self.levels[start:end] = level
        # One more place at each end, so that position p is at p + 1.
        self._is_letter_or_digit = _LETTER_OR_DIGIT.take(code_points(f" {joined} "), mode="clip")

    def keep_only_the_users(self) -> None:
        self.levels[self.levels < Restriction.BY_USER] = Restriction.NONE

    def allow(self, proposals: Proposals, named: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """`named` marks those that the record names itself. Only the user's own protection holds against them."""
        start, rows = proposals.start, proposals.rows
        end = start + rows["width"]
        strictest = np.maximum(self.levels[start], self.levels[end - 1])
        wide = np.flatnonzero(rows["width"] > 2)
        widths = end[wide] - start[wide]
        np.maximum.at(strictest, wide.repeat(widths), self.levels[concatenated_ranges(start[wide], widths)])
        first, last = (_LETTER_OR_DIGIT.take(rows[side], mode="clip") for side in ("first", "last"))
        # It would join a number or a Latin word, or make an amount: 是个 as 4个.
        joins = (first & self._is_letter_or_digit[start]) | (last & self._is_letter_or_digit[end + 1])
        digits = np.flatnonzero(_DIGIT.take(rows["last"], mode="clip"))
        joins[digits] |= np.array([bool(_units().match(self._joined, after)) for after in end[digits].tolist()], bool)
        usual = (strictest <= _BY_KIND[rows["kind"]]) & (~joins | (rows["kind"] == KIND_NUMBERS[CUSTOM]))
        allowed: NDArray[np.bool_] = np.where(named, strictest < Restriction.BY_USER, usual)
        return allowed


@cache
def _units() -> re.Pattern[str]:
    units = read_table("amounts")["units"].split()
    single, longer = "".join(unit for unit in units if not unit[1:]), (unit for unit in units if unit[1:])
    return re.compile("|".join((f"[{single}]", *longer)))
