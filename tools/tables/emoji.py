"""Build the tables of emoji and symbols by name and by sound, from their Chinese names in Unicode's CLDR.

An emoji stands for its name, for a keyword that is part of that name (钱 in 钱袋), and for the sort of thing that
the name ends in (裙 in 连衣裙). An enclosed character such as 🉑 stands for that character. A name of one or two
characters also lends its sound, so 👗 can be 群.

Only things and signs are listed, up to Emoji 12. Faces, hearts, people, gestures and flags are left out, and so
are things whose English keywords mark a threat, an insult or a cheer. An animal stands for its own name and
never for a sound. Some pictures still carry slang that no open list records.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from argot_cli.language.characters import NEGATORS, NUMERALS
from argot_cli.language.readings import all_readings, readings_of
from argot_cli.language.script import to_simplified
from argot_cli.transformations.base import Substitute
from argot_cli.transformations.tables import best_first
from tools.tables.sources import (
    debian_file,
    enclosed_and_compatible,
    jieba_dictionary,
    names_a_thing,
    part_of_speech,
    radical,
    write_substitutes,
)

THINGS = {"Animals & Nature", "Food & Drink", "Travel & Places", "Activities", "Objects"}
"""The groups of emoji that show a thing. Faces, hearts, people, gestures and flags say something of their own."""
SIGNS = {"math", "alphanum"}
"""The subgroups of symbols that are read as a word."""
LOADED_SUBGROUPS = {"place-religious", "place-map", "other-object"}
LOADED_KEYWORDS = {
    "weapon", "bomb", "death", "virus", "toilet", "wastebasket", "eggplant", "celebration", "love", "romance",
    "religion",
}  # fmt: skip
"""In CLDR's English annotations. Such a thing is a threat, an insult, an innuendo or a cheer wherever it stands."""
NEWEST_VERSION = 12.0
"""Later emoji are missing from many phones."""
PLAIN_SYMBOLS = "+-×÷=√%￥$"
SUFFIXES = "子头脸块朵滴"
"""They add nothing to the name of a picture: 橘子 is 橘, and 马头 is 马."""
ANIMAL_RADICALS = "犬虫魚鳥馬牛羊豕豸鼠鹿虍龍龜儿"
LONGEST_NAME = 4
FEWEST_SORTS = 10

WRITTEN = 0.97
NAME = 0.9
KEYWORD = 0.85
HEAD = 0.8
"""For the last character of a longer name, which says what sort of thing it is: 裙 in 连衣裙."""
BY_SOUND = 0.88
MOST_BY_NAME = 2
MOST_BY_SOUND = 2


class Annotation(NamedTuple):
    name: str
    keywords: list[str]


class Picture(NamedTuple):
    text: str
    annotation: Annotation
    subgroup: str


def annotations(language: str) -> dict[str, Annotation]:
    path = debian_file("unicode-cldr-core", f"usr/share/unicode/cldr/common/annotations/{language}.xml")
    entries = {(entry.get("cp", ""), entry.get("type")): entry.text or "" for entry in ElementTree.parse(path).iter()}
    return {
        symbol: Annotation(name, entries.get((symbol, None), "").split(" | "))
        for (symbol, sort), name in entries.items()
        if sort == "tts"
    }


def pictures() -> Iterator[Picture]:
    """The emoji and symbols that bring no feeling of their own, in the order of an emoji keyboard."""
    chinese, english = annotations("zh"), annotations("en")
    group = subgroup = ""
    for line in debian_file("unicode-data", "usr/share/unicode/emoji/emoji-test.txt").read_text("utf-8").splitlines():
        if line.startswith("# group: "):
            group = line.removeprefix("# group: ")
        elif line.startswith("# subgroup: "):
            subgroup = line.removeprefix("# subgroup: ")
        elif "; fully-qualified" in line and (group in THINGS or subgroup in SIGNS):
            text, version, *_ = line.partition("# ")[2].split()
            bare = text.removesuffix("\N{VARIATION SELECTOR-16}")
            if len(bare) > 1 or float(version[1:]) > NEWEST_VERSION or subgroup in LOADED_SUBGROUPS:
                continue
            picture, words = Picture(text, chinese[bare], subgroup), " ".join(english[bare].keywords).split()
            if LOADED_KEYWORDS.isdisjoint(words) and ("face" not in words or is_animal(picture)):
                yield picture
    yield from (Picture(symbol, chinese[symbol], "math") for symbol in PLAIN_SYMBOLS if symbol in chinese)


