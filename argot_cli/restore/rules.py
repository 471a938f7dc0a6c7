"""Disguises that are undone by rule, before the decoder runs. Each rule gives edits that do not overlap."""

import re
from collections.abc import Iterator
from functools import cache

from argot_cli.language.characters import CHINESE
from argot_cli.language.edits import Edit
from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.script import own_characters, to_simplified
from argot_cli.transformations.shape.unicode import UnicodeTwin

TRADITIONAL_RATIO = 4
"""A text is in traditional script if it has over this many traditional characters for each simplified one."""
LEAST_SPACED = 5
"""Characters with the same separator after each. Fewer may be a list, as 春/夏/秋/冬 is."""
LEAST_COHESION = 0.5
"""In nats a character: how much likelier they must be as running text than one by one."""

_INVISIBLE = "\xad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_INVISIBLE_RUN = re.compile(f"[{_INVISIBLE}](?<=[{CHINESE}].)[{_INVISIBLE}]*(?=[{CHINESE}])")
_SEPARATOR = f"[^\\w\\n，。！？、；：,!?;\\[\\]{_INVISIBLE}]|_"
_SPACED = re.compile(
    rf"(?<=[{CHINESE}])((?:{_SEPARATOR}){{1,2}})(?:[{CHINESE}，。！？、,!?]\1){{{LEAST_SPACED - 2},}}."
)
_CHINESE = re.compile(f"[{CHINESE}]")


def invisible_characters(text: str) -> Iterator[Edit]:
    """Only between Chinese characters: emoji and other scripts have a use for some of them."""
    return (Edit(*run.span(), "", "insert") for run in _INVISIBLE_RUN.finditer(text))


@cache
def _twins() -> dict[str, str]:
    return {twin: character for character, (twin, likeness) in UnicodeTwin().pairs() if likeness == 1}


def unicode_twins(text: str) -> Iterator[Edit]:
    """Those that are drawn just as their originals are, such as the radical ⼈."""
    twins = _twins()
    if not twins.keys().isdisjoint(text):
        in_script = str if in_traditional_script(text) else to_simplified
        yield from (Edit(at, at + 1, in_script(twins[one]), "unicode") for at, one in enumerate(text) if one in twins)


def in_traditional_script(text: str) -> bool:
    traditional, simplified = own_characters()
    if traditional.isdisjoint(text):
        return False
    return sum(map(traditional.__contains__, text)) > TRADITIONAL_RATIO * sum(map(simplified.__contains__, text))


def traditional_characters(text: str) -> Iterator[Edit]:
    """Those strewn in a simplified text."""
    traditional, _ = own_characters()
    if not traditional.isdisjoint(text) and not in_traditional_script(text):
        for at, character in enumerate(text):
            if character in traditional:
                yield Edit(at, at + 1, to_simplified(character), "traditional")


def separators_throughout(text: str) -> Iterator[Edit]:
    """The separator after every character of a phrase: 加.我.微.信.吧."""
    for run in _SPACED.finditer(text):
        first, step = run.start() - 1, len(run[1]) + 1
        joined = text[first : run.end() : step]
        if len(_CHINESE.findall(joined)) >= LEAST_SPACED and _cohesion(joined) >= LEAST_COHESION:
            yield from (Edit(at, at + step - 1, "", "insert") for at in range(run.start(), run.end() - 1, step))


def _cohesion(text: str) -> float:
    ngrams = load_ngrams()
    ids = ngrams.encode(text)
    return float((ngrams.terms_by_end(ids).sum(axis=0) - ngrams.log_frequency[ids]).mean())


RULES = (invisible_characters, unicode_twins, traditional_characters, separators_throughout)
