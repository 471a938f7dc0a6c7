"""Build the table of the names of peoples, places and groups, from CC-CEDICT and the CLDR's names of territories.

It has CLDR's territories, China's provinces, the words that CC-CEDICT glosses as a place, a people, a religion
or a group, and words such as 外地人. Insults and slang are left out.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tools.tables.meaning.dictionaries import cedict
from tools.tables.meaning.glosses import glosses, is_insult, senses
from tools.tables.sources import debian_file, jieba_dictionary, write_table

KNOWN_USES = 20
"""A place that jieba's dictionary counts less often is too little known to be mocked."""
FAMOUS_USES = 300

_PLACE = re.compile(
    r"\b([Pp]rovince|municipality|prefecture.level city|[Aa]utonomous [Rr]egion|capital( city)? of|city in|country"
    r"|continent|US state)\b|^(\w+ )?(Asia|Africa|Europe|America|China|East|West)$"
)
_SMALL_PLACE = re.compile(r"\b([Cc]ounty|[Dd]istrict|[Tt]own(ship)?|[Rr]iver|[Ll]ake|Mt|[Mm]ount\w*|University)\b")
_PEOPLE = re.compile(
    r"\b(ethnic|nationality|people|person|race|Muslim|Islam\w*|Christian\w*|Catholic\w*|Protestant\w*|Jews?|Jewish"
    r"|(Buddh|Dao|Tao|Hindu|Juda)(ism|ist)?)\b"
)
_GROUP = re.compile(
    r"(an? |the )?((wo)?m[ae]n|(fe)?males?( sex)?|(school)?girls?|(school)?boys?|(homo|bi|hetero|trans)sexual(ity)?"
    r"|gay|lesbian|transgender|feminis[mt]|women's rights|foreigner|immigrants?|refugee|peasant|migrant worker"
    r"|buddhis[mt]|muslim|christian|(black|white|yellow|gay|disabled|blind|deaf|old|poor) (person|people|man|race).*"
    r"|.*\bethnic (group|minority))"
)
_FIGURATIVE = re.compile(r"\((slang|idiom)\)")
_ORIGIN = re.compile("[东南西北内外本当].|.[村乡城陆区国省]|[城乡山村][里下市]")
_CHINESE = re.compile("[一-鿿]{2,}")


def cldr_places() -> Iterator[str]:
    """The countries and regions of the world, and the provinces of China."""
    for folder, tag in (("main", 'territory type="(?!ZZ|001)'), ("subdivisions", 'subdivision type="cn')):
        listing = debian_file("unicode-cldr-core", f"usr/share/unicode/cldr/common/{folder}/zh.xml")
        for name in re.findall(f"<{tag}[^>]*>([^<]+)<", listing.read_text(encoding="utf-8")):
            yield re.sub("(?<=..)[省市]$", "", name)


def dictionary_groups() -> Iterator[str]:
    words = jieba_dictionary()
    for word, definitions in cedict().items():
        uses, tag = words.get(word, (0, ""))
        for first in (definition.senses[0] for definition in definitions if definition.is_name):
            # 和平 is a district too, but mostly an ordinary word.
            only_a_name = not senses(word) or tag == "ns"
            large = _PLACE.search(first) or (tag == "ns" and uses >= FAMOUS_USES)
            if only_a_name and uses >= KNOWN_USES and large and not _SMALL_PLACE.search(first[:40]):
                yield word
            if only_a_name and len(word) < 6 and _PEOPLE.search(" ".join(first.split()[:4])):
                yield word
        plain = (listed[0] for listed in senses(word) if not _FIGURATIVE.search(listed[0]))
        first_glosses = [gloss for sense in plain for gloss in glosses(sense)[:1]]
        if len(word) < 5 and any(map(_GROUP.fullmatch, first_glosses)):
            yield word


def people_by_origin() -> Iterator[str]:
    """Words like 外地人, 农村人, 黄种人 and 亚裔."""
    for word, (uses, tag) in jieba_dictionary().items():
        if len(word) == 2 and uses >= FAMOUS_USES and tag[0] in "nsf" and _ORIGIN.fullmatch(word):
            yield word + "人"
    yield from (word for word in jieba_dictionary() if word.endswith(("种人", "教徒")))
    yield from (word for word in cedict() if word[-1] in "族裔")


def main() -> None:
    found = (*cldr_places(), *dictionary_groups(), *people_by_origin())
    names = {name for name in found if _CHINESE.fullmatch(name) and not is_insult(name)}
    names -= {name for name in names if is_insult(name.removesuffix("人"))}
    by_opening = defaultdict(list)
    for name in sorted(names, key=lambda name: (-len(name), name)):
        by_opening[name[:2]].append(name)
    write_table("groups", {opening: " ".join(listed) for opening, listed in by_opening.items()})


if __name__ == "__main__":
    main()