def is_noun(word: str) -> bool:
    return part_of_speech(word) == "n"


def names_a_sort(character: str) -> bool:
    """Whether it is a thing, and most words that have it end in it: there are many sorts of 裙, and none of 瑰."""
    if not (is_noun(character) and names_a_thing(character)):
        return False
    words = [word for word in jieba_dictionary() if character in word]
    return sum(word.endswith(character) for word in words) >= max(FEWEST_SORTS, len(words) / 2)


def names_of(picture: Picture) -> dict[str, float]:
    """What a reader would call it. A keyword that is no part of its name is a mere association, as 比赛 is for 🐎."""
    if enclosed := enclosed_and_compatible().get(picture.text[0]):
        return {to_simplified(enclosed[0]): WRITTEN}
    name, keywords = picture.annotation
    if picture.subgroup == "alphanum":
        return {}
    short = name.removesuffix("号") if picture.subgroup == "math" else name
    short = short[0] if len(short) == 2 and short[1] in SUFFIXES else short
    parts = (word for word in keywords if short.endswith(word) or (word == short[0] and is_noun(word)))
    found = {part: KEYWORD for part in parts if part not in SUFFIXES} | {name: NAME, short: NAME}
    if is_animal(picture):
        # Only the animal itself: not 懒 for the sloth 树懒, nor 鼻子 for a pig's, nor the tap 龙头.
        return {word: likeness for word, likeness in found.items() if names_the_animal(word, name)}
    return found


def names_the_animal(word: str, name: str) -> bool:
    if len(word) > 1:
        return word == name and word[-1] not in "头脸"
    return word == name or radical(word) in ANIMAL_RADICALS


def by_name(listed: Sequence[Picture]) -> dict[str, list[Substitute]]:
    found, by_head = defaultdict(list), defaultdict(list)
    for picture in listed:
        by_head[picture.annotation.name[-1]].append(picture)
        for name, likeness in names_of(picture).items():
            if len(name) <= LONGEST_NAME and all(readings_of(name)) and set(name).isdisjoint(NUMERALS + "一"):
                found[name].append(Substitute(picture.text, likeness))
    for head, (first, *others) in by_head.items():
        one_sort = all(other.subgroup == first.subgroup for other in others) and not is_animal(first)
        if head not in found and one_sort and names_a_sort(head):
            found[head].append(Substitute(first.text, HEAD))
    return {name: best_first(substitutes)[:MOST_BY_NAME] for name, substitutes in found.items()}


def is_animal(picture: Picture) -> bool:
    return picture.subgroup.startswith(("animal", "food-marine"))


def by_sound(named: dict[str, list[Substitute]], animals: set[str]) -> dict[str, list[Substitute]]:
    """The best picture of each short name. An animal for anything but its own name is an insult: 🐴 for 妈."""
    found = defaultdict(list)
    for name, ((text, likeness), *_) in named.items():
        plainly_said = len(name) == 2 or (len(name) == 1 and len(all_readings(name)) == 1)
        if plainly_said and text not in animals and NEGATORS.isdisjoint(name):
            found[" ".join(readings_of(name))].append(Substitute(text, likeness * BY_SOUND))
    return found


def main() -> None:
    listed = list(pictures())
    named = by_name(listed)
    write_substitutes("emoji", named)
    write_substitutes("emoji_by_sound", by_sound(named, {p.text for p in listed if is_animal(p)}), MOST_BY_SOUND)


if __name__ == "__main__":
    main()
