"""Amounts, dates and times, in digits or in Chinese numerals."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from argot_cli.language.joined import JoinedTexts
from argot_cli.language.tables import read_table

NUMBER_CHARACTERS = "零〇一二两三四五六七八九十百千万亿廿卅壹贰叁肆伍陆柒捌玖拾佰仟几半"
_OPENING = re.compile(rf"[\d{NUMBER_CHARACTERS}第初星周礼]")
_NEEDING_A_UNIT = ("一", "几", "半")
"""Alone, these are no number: 一看, 几乎, 半夜."""
_BANKERS = "壹贰叁肆伍陆柒捌玖拾佰仟"
"""A number only in a run of them: not in 大陆, 队伍 or 收拾."""
_AFTER_UNITS = "钱人"
"""The segmenter joins these to a unit: 5/块钱, 3/个人."""
_BY_ALL_MEANS = re.compile("(千万)+(?=[别不要记得莫勿]|小心|注意)")
_LONGEST_NUMERAL_WORD = 4


class Amount(NamedTuple):
    start: int
    unit_start: int
    end: int
    """The same as `unit_start` if there is no unit."""


@cache
def amount_pattern(units: str) -> re.Pattern[str]:
    """A number, and one of these units, which are parted by spaces, if it follows."""
    usual = rf"[\d{NUMBER_CHARACTERS.translate(dict.fromkeys(map(ord, _BANKERS)))}]"
    by_length = sorted(units.split(), key=len, reverse=True)
    longer, single = [unit for unit in by_length if unit[1:]], "".join(unit for unit in by_length if not unit[1:])
    return re.compile(
        rf"""
        (?= {_OPENING.pattern} )
        (?P<number>
            (?: 星期 | 礼拜 | 周 ) [一二三四五六日天] (?!{usual}*[个次天])
          | (?: 第 | 初(?=[一二三四五六七八九十]) )?
            (?: [{_BANKERS}][{_BANKERS}零万亿]+ | [{_BANKERS}](?=[元圆角]) | (?: (?! (?<=\d) 一 ) {usual} )+ | 一 )
            (?: 分之 {usual}+ | 个半 | [点块毛] (?! 几 | 一[点块些下直般定样起个] ) {usual}+ )*
            (?: [多余来] (?: [百千万亿]+ | (?={"|".join(longer)}|[{single}]) ) )?
        )
        (?P<unit> (?: 个?(?: {"|".join(longer)} | 月 ) | [{single}] ) 半? )?
        """,
        re.VERBOSE,
    )


def amounts(texts: JoinedTexts) -> Iterator[Amount]:
    """In either script. A word like 一般 or 十分 only contains a numeral."""
    text, bounds, word_at = texts.simplified, texts.word_bounds.data, texts.word_at.data
    pattern, place = amount_pattern(read_table("amounts")["units"]), 0
    for start in map(re.Match.start, _OPENING.finditer(text)):
        if start < place or not (match := pattern.match(text, start)):
            continue
        unit_start, end = match.end("number"), match.end()
        first, last = word_at[start] + 1, word_at[end - 1] + 1
        if bounds[last - 1] == unit_start and bounds[last] > end + (text[end : end + 1] in _AFTER_UNITS):
            # The supposed unit only opens another word: 一/开始.
            end = unit_start
        amount = Amount(start, unit_start, end)
        ordinary_end = _numeral_word_end(text, amount, bounds[first - 1], bounds[first])
        if not ordinary_end and (end > unit_start or match["number"] not in _NEEDING_A_UNIT):
            yield amount
        place = ordinary_end or end


def _numeral_word_end(text: str, amount: Amount, word_start: int, word_end: int) -> int | None:
    """Where the ordinary word ends that the supposed amount starts in, if there is one.

    An amount that starts with the word and runs on past it is still an amount: 十分钟, 一点半.
    """
    if text[amount.start].isdigit():
        return None
    if warning := _BY_ALL_MEANS.match(text, amount.start):
        return warning.end()
    listed = _numeral_words()
    for start in range(max(word_start, amount.start - _LONGEST_NUMERAL_WORD + 1), amount.start + 1):
        for end in range(min(word_end, start + _LONGEST_NUMERAL_WORD), amount.start, -1):
            if (start < amount.start or end >= amount.end) and text[start:end] in listed:
                return end
    return None


@cache
def _numeral_words() -> frozenset[str]:
    return frozenset(" ".join(read_table("numeral_words").values()).split())
