"""Simplified and traditional characters. Conversion goes character by character, so offsets do not change."""

from collections.abc import Sequence
from functools import cache

from argot_cli.language.tables import read_table


@cache
def _conversion(table: str) -> dict[int, str]:
    return {ord(character): forms[0] for character, forms in read_table(table).items() if forms[0] != character}


@cache
def own_characters() -> Sequence[frozenset[str]]:
    """The characters that only traditional text has, and those that only simplified text has."""
    return [
        frozenset(character for character, forms in read_table(table).items() if character not in forms)
        for table in ("to_simplified", "to_traditional")
    ]


def to_simplified(text: str) -> str:
    return text.translate(_conversion("to_simplified"))


def to_traditional(text: str) -> str:
    """Where a character has several traditional forms, it gets the most usual one."""
    return text.translate(_conversion("to_traditional"))


def converts_surely(text: str) -> bool:
    """Whether each character has one traditional form. 发 has two: 發 and 髮."""
    forms = read_table("to_traditional")
    return all(len(forms.get(character, "")) <= 1 for character in text)


def is_traditional(text: str) -> bool:
    traditional, simplified = own_characters()
    if traditional.isdisjoint(text):
        return False
    return sum(map(traditional.__contains__, text)) > sum(map(simplified.__contains__, text))
