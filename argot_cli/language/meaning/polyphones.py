"""How a character with several readings is said in a sentence, where no word that it is part of settles it.

A decision list on its neighbours and their parts of speech. Readings have no tones, so 为, 只, 数 and 种 need no rule.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from argot_cli.language.joined import Indexes, JoinedTexts
from argot_cli.language.meaning.names import is_name_like, opens_with_title
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.readings import LONGEST_PHRASE, readings_of
from argot_cli.language.script import to_simplified
from argot_cli.language.tables import read_table
from argot_cli.memo import memoized

_DEGREE = "(?:[很太最更较挺超真不好多还越么样]|非常|特别|有点|比较|超级)"

RULES = {
    "得": (
        ("de", r"_(?:[-m]:|.:[了的到过奖分病])"),
        ("dei", r"^[-rdc]:|^.:(?:[是还总得]|还是|.*[我你他她])_|^[ntsf]:..+_[vp]:"),  # must
        ("de", ""),
    ),
    "地": (
        ("di", r"^[-mqpuf]:|^r:(?!.*[样么般])|_(?:-:|.:[的也是上下里])|^[nst]:.*_[^vp]:|^v:._"),
        ("de", ""),  # after a word that says how
    ),
    "还": (
        (
            "huan",
            r"_.:(?:[了钱款债贷书车清]|回[来去]|不[起上清]|得[起上]|[给我你他她]+[钱了吧的]|[给我你他她]+\W)|^.:[不没该要再未]_-:",
        ),
        ("hai", ""),
    ),
    "长": (
        ("zhang", r"_.:(?:得|[着出成在满高胖]|[这那什啥怎]么?[样大])|^n:.*[局部队馆科处班组市县省厂院校所站团店]_"),
        ("chang", rf"{_DEGREE}_|^[mq]:|时间?_|_.:(?:[时长]|了?[一点些])"),
        ("zhang", r"_.:(?:[了过脸]|的(?:[很也就还真太不好像挺跟和比]|一样|漂亮|难看))|^[dv]:.*_[nm]:"),
        ("chang", ""),
    ),
    "行": (("hang", r"^[mq]:|^.:[这那每各哪该本同换几]_|^n:.*_[^-uy]:|_.:[字代]"), ("xing", "")),
    "重": (("zhong", rf"{_DEGREE}_|_.:[在于达要]"), ("chong", r"_v:"), ("zhong", "")),
    "着": (("zhao", r"^.:.*(?:[不得]|[睡找猜点])_(?!.:[玩看呢吧])|_.:[火凉迷]"), ("zhe", "")),
    "了": (("liao", r"^.:(?:.+不|不|.得)_(?!.:吧)"), ("le", "")),
    "调": (("diao", r"_.:(?:[走来往任离入货查]|监控|录像|去)|^.:[个改跑走调]_"), ("tiao", "")),
    "觉": (("jiao", r"^[mqa]:|^.:.*(?:睡|睡.?[着完好个了]|什么|[午懒补])_"), ("jue", "")),
    "弹": (("dan", r"^[mq]:|^n:.*_[-n]:(?!.?[琴吉窗])"), ("tan", "")),
    "都": (("du", r"^.:.*[之古建迁定]_"), ("dou", "")),
    "藏": (("zang", r"_.:[民人区语文族式传]|^.:[进入援川青]_"), ("cang", "")),
}
"""For each character, readings with a pattern each: the first that is found in the context wins.

A context is the word before and the text after, each behind its `word_class`: 该还了 gives `r:该_u:了` for 还.
The class of punctuation, and of the text's edge, is `-`.
"""

_TEXT_AFTER = 4


def depend_on_sentence(texts: JoinedTexts) -> NDArray[np.bool_]:
    """For each word, whether `readings_in` may differ from `readings_of`."""
    return texts.words_that(_open_places)


def readings_in(texts: JoinedTexts, numbers: Indexes) -> Iterator[tuple[str, ...]]:
    """How the words with these numbers are said in their sentences."""
    owners = texts.text_at(texts.word_bounds[numbers])
    starts, bounds = texts.starts[owners], texts.word_bounds.data
    for number, *edges in zip(
        numbers.tolist(), starts.tolist(), (starts + texts.lengths[owners]).tolist(), strict=True
    ):
        said = readings_of(texts.words[number])
        for offset in _open_places(texts.words[number]):
            if reading := _reading(texts.simplified, bounds, number, bounds[number] + offset, *edges):
                said = (*said[:offset], reading, *said[offset + 1 :])
        yield said


def _reading(text: str, bounds: Sequence[int], number: int, place: int, text_start: int, text_end: int) -> str | None:
    start, end, character = bounds[number], bounds[number + 1], text[place]
    if character not in RULES:
        return read_table("surname_readings")[character] if _is_surname(text, bounds, number, place) else None
    before = text[start if place > start or place == text_start else bounds[number - 1] : place]
    after = text[place + 1 : end if place + 1 < end or end == text_end else bounds[number + 2]]
    ahead = text[place + 1 : min(place + 1 + _TEXT_AFTER, text_end)]
    context = f"{_class_before(before)}:{before}_{_class_after(after)}:{ahead.ljust(_TEXT_AFTER)}"
    for reading, pattern in _rules(character):
        if pattern.search(context):
            return reading
    return None


@memoized
def _open_places(word: str) -> tuple[int, ...]:
    """Those of its polyphones that are not part of a listed word."""
    word = to_simplified(word)
    return tuple(found.start() for found in _polyphones().finditer(word) if not _is_settled(word, found.start()))


def _is_settled(word: str, place: int) -> bool:
    return any(
        word_class(word[first : last + 1])
        for first in range(max(0, place - LONGEST_PHRASE + 1), place + 1)
        for last in range(max(place, first + 1), min(len(word), first + LONGEST_PHRASE))
    )


def _is_surname(text: str, bounds: Sequence[int], number: int, place: int) -> bool:
    if text[place - 1 : place] == "姓" or opens_with_title(text, place + 1):
        return True
    ends = enumerate(bounds[number + 1 : number + 3])
    return place == bounds[number] and any(is_name_like(text[place:end], cuts) for cuts, end in ends)


@memoized
def _class_before(word: str) -> str:
    return _class(word, word[-2:], word[-1:])


@memoized
def _class_after(word: str) -> str:
    return _class(word, word[:2], word[:1])


def _class(*words: str) -> str:
    """The part of speech of the first of these words that the table lists. An unlisted word counts as a noun."""
    if words[-1].isdigit():
        return "m"
    return next(filter(None, map(word_class, words)), "n") if words[-1].isalpha() else "-"


@cache
def _rules(character: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(reading, re.compile(pattern)) for reading, pattern in RULES[character]]


@cache
def _polyphones() -> re.Pattern[str]:
    return re.compile(f"[{''.join((*RULES, *read_table('surname_readings')))}]")
