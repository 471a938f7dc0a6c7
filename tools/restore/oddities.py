"""Training texts for the reranker: clean text that only looks disguised."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from argot_cli.language.joined import JoinedTexts
from argot_cli.language.meaning.names import name_spans
from argot_cli.language.meaning.word_classes import word_class
from argot_cli.language.ngrams import load_ngrams
from argot_cli.language.segmentation import load_segmenter
from argot_cli.language.tables import read_table
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.restore.decoder.word_model import load_word_model
from tools.restore.simulation import MARKUP, PICTURES, Choices, Simulator
from tools.restore.sources import word_frequencies
from tools.tables.sources import jieba_dictionary, part_of_speech

BEFORE_NAME = (
    "我叫 他叫 她叫 名叫 名字叫 孩子叫 同事 同学 朋友 老师 医生 护士 经理 记者 "
    "作者是 负责人是 店长是 感谢 联系 交给 我是 这位是 和 由 请 找"
)
AFTER_NAME = "先生 女士 老师 医生 同学 经理 说 表示 的服务很好 很热情 也来了 写的 带我们去的"
UNCOMMON, FLATTENING = -10.0, 0.4
"""A word below this log-probability is drawn in proportion to this power of its probability."""


def _by_part_of_speech(weights: dict[str, float]) -> dict[str, Choices]:
    """Nouns, verbs and adjectives, by the first letter of their tag."""
    found: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for word, weight in weights.items():
        found[part_of_speech(word)[:1]][word] = weight
    return {tag: Choices(found[tag]) for tag in "nva"}


class Oddities:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self.chance, self._cut = simulator, simulator.chance, load_segmenter()
        ngrams = load_ngrams()
        surnames, given = (
            {
                name: math.exp(float(odds) + ngrams.log_frequency[ngrams.encode(name)].sum())
                for name, odds in table.items()
            }
            for table in map(read_table, ("surnames", "given_names"))
        )
        self._surnames, self._given = Choices(surnames), Choices(given)
        self._common_surnames = set(sorted(surnames, key=surnames.__getitem__)[-200:])
        frequencies = word_frequencies("large_zh").items()
        self._latin = Choices(
            {word: share**0.6 for word, share in frequencies if re.fullmatch("[a-z]+", word) and share > 1e-6}
        )
        model, words = load_word_model(), list(jieba_dictionary())
        numbers = dict(zip(words, model.index.numbers(Spellings.of(words, load_channel())).tolist(), strict=True))
        unigrams = {word: model.unigrams.item(number) for word, number in numbers.items() if number >= 0}
        self._unknown = _by_part_of_speech({word: 1 for word in words if word not in unigrams and 1 < len(word) < 4})
        self._uncommon = _by_part_of_speech(
            {word: math.exp(FLATTENING * log) for word, log in unigrams.items() if log < UNCOMMON and len(word) < 3}
        )

    def name(self) -> str:
        return self._surnames.pick(self.chance) + "".join(
            self._given.pick(self.chance) for _ in range(self.chance.choice((1, 2, 2)))
        )

    def introduction(self, texts: Sequence[str]) -> str:
        """A sentence that names a person. Half of the names sound like a word, as many real ones do."""
        name = self.name()
        while self.chance.random() < 0.97:
            word = self.chance.choice(self._cut(self._simulator.excerpt(self.chance.choice(texts))))
            if len(word) == 2 and (pun := self._simulator.by_kind("pinyin")(word)) != word:
                if pun[0] in self._common_surnames:
                    name = pun
                    break
                if self.chance.random() < 0.1:
                    name = self._surnames.pick(self.chance) + pun
                    break
        clause = self._simulator.excerpt(self.chance.choice(texts))[-8:]
        opening = self.chance.choice(("", "", "我的", "我们的", "这里的", "新来的", clause + "，"))
        after = self.chance.choice(("", "", "", *AFTER_NAME.split()))
        return opening + self.chance.choice(BEFORE_NAME.split()) + name + after

    def with_oddity(self, text: str) -> str:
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

    def with_unknown_word(self, text: str) -> str:
        """With a word that the language model lacks, as texts on unfamiliar subjects have."""
        return self._with_one_of(self._unknown, text)

    def with_uncommon_word(self, text: str) -> str:
        """With a word that the model knows, but not in this company. 警长 is no disguise of the likelier 紧张."""
        return self._with_one_of(self._uncommon, text)

    def _with_one_of(self, choices: dict[str, Choices], text: str) -> str:
        words = self._cut(text)
        if places := [(at, tag) for at, word in enumerate(words) if (tag := part_of_speech(word)[:1]) in choices]:
            at, tag = self.chance.choice(places)
            words[at] = choices[tag].pick(self.chance)
        return "".join(words)

    def _picture(self) -> str:
        return self.chance.choice(list(read_table("emoji").values())).split()[0]
