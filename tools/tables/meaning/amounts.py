"""Build the tables of units, and of the words that contain a numeral and are no amount.

The units are CC-CEDICT's, and the characters that follow several numerals in jieba's dictionary. A word such as
一般 or 十分 is no amount if its English gloss is none.
"""

import re
from collections import defaultdict

from argot_cli.constraints.amounts import NUMBER_CHARACTERS, amount_pattern
from tools.tables.meaning.dictionaries import cedict
from tools.tables.meaning.glosses import glosses
from tools.tables.sources import jieba_dictionary, write_table

LEAST_NUMERALS = 3
"""A classifier is in use if jieba's dictionary has it in an amount after this many different numerals."""
PLAIN_NUMERALS = 8
"""The same for a character that CC-CEDICT does not call a classifier or a unit."""
FAMOUS_USES = 1000
"""From this count a name like 百度 is no longer read as an amount."""
TRADE_UNITS = ("单", "价", "毛", "星", "星级")
"""Those of orders, prices and ratings, which the dictionaries miss."""

_CLASSIFIER = re.compile(r"(\(?\w+\)? )?classifier|.*\bunit of\b")
_MEASURE = re.compile(
    r"(square |cubic )?(kilo|centi|milli)?(meter|gram|liter|watt)|second|minute|hour|o'clock|week|month|years?( old)?"
    r"|century|quarter of a year|(\w+ )?(dollar|pound|yen)|euro|inch|mile"
)
_NUMBER = re.compile(
    r"^(an? |several|how many)|\b(\d\w*|one(?!'s| another)|zero|two|three|four|five|six|seven|eight|nine|ten"
    r"|eleven|twelve|\w+teen|(twen|thir|for|fif|six|seven|eigh|nine)t(y|ies|h)|hundreds?|thousands?|\w+illions?"
    r"|dozens?|half|once|twice|first|second|third|fourth|\w+(?<!to)day|january|february|march|april|may|june"
    r"|july|august|\w+ember|october|kilo\w+|percent)(?![\w-])"
)


def units() -> set[str]:
    numerals_before = defaultdict(set)
    for word, (_, tag) in jieba_dictionary().items():
        if tag[0] in "mqt" and (match := re.fullmatch(f"([{NUMBER_CHARACTERS}]+)(.)", word)):
            numerals_before[match[2]].add(match[1])
    found = set(TRADE_UNITS)
    for word, definitions in cedict().items():
        senses = [sense for definition in definitions if not definition.is_name for sense in definition.senses]
        uses, tag = jieba_dictionary().get(word, (0, ""))
        least = LEAST_NUMERALS if any(map(_CLASSIFIER.match, senses)) else PLAIN_NUMERALS
        measures = any(_MEASURE.fullmatch(gloss) for sense in senses[:2] for gloss in glosses(sense)[:1])
        if len(numerals_before[word]) >= least or (measures and uses >= 100 and tag[0] in "mqtn"):
            found.add(word)
    return {unit for unit in found if set(unit).isdisjoint(NUMBER_CHARACTERS + "多余来")}


def is_amount(word: str, pattern: re.Pattern[str]) -> bool:
    """Whether its English is an amount too. A number and a unit are one, unless they have several other senses."""
    entries = [entry for entry in cedict()[word] if not entry.is_name]
    english = [gloss for entry in entries or cedict()[word] for sense in entry.senses for gloss in glosses(sense)]
    if not pattern.fullmatch(word):
        return any(_NUMBER.search(re.sub("^an? ", "", gloss)) for gloss in english[:1])
    lexical = len(english) >= 3 or word[0] in "零半" if entries else jieba_dictionary()[word].uses >= FAMOUS_USES
    if not lexical:
        return True
    return any(_NUMBER.search(gloss.replace("-", " ")) for gloss in english[:2])


def main() -> None:
    listed = " ".join(sorted(units()))
    write_table("amounts", {"units": listed})
    pattern, by_numeral = amount_pattern(listed), defaultdict(list)
    for word in sorted(cedict()):
        match = pattern.search(word)
        if match and 1 < len(word) < 5 and word in jieba_dictionary() and not is_amount(word, pattern):
            by_numeral[match[0][0]].append(word)
    write_table("numeral_words", {numeral: " ".join(words) for numeral, words in by_numeral.items()})


if __name__ == "__main__":
    main()
