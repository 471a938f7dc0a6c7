"""Training texts for the reranker: disguises as people make them, and clean text that only looks disguised."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, compress

import numpy as np

from argot_cli.language.characters import CHINESE
from argot_cli.language.joined import JoinedTexts
from argot_cli.language.lexicon import is_known_pair
from argot_cli.language.meaning.names import name_spans
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.readings import readings_of
from argot_cli.language.segmentation import load_segmenter
from argot_cli.language.tables import read_table
from argot_cli.restore.decoder.arrays import ranges
from argot_cli.restore.decoder.channel import IMPOSSIBLE, KINDS, STEPS_A_NAT, load_channel
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.restore.decoder.word_model import load_word_model
from argot_cli.transformations.kinds import load_kind
from tools.restore.sources import word_frequencies
from tools.tables.sources import jieba_dictionary, part_of_speech

SYMBOLS = "    ...---___***~~//||·#+=^&%$@\\★☆♥●￥'`"
PUNCTUATION = "，。、,？！\n"
PICTURES = "😀😂🤣😊👍🔥✨🌹💕🙏🎉😭🤔🐶👀🥰💪🍎🌸"
MARKUP = ("<b></b>", "<br>", "<i></i>", "</span>", "[微笑]", "[笑哭]", "[赞]", "[doge]", "&nbsp;")
FILLERS = "丶丨丿灬丶丨丿灬的了呀啊0123456789xoa"
BEFORE_NAME = [
    "我叫",
    "他叫",
    "她叫",
    "名叫",
    "名字叫",
    "孩子叫",
    "同事",
    "同学",
    "朋友",
    "老师",
    "医生",
    "护士",
    "经理",
    "记者",
    "作者是",
    "负责人是",
    "店长是",
    "感谢",
    "联系",
    "交给",
    "我是",
    "这位是",
    "和",
    "由",
    "请",
    "找",
]
AFTER_NAME = [
    "",
    "",
    "",
    *[
        "先生",
        "女士",
        "老师",
        "医生",
        "同学",
        "经理",
        "说",
        "表示",
        "的服务很好",
        "很热情",
        "也来了",
        "写的",
        "带我们去的",
    ],
]

MUCH_HIDDEN = 2.0

_CHINESE_WORD = re.compile(f"[{CHINESE}]+")
_CLAUSE = re.compile("[^，。！？,!?；]+[，。！？,!?；]*")


class Choices:
    def __init__(self, weights: dict[str, float]) -> None:
        self._options, self._totals = list(weights), list(accumulate(weights.values()))

    def pick(self, chance: random.Random) -> str:
        return chance.choices(self._options, cum_weights=self._totals)[0]


@cache
def _channel_forwards() -> dict[tuple[str, str], Choices]:
    """By original and kind, the units that may be written for it."""
    channel = load_channel()
    spellings = dict(enumerate(channel.long_spellings, 1))
    spellings |= {int(channel.units[code]): chr(code) for code in channel.units.nonzero()[0].tolist()}
    units = np.arange(len(channel.first_groups) - 1).repeat(np.diff(channel.first_groups))
    sizes = np.bincount(channel.syllables)
    places, groups = ranges(channel.group_rows, sizes[channel.group_syllables])
    places, groups = places[channel.costs[places] < IMPOSSIBLE], groups[channel.costs[places] < IMPOSSIBLE]
    in_order = np.argsort(channel.syllables, kind="stable")
    originals = in_order[
        (sizes.cumsum() - sizes)[channel.group_syllables[groups]] + places - channel.group_rows[groups]
    ]
    weights: defaultdict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    columns = channel.kinds[places].tolist(), units[groups].tolist(), channel.costs[places].tolist()
    for original, kind, unit, cost in zip(channel.decode(originals), *columns, strict=True):
        weights[original, KINDS[kind]][spellings[unit]] = math.exp(-cost / STEPS_A_NAT)
    return {key: Choices(found) for key, found in weights.items()}


@cache
def _appeal(word: str) -> float:
    """How likely a writer is to choose this word for a disguise."""
    if not _CHINESE_WORD.fullmatch(word):
        return 0
    model = load_word_model()
    (number,) = model.index.numbers(Spellings.of([word], load_channel()))
    if number < 0:
        return 0.3
    return float(math.exp(model.hiding[number] - max(model.unigrams[number] + 9, 0) / 2) * (3 if len(word) > 1 else 1))


@cache
def _rare_words() -> dict[str, list[str]]:
    """By the first letter of their part of speech."""
    words = [word for word in jieba_dictionary() if 1 < len(word) < 4]
    unknown = load_word_model().index.numbers(Spellings.of(words, load_channel())) < 0
    found = defaultdict(list)
    for word in compress(words, unknown):
        found[part_of_speech(word)[:1]].append(word)
    return {tag: found[tag] for tag in "nva"}


class Simulator:
    def __init__(self, seed: int) -> None:
        self.chance, self._cut = random.Random(seed), load_segmenter()
        self._pinyin = load_kind("pinyin")
        ngrams = load_ngrams()
        surnames, given = (
            {
                name: math.exp(float(odds) + ngrams.log_frequency[ngrams.encode(name)].sum())
                for name, odds in table.items()
            }
            for table in map(read_table, ("surnames", "given_names"))
        )
        self._surnames, self._given, self._common_surnames = (
            Choices(surnames),
            Choices(given),
            set(sorted(surnames, key=surnames.__getitem__)[-200:]),
        )
        latin = {
            word: share**0.6
            for word, share in word_frequencies("large_zh").items()
            if re.fullmatch("[a-z]+", word) and share > 1e-6
        }
        self._latin = Choices(latin)
        model = load_word_model()
        listed = zip(model.spellings.words(load_channel()), model.unigrams.tolist(), model.hiding.tolist(), strict=True)
        self._hidden_words = Choices(
            {
                word: math.exp(unigram + hiding)
                for word, unigram, hiding in listed
                if len(word) > 1 and hiding >= MUCH_HIDDEN
            }
        )
        self._styles: dict[Callable[[str], str], float] = {
            self._by_kind("pinyin"): 34, self._another_word: 10, self._by_kind("dialect"): 5, self._by_kind("glyph"): 6,
            self._by_kind("variant"): 1.5, self._by_kind("script"): 3, self._by_kind("unicode"): 1.5,
            self._by_kind("split"): 4, self._by_kind("emoji"): 8, self._by_kind("digit"): 8, self._by_kind("latin"): 4,
            self._in_pinyin: 5, self._in_initials: 2, self._swapped: 3, self._separated: 8, self._repeated: 1.5,
            self._stacked: 1.5, self._in_several_kinds: 8,
        }  # fmt: skip

    def excerpt(self, text: str) -> str:
        """A few clauses, since posts are short."""
        clauses = _CLAUSE.findall(text) or [text]
        first = self.chance.randrange(len(clauses))
        found: str = "".join(clauses[first : first + self.chance.choice((1, 1, 2, 2, 3, 5))])
        return found.rstrip("，,；") if self.chance.random() < 0.5 else found.rstrip("，。！？,!?；") or text

    def outburst(self, text: str) -> str:
        """A clause with a word in it that people like to hide. The corpora have few, since they were moderated."""
        words = self._cut(self.chance.choice(_CLAUSE.findall(text) or [text]))[-self.chance.randint(2, 8) :]
        nouns = [at for at, word in enumerate(words) if word_class(word) in ("n", "a")]
        words[self.chance.choice(nouns or [-1])] = self._hidden_words.pick(self.chance)
        return "".join(words)

    def disguised(self, text: str) -> str:
        words = self._cut(text)
        appeals = list(map(_appeal, words))
        if not any(appeals):
            return text
        habit = self._style()
        count = 1 + int(self.chance.expovariate(1) * (0.4 + len(words) / 15))
        chosen = set(self.chance.choices(range(len(words)), appeals, k=count))
        chosen |= {at + step for at in sorted(chosen) for step in (-1, 1) if self.chance.random() < 0.15}
        for at in sorted(chosen):
            if 0 <= at < len(words) and appeals[at]:
                words[at] = (habit if self.chance.random() < 0.6 else self._style())(words[at])
        return "".join(words)

    def _style(self) -> Callable[[str], str]:
        return self.chance.choices(list(self._styles), list(self._styles.values()))[0]

    def _by_kind(self, kind: str) -> Callable[[str], str]:
        def disguise(word: str) -> str:
            options = [_channel_forwards().get((character, kind)) for character in word]
            if not any(options):
                return word
            first = self.chance.choice([at for at, found in enumerate(options) if found])
            return "".join(
                found.pick(self.chance) if found and (at == first or self.chance.random() < 0.4) else character
                for at, (character, found) in enumerate(zip(word, options, strict=True))
            )

        return disguise

    def _another_word(self, word: str) -> str:
        found = [to for to, _ in self._pinyin.for_word(word, readings_of(word))]
        for at, (character, reading) in enumerate(zip(word, readings_of(word), strict=True) if len(word) == 2 else ()):
            spellings = (word[:at] + to + word[at + 1 :] for to, _ in self._pinyin.for_character(character, reading))
            found += [spelling for spelling in spellings if is_known_pair(*spelling)]
        return self.chance.choice(found) if found else self._by_kind("pinyin")(word)

    def _in_case(self, letters: str) -> str:
        return self.chance.choices((letters, letters.upper(), letters.capitalize()), (8, 1, 1))[0]

    def _in_pinyin(self, word: str) -> str:
        return self._in_case(self.chance.choice(("", " ")).join(readings_of(word))) or word

    def _in_initials(self, word: str) -> str:
        return self._in_case("".join(reading[:1] for reading in readings_of(word))) or word

    def _swapped(self, word: str) -> str:
        at = self.chance.randrange(max(len(word) - 1, 1))
        return word[:at] + word[at : at + 2][::-1] + word[at + 2 :]

    def _separated(self, word: str) -> str:
        sort = self.chance.choices((SYMBOLS, PUNCTUATION, PICTURES, MARKUP, FILLERS), (10, 2, 2, 1.5, 3))[0]
        gap = self.chance.choice(sort)
        if sort in (SYMBOLS, PUNCTUATION) and self.chance.random() < 0.25:
            gap = self.chance.choice((gap * self.chance.randint(2, 5), "".join(self.chance.choices(sort, k=3))))
        at = self.chance.randrange(1, max(len(word), 2))
        return gap.join(word) if self.chance.random() < 0.2 else word[:at] + gap * (len(word) > 1) + word[at:]

    def _repeated(self, word: str) -> str:
        return "".join(character * self.chance.choice((1, 1, 2, 2, 3)) for character in word) if len(word) > 1 else word

    def _in_several_kinds(self, word: str) -> str:
        kinds = self.chance.choices(
            ("pinyin", "dialect", "glyph", "latin", "digit", "emoji"), (8, 1, 1, 2, 4, 3), k=len(word)
        )
        return "".join(self._by_kind(kind)(character) for character, kind in zip(word, kinds, strict=True))

    def _stacked(self, word: str) -> str:
        parts = [
            self._by_kind(self.chance.choice(("pinyin", "pinyin", "glyph", "latin")))(one)
            if self.chance.random() < 0.6
            else one
            for one in word
        ]
        return self.chance.choice(SYMBOLS + PICTURES[:6]).join(parts)

    def name(self) -> str:
        return self._surnames.pick(self.chance) + "".join(
            self._given.pick(self.chance) for _ in range(self.chance.choice((1, 2, 2)))
        )

    def introduction(self, texts: Sequence[str]) -> str:
        """A sentence that names a person. Half of the names sound like a word, as many real ones do."""
        name = self.name()
        while self.chance.random() < 0.97:
            word = self.chance.choice(self._cut(self.excerpt(self.chance.choice(texts))))
            if len(word) == 2 and (pun := self._by_kind("pinyin")(word)) != word:
                if pun[0] in self._common_surnames:
                    name = pun
                    break
                if self.chance.random() < 0.1:
                    name = self._surnames.pick(self.chance) + pun
                    break
        opening = self.chance.choice(
            ("", "", "我的", "我们的", "这里的", "新来的", self.excerpt(self.chance.choice(texts))[-8:] + "，")
        )
        return opening + self.chance.choice(BEFORE_NAME) + name + self.chance.choice(AFTER_NAME)

    def with_oddities(self, text: str) -> str:
        """With what is meant as written, though no dictionary has it: a name, a brand, an English word or an emoji."""
        words = self._cut(text)
        if names := list(name_spans(JoinedTexts([words]))):
            start, end = self.chance.choice(names)
            return text[:start] + self.name() + text[end:]
        nouns = [at for at, word in enumerate(words) if word_class(word) in ("n", "a")]
        at, sort = self.chance.choice(nouns or range(len(words))), self.chance.random()
        if sort < 0.4:
            oddity = self.chance.choices((str.lower, str.upper), (3, 1))[0](self._latin.pick(self.chance))
        elif sort < 0.7:
            oddity = "".join(
                self._given.pick(self.chance) for _ in range(self.chance.choice((2, 2, 3)))
            ) + self.chance.choice(("", "的"))
        else:
            at = self.chance.choice((at, 0, len(words) - 1, len(words) - 1))
            words[at] += self.chance.choice((self.chance.choice(PICTURES), self._picture(), self.chance.choice(MARKUP)))
            return "".join(words)
        words[at] = oddity + self.chance.choice(("", words[at]))
        return "".join(words)

    def with_rare_word(self, text: str) -> str:
        """With a word that the language model lacks, as texts on unfamiliar subjects have."""
        words = self._cut(text)
        at = self.chance.randrange(len(words))
        words[at] = self.chance.choice(_rare_words().get(part_of_speech(words[at])[:1]) or [words[at]])
        return "".join(words)

    def _picture(self) -> str:
        return self.chance.choice(list(read_table("emoji").values())).split()[0]
