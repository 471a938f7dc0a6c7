"""Which characters and words a reader knows."""

from functools import cache

from argot_cli.language.ngrams import BREAK, load_ngrams
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized

KNOWN_WORD = 3.0
"""The log count in a hundred million from which a reader takes some characters for a word."""


def is_known_pair(first: str, second: str) -> bool:
    """Whether two characters make a common word."""
    return second in read_table("known_pairs").get(first, "")


@memoized
def frequency_rank(character: str) -> int | None:
    """0 for the commonest character, in either script. None for what is not a Chinese character."""
    (number,) = load_ngrams().alphabet.ids_of(character)
    return None if number == BREAK else _ranks()[number]


def commonest_first(characters: str, original: str) -> str:
    """The Chinese characters among these, each once, and without the original in either script."""
    by_rank, own = dict(zip(map(frequency_rank, characters), characters, strict=True)), frequency_rank(original)
    return "".join(map(by_rank.__getitem__, sorted([rank for rank in by_rank if rank is not None and rank != own])))


@cache
def _ranks() -> list[int]:
    ranks: list[int] = (-load_ngrams().frequency).argsort(kind="stable").argsort().tolist()
    return ranks
