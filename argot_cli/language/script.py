"""Simplified and traditional characters. Conversion goes character by character, so offsets do not change."""

import re
from collections.abc import Sequence
from functools import cache

from argot_cli.language.tables import read_table


@cache
def _conversion(table: str) -> dict[int, str]:
    return {ord(character): forms[0] for character, forms in read_table(table).items() if forms[0] != character}


@cache
def _may_be_traditional() -> re.Pattern[str]:
    """A search takes an eighth of the time of a conversion, as long as the characters above U+FFFF are one range."""
    basic = "".join(character for character in read_table("to_simplified") if character <= "\uffff")
    return re.compile(f"[{basic}\U00020000-\U0003ffff]")


@cache
def own_characters() -> Sequence[frozenset[str]]:
    """The characters that only traditional text has, and those that only simplified text has."""
    return [
        frozenset(character for character, forms in read_table(table).items() if character not in forms)
        for table in ("to_simplified", "to_traditional")
    ]


def to_simplified(text: str) -> str:
    return text.translate(_conversion("to_simplified")) if _may_be_traditional().search(text) else text


def to_traditional(text: str) -> str:
    """Where a character has several traditional forms, it gets the most usual one."""
    return text.translate(_conversion("to_traditional"))


def converts_surely(text: str) -> bool:
    """Whether each character has one traditional form. 发 has two: 發 and 髮."""
    forms = read_table("to_traditional")
    return all(len(forms.get(character, "")) <= 1 for character in text)


def is_traditional(text: str) -> bool:
    if not _may_be_traditional().search(text):
        return False
    traditional, simplified = own_characters()
    return sum(map(traditional.__contains__, text)) > sum(map(simplified.__contains__, text))
