"""The names of peoples, places and groups. A homophone in such a name easily makes a slur."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.hashing import Keys, SortedKeys
from argot_cli.language.ngrams import code_points
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table

_SEXES = "男女"
_MEMBERS = re.compile("(?:[省市县国籍裔族教]?(?:人民?|[族佬徒民])|[省市县国籍裔教])?")


def group_spans(text: str) -> Iterator[tuple[int, int]]:
    """Countries, regions, cities, peoples, races, religions and sexes, in either script, with a following 人 or 族.

    They are found however the text is cut into words, so they may overlap.
    """
    text, names, done = to_simplified(text), read_table("groups"), 0
    codes = code_points(text)
    may_open = np.isin(codes, code_points(_SEXES))
    may_open[_openings().find(_pair_keys(codes))[0]] = True
    for start in np.flatnonzero(may_open).tolist():
        listed = names.get(text[start : start + 2], "").split()
        length = next((len(name) for name in listed if text.startswith(name, start)), int(text[start] in _SEXES))
        if length and start + length > done and (members := _MEMBERS.match(text, start + length)):
            yield start, (done := members.end())


def _pair_keys(codes: NDArray[np.uint32]) -> Keys:
    return codes[:-1].astype(np.uint64) << np.uint64(32) | codes[1:]


@cache
def _openings() -> SortedKeys:
    return SortedKeys(np.sort(_pair_keys(code_points("".join(read_table("groups"))))[::2]))
