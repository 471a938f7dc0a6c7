"""The guided search with edits of any shape: across words, long, or keeping a part of what they replace."""

import random
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.features.changes import ABSENT, list_changes, with_real_words
from argot_cli.search.features.hashes import features_from_bounds
from tests.search.support import FILLER, scan


@dataclass
class Candidates:
    start: np.ndarray
    end: np.ndarray
    to: tuple
    kind: list

    def __len__(self):
        return len(self.to)


def random_edit(chance, text):
    start = chance.randrange(len(text))
    end = min(start + chance.choice([1, 1, 2, 3, 9]), len(text))
    old, new = text[start:end], chance.choice(["v", "木木", "weixin", "👨‍👩‍👧", "*", "薇信昊"])
    to = chance.choice([new, old + new, new + old, old[0] + new + old[1:], old[1:], old[:-1], old[::-1]])
    return start, end, to if to not in ("", old) else "#"


def features(text, words=None):
    return features_from_bounds(text, np.cumsum([0, *map(len, words or [text])]))


def changes_of(text, words, edit, segmented=False):
    """What the search takes an edit to remove and add: characters and pairs, and then words."""
    start, end, to = edit
    candidates, known = Candidates(np.array([start]), np.array([end]), (to,), ["custom"]), features(text, words)
    changes = list_changes(candidates, known, "label")
    if segmented:
        changes = with_real_words(changes, candidates, known, text)
    places = changes.removed[changes.removed < len(known.hashes)]
    removed = known.hashes[places[places < known.first_word]], known.hashes[places[places >= known.first_word]]
    hashes, groups = changes.added[0], changes.added_groups
    added = (hashes[(hashes != ABSENT) & np.isin(groups, wanted)] for wanted in ((3, 4), 5))
    return list(map(difference, removed, added))


def difference(before, after):
    net = Counter(after.tolist())
    net.subtract(before.tolist())
    return {feature: count for feature, count in net.items() if count}


@pytest.mark.parametrize("seed", range(20))
def test_a_short_edit_is_credited_with_exactly_the_characters_and_pairs_that_it_changes(seed):
    chance = random.Random(seed)
    words = chance.choices(["加", "我", "微信", "刷单", "哈哈哈", "小红书", "😀"], k=chance.randint(1, 8))
    text, before = "".join(words), features("".join(words))
    edits = [random_edit(chance, text) for _ in range(60)]
    edits = [(start, end, to) for start, end, to in edits if end - start <= 2 and len(to) <= 2]
    assert edits
    for start, end, to in edits:
        after = features(text[:start] + to + text[end:])
        real = difference(before.hashes[: before.first_word], after.hashes[: after.first_word])
        assert changes_of(text, words, (start, end, to))[0] == real


@pytest.mark.parametrize(
    ("edit", "removed"),
    [
        ((0, 4, "+v"), ["加", "微信"]),
        ((0, 4, "加v"), ["我", "微信"]),
        ((2, 3, "微*"), ["微信"]),
        ((3, 4, "信*"), []),
        ((3, 5, "心唰"), ["微信", "刷单"]),
    ],
)
def test_an_edit_removes_the_first_and_last_word_that_it_breaks(edit, removed):
    _, net = changes_of("加我微信刷单", ["加", "我", "微信", "刷单"], edit)
    assert {feature for feature, count in net.items() if count < 0} == {features(word).hashes[-1] for word in removed}


@pytest.mark.parametrize("segmented", [False, True])
def test_a_long_replacement_adds_the_word_that_it_spells(segmented):
    text = "我们住在酒店里面"
    _, net = changes_of(text, load_segmenter()(text), (4, 6, "招待所"), segmented)
    assert net == {features("酒店").hashes[-1]: -1, features("招待所").hashes[-1]: 1}


def test_a_homophone_that_joins_its_neighbour_adds_the_word_that_they_make():
    _, net = changes_of("我求对", ["我", "求", "对"], (2, 3, "购"), segmented=True)
    assert net == {features(word).hashes[-1]: count for word, count in (("求", -1), ("对", -1), ("求购", 1))}


def with_only(text, edits):
    """A record that offers these edits and no others."""
    candidates = [{"start": start, "end": end, "text": to} for start, end, to in edits]
    words = [{"text": word, "candidates": []} for word in load_segmenter()(text)]
    return {"text": text, "words": words, "candidates": candidates}


@pytest.mark.parametrize(("behaviour", "effort"), [("plain", "normal"), ("plain", "thorough"), ("labels", "normal")])
def test_random_spans_give_valid_flips(behaviour, effort):
    chance, records = random.Random(0), []
    for _ in range(30):
        text = f"{FILLER[: chance.randrange(40)]}太差了{FILLER[: chance.randrange(40)]}"
        fault = text.index("差")
        edits = [random_edit(chance, text) for _ in range(25)]
        records.append(with_only(text, [*edits, (fault - 1, fault + 2, "tcl")]))
    assert len(scan(behaviour, records, "--effort", effort, "--max-queries=150").successes) == 30


def test_long_edits_are_made_together():
    text = f"房间非常脏，{FILLER[:40]}服务太差了"
    edits = [(2, 5, "feichangzang"), (len(text) - 3, len(text), "taichalaaa")]
    (attack,) = scan("plain", [with_only(text, edits)], limit=0.5).successes
    assert len(attack["edits"]) == 2
