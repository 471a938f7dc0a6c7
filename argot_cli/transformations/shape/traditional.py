"""The traditional forms of simplified characters."""

from collections.abc import Iterator, Sequence

from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized
from argot_cli.transformations.base import Channel, Substitute, Transformation
from argot_cli.transformations.sound.homophones import phonetic_part

ONLY_FORM = 1.0
ONE_OF_SEVERAL = 0.95
"""The likeness where a character has several traditional forms, as 发 has 發 and 髮. Either reads as 发."""


class Traditional(Transformation):
    name = "traditional"
    channel = Channel.LITERAL

    def for_character(self, character: str, reading: str) -> Iterator[Substitute]:
        if (form := _form(character)).to != character:
            yield form

    def for_word(self, word: str, readings: Sequence[str]) -> Iterator[Substitute]:
        forms = list(map(_form, word))
        if sum(old != new for old, (new, _) in zip(word, forms, strict=True)) > 1:
            yield Substitute("".join(to for to, _ in forms), min(likeness for _, likeness in forms))


@memoized
def _form(character: str) -> Substitute:
    """The usual form, or else a rarer one that resembles the character: 註 for 注, but not 纔 for 才."""
    forms = read_table("to_traditional").get(character, character)
    for form in forms:
        recognised = form == forms[0] or phonetic_part(form) in (character, phonetic_part(character))
        if form != character and recognised and to_simplified(form) == character:
            return Substitute(form, ONLY_FORM if len(forms) == 1 else ONE_OF_SEVERAL)
    return Substitute(character, ONLY_FORM)
