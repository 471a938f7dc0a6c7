"""The rule that no edit brings in an insult, a judgement or a feeling that the text did not have."""

import unicodedata

from argot_cli.language.meaning.connotation import Connotation, connotation, spells_insult
from argot_cli.language.script import to_simplified


def has_connotation(text: str) -> bool:
    """As a word, or in any of its characters."""
    text = unicodedata.normalize("NFKC", text)
    return bool(_as_word(text)) or any(map(connotation, text))


def adds_connotation(original: str, changed: str, is_word: bool = True) -> bool:
    """Whether a substitute has a connotation that its original lacks, as a word or in any new character.

    Only a word of several characters is known to be an insult. One character may be part of a harmless word, as 妈 is
    of 老妈. Unless the original `is_word`, its characters may stand together by chance, as 妈的 does in 老妈的.
    """
    if not has_connotation(changed):
        return False
    as_word = _as_word(changed := unicodedata.normalize("NFKC", changed))
    original, changed = to_simplified(original), to_simplified(changed)
    had = connotation(original) if is_word else Connotation.NEUTRAL
    of_new = {connotation(character) for character in changed if character not in original}
    if had is Connotation.INSULT and len(original) > 1:
        return Connotation.PRAISE in {as_word, *of_new}
    # One bad thing is not another: 癌 for 矮 turns a description into abuse.
    harmless = {Connotation.NEUTRAL, had} - {Connotation.NEGATIVE, Connotation.INSULT}
    return changed != original and (as_word not in (Connotation.NEUTRAL, had) or not of_new <= harmless)


def _as_word(text: str) -> Connotation:
    if text.isascii():
        return Connotation.INSULT if spells_insult(text) else Connotation.NEUTRAL
    return connotation(text) if text.isalnum() else Connotation.NEUTRAL
