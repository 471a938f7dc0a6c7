"""What the filter never does, however sure its models are."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from argot_cli.constraints.addresses import address_spans
from argot_cli.language.characters import CHINESE, NEGATORS, NUMERALS
from argot_cli.language.edits import Edit, apply_edits
from argot_cli.language.meaning.connotation import Connotation, connotation
from argot_cli.language.meaning.names import is_name_like
from argot_cli.language.meaning.word_classes import is_headword, word_class
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.transformations.sound.homophones import could_pass_for

_UNITS = "年月日号天周岁点时分秒个只件条张本次位人名台部款双套包瓶盒箱份间层楼折星元块毛角米斤两克吨度倍成万千百亿%％"
_NUMBER = re.compile(
    rf"""
    \d (?: [\d.,:/~-]*\d[A-Za-z]* | [A-Za-z]+ | (?=\s?[{_UNITS}]) | (?<=[第周]\d) )
    | (?<![A-Za-z]) [A-Za-z]++ \d+
    | [{NUMERALS}] [A-Za-z]+
    | [壹贰叁捌玖仟]
    """,
    re.VERBOSE,
)
_LETTERS = re.compile("[A-Za-z]+")
_HASHTAG = re.compile(r"#\w{2,30}#")
_SENTENCE_WITH_KANA = re.compile("(?<![^\n。！？])[^\n。！？]*?[ぁ-ゖ][^\n。！？]*|「[^「」]*」")
_KANA_OR_QUOTE = re.compile("[ぁ-ゖ「]")
_CHINESE = re.compile(f"[{CHINESE}]")
_NEGATES_NOTHING = re.compile("非[常洲]|[特区分级类性个差告]别|别[人的]|未来")
_NEGATOR_OR_NUMERAL = re.compile(
    f"[{''.join(sorted(NEGATORS))}{NUMERALS}]|(?<=[第周])一|一(?=[{NUMERALS}年月元块折星])"
)
_ALTERNATIVES = re.compile("(.)[/／、](.)")
_SPELLS_IT_OUT = frozenset(("unicode", "script", "variant", "traditional", "split", "insert"))
CONTEXT = 1
COMMON_IN_LETTERS = 8.5
"""In nats. About 600 words cost less."""


def literal_spans(text: str) -> Iterator[tuple[int, int]]:
    """Addresses, file names, a hashtag's signs, and numbers. A lone digit that counts nothing may be a disguise."""
    yield from address_spans(text)
    yield from map(re.Match.span, _NUMBER.finditer(text))
    if "#" in text:
        yield from ((at, at + 1) for tag in _HASHTAG.finditer(text) for at in (tag.start(), tag.end() - 1))


def japanese_spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences with hiragana, and quotations in corner brackets, if Japanese has all their characters."""
    if _KANA_OR_QUOTE.search(text):
        for found in _SENTENCE_WITH_KANA.finditer(text):
            characters = "".join(_CHINESE.findall(found[0]))
            if b"?" not in characters.encode("cp932", "replace"):
                yield found.span()


def changes_negator_or_number(text: str, edits: Sequence[Edit]) -> bool:
    """Whether these neighbouring edits bring one in or take one out. Spelling out one that is there does neither."""
    guesses = [edit for edit in edits if not _spells_out(text, edit)]
    if not guesses:
        return False
    certain = [edit for edit in edits if edit not in guesses]
    return _counted(_around(text, edits, certain)) != _counted(_around(text, edits, edits))


def _spells_out(text: str, edit: Edit) -> bool:
    return edit.kind in _SPELLS_IT_OUT or (edit.kind == "latin" and edit.end - edit.start > len(edit.to))


def _around(text: str, edits: Sequence[Edit], made: Sequence[Edit]) -> str:
    first = max(edits[0].start - CONTEXT, 0)
    moved = (edit.moved(-first) for edit in made)
    return to_simplified(apply_edits(text[first : edits[-1].end + CONTEXT], moved))


def _counted(text: str) -> list[str]:
    return _NEGATOR_OR_NUMERAL.findall(_NEGATES_NOTHING.sub("", text))


def swaps_alternatives(text: str, edits: Sequence[Edit]) -> bool:
    """Whether the only change is between characters that fit the same contexts, such as 买 and 卖."""
    return (
        len(edits) == 1
        and len(edits[0].to) == 1 == edits[0].end - edits[0].start
        and could_pass_for(edits[0].to, to_simplified(text[edits[0].start]))
    )


def rearranges_word(written: str, edits: Sequence[Edit]) -> bool:
    """The dictionary has 高高兴兴, and both 罪犯 and 犯罪, so their repeats and their order are meant."""
    return all(edit.kind in ("repeat", "shuffle") for edit in edits) and is_headword(to_simplified(written))


def makes_insult_of_word(written: str, restored: str) -> bool:
    """A dictionary word that only sounds like an insult, or like something bad, is none."""
    return (
        connotation(restored) >= Connotation.NEGATIVE
        and is_headword(written := to_simplified(written))
        and connotation(written) < Connotation.NEGATIVE
    )


def removes_meaningful_symbol(written: str, restored: str) -> bool:
    """A stroke between alternatives (男/女), or a star for part of a name (王*明)."""
    if (choice := _ALTERNATIVES.search(written)) and (could_pass_for(*choice.groups()) or choice[2] in NEGATORS):
        return True
    return "*" in written and written.replace("*", "") == restored and is_name_like(restored)


def is_word_in_letters(written: str, restored: str, text: str) -> bool:
    """Whether the letters are an English word or an acronym (`emo`), or are in a text with no Chinese.

    Most single syllables are some rare word too, so only a common one counts: `man`, but not `cha`.
    """
    match _LETTERS.findall(written):
        case [run] if len(run) > 2 or (len(run) == 2 and run == written):
            one_syllable = len(restored) - len(written) + len(run) <= 1
            cost = load_channel().latin_words.get(run.lower())
            if cost is not None and (cost <= COMMON_IN_LETTERS or not (one_syllable or len(run) == 2)):
                return True
    return written.isascii() and not _CHINESE.search(text)


def names_its_picture(written: str, restored: str) -> bool:
    """Whether an emoji shows the very thing that it would be replaced with, as 🍎 does 苹果."""
    return (written.replace("\ufe0f", ""), restored) in _pictures() and word_class(restored) == "n"


@cache
def _pictures() -> frozenset[tuple[str, str]]:
    rows = read_table("emoji").items()
    return frozenset((picture.replace("\ufe0f", ""), name) for name, row in rows for picture in row.split()[::2])
