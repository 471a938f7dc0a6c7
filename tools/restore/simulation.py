"""Training texts for the reranker: disguises as people make them."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import accumulate

import numpy as np

from argot_cli.language.characters import CHINESE
from argot_cli.language.lexicon import is_known_pair
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.readings import readings_of
from argot_cli.language.segmentation import load_segmenter
from argot_cli.restore.decoder.arrays import ranges
from argot_cli.restore.decoder.channel import IMPOSSIBLE, KINDS, STEPS_A_NAT, load_channel
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.restore.decoder.word_model import load_word_model
from argot_cli.transformations.kinds import load_kind

SYMBOLS = "    ...---___***~~//||·#+=^&%$@\\★☆♥●￥'`"
PUNCTUATION = "，。、,？！\n"
PICTURES = "😀😂🤣😊👍🔥✨🌹💕🙏🎉😭🤔🐶👀🥰💪🍎🌸"
MARKUP = ("<b></b>", "<br>", "<i></i>", "</span>", "[微笑]", "[笑哭]", "[赞]", "[doge]", "&nbsp;")
FILLERS = "丶丨丿灬丶丨丿灬的了呀啊0123456789xoa"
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


class Simulator:
    def __init__(self, seed: int) -> None:
        self.chance, self._cut = random.Random(seed), load_segmenter()
        self._pinyin = load_kind("pinyin")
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
            self.by_kind("pinyin"): 34, self._another_word: 10, self.by_kind("dialect"): 5, self.by_kind("glyph"): 6,
            self.by_kind("variant"): 1.5, self.by_kind("script"): 3, self.by_kind("unicode"): 1.5,
            self.by_kind("split"): 4, self.by_kind("emoji"): 8, self.by_kind("digit"): 8, self.by_kind("latin"): 4,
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

    def by_kind(self, kind: str) -> Callable[[str], str]:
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
        return self.chance.choice(found) if found else self.by_kind("pinyin")(word)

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
        return "".join(self.by_kind(kind)(character) for character, kind in zip(word, kinds, strict=True))

    def _stacked(self, word: str) -> str:
        parts = [
            self.by_kind(self.chance.choice(("pinyin", "pinyin", "glyph", "latin")))(one)
            if self.chance.random() < 0.6
            else one
            for one in word
        ]
        return self.chance.choice(SYMBOLS + PICTURES[:6]).join(parts)
