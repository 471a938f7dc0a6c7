"""People's names, where they can be recognised."""

import math
import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache

from argot_cli.language.characters import NUMERALS
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.meaning.function_words import is_function_word
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.meaning.word_table import look_up
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized

TABLE = "names"
LEAST_ODDS = 5.2
"""The least log likelihood ratio of a name's characters, as a name against ordinary text."""
CUT_ODDS = 1.5
"""Added to LEAST_ODDS for each word boundary that the segmenter put inside the name."""
RARE_CHARACTER_ODDS = 1.0
"""The ratio of a character that is too rare to be in the table of given names."""
PLAIN_SURNAME = 2.8
"""With at least this ratio, a character counts as a surname after 小 or before 总: 小李 and 李总, but not 小白."""
POSSIBLE_SURNAME = 0.5
"""With at least this ratio, a character counts as a surname before a full title, as in 高先生."""
LONGEST_NAME = 3
"""The most words that the segmenter may cut one name into."""

_TITLE = re.compile(
    "先生|女士|小姐|太太|夫人|同学|同志|老师|教授|博士|医生|大夫|护士|律师|警官|师傅|老板|阿姨|叔叔|大[爷妈哥姐叔]|奶奶|爷爷"
    "|总?经理|董事长|主[任管席]|书记|[校院局处科部店队班厂省市县村]长|教练|某+|[总哥姐叔姨氏]"
)
_LONGEST_CUT_NAME = 4
_FAMILIAR = ("小", "老", "阿")
_INTRODUCED = re.compile("姓(?<!百姓)(?=([^名氏]))")
_CHINESE = re.compile("[一-鿿]+")


class Listed(IntEnum):
    """Whether the dictionary lists a word as a name or as an ordinary word. This overrules `name_odds`."""

    NO_NAME = 0
    NAME = 1


def name_spans(texts: JoinedTexts) -> Iterator[tuple[int, int]]:
    """The spans of people's names, such as 张伟, 王先生, 小李 and 特朗普.

    Both scripts are recognised. A title is not part of the span.
    """
    words, done, (marks,) = texts.words, 0, texts.words_that(_may_mark_a_name).nonzero()
    for number, start in zip(marks.tolist(), texts.word_bounds[marks].tolist(), strict=True):
        if start >= done and (length := _longest_name_length(words[number : number + LONGEST_NAME])):
            yield start, (done := start + length)
        elif start > done and _is_title(words[number]) and _ends_with_surname(words[number - 1]):
            yield start - 1, start
    for introduced in _INTRODUCED.finditer(texts.joined):
        if to_simplified(introduced[1]) in _odds("surnames"):
            yield introduced.span(1)


def name_odds(name: str) -> float:
    """Naive Bayes: the sum of log(P(character | its part of a name) / P(character)) over a surname and a given name."""
    surnames, given = _odds("surnames"), _odds("given_names")
    cut = 2 if name[:2] in surnames else 1
    if name[:cut] not in surnames or not 1 <= len(name) - cut <= 2 or not _CHINESE.fullmatch(name):
        return -math.inf
    return surnames[name[:cut]] + sum(given.get(character, RARE_CHARACTER_ODDS) for character in name[cut:])


def is_name_like(word: str, cuts: int = 0) -> bool:
    """Whether its characters alone make it a full name, or a familiar one like 小李."""
    if word.startswith(_FAMILIAR):
        return _is_plain_surname(word[1:])
    return name_odds(word) >= LEAST_ODDS + CUT_ODDS * cuts


def titled_surname(word: str) -> str:
    """The surname in a word like 王先生, or ""."""
    for cut in (1, 2):
        if word[:cut] in _odds("surnames") and _TITLE.fullmatch(word, cut):
            return word[:cut]
    return ""


def opens_with_title(text: str, start: int) -> bool:
    """Whether a simplified text has a full title like 先生 or 经理 at this place."""
    title = _TITLE.match(text, start)
    return bool(title and len(title[0]) > 1)


@memoized
def _may_mark_a_name(word: str) -> bool:
    """A quick filter: whether a word is a name, may be the start of one, or is a title."""
    word = to_simplified(word)
    if word in _odds("surnames") or word in _FAMILIAR:
        return not is_function_word(word)
    opens = word[:1] in _odds("surnames") and len(word) == 2 and not word_class(word)
    return opens or _is_title(word) or bool(_exact_name_length((word,)))


@memoized
def _is_title(word: str) -> bool:
    return len(word) > 1 and bool(_TITLE.fullmatch(to_simplified(word)))


def _ends_with_surname(word: str) -> bool:
    """Whether the segmenter has joined a surname to what comes before it: 找张/经理, but not 主张/经理."""
    word = to_simplified(word)
    return _is_plain_surname(word[-1:]) and not word_class(word) and word[:1] not in NUMERALS + "一几这那每"


def _longest_name_length(words: Sequence[str]) -> int:
    """The length in characters of the longest name that these words start with, or 0."""
    for taken in range(len(words), 0, -1):
        parts = tuple(words[:taken])
        if (taken == 1 or sum(map(len, parts)) <= _LONGEST_CUT_NAME) and (length := _exact_name_length(parts)):
            return length
    return 0


@memoized
def _exact_name_length(parts: tuple[str, ...]) -> int:
    """The name's length if these words are exactly a name, or a surname and a title. Otherwise 0."""
    whole = to_simplified("".join(parts))
    if (listed := look_up(TABLE, whole)) is not None:
        return len(whole) * (listed == Listed.NAME)
    if surname := titled_surname(whole):
        # Not in 和老师, 新市长 or 老大叔.
        unlikely = is_function_word(surname) or _odds("surnames")[surname] < POSSIBLE_SURNAME or surname in _FAMILIAR
        believable = len(whole) - len(surname) > 1 and not unlikely
        return len(surname) * (believable or _is_plain_surname(surname))
    # 刘炜/会 is a name and the next word, while 王/建国 is one name.
    opening = to_simplified(parts[0])
    runs_on = len(parts) > 1 and (is_name_like(opening) or look_up(TABLE, opening))
    return len(whole) * (not runs_on and is_name_like(whole, len(parts) - 1))


def _is_plain_surname(surname: str) -> bool:
    return _odds("surnames").get(surname, 0) >= PLAIN_SURNAME


@cache
def _odds(table: str) -> dict[str, float]:
    return {characters: float(odds) for characters, odds in read_table(table).items()}
