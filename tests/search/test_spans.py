"""The guided search with edits of any shape: across words, long, or keeping a part of what they replace."""

import random
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pytest

from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.guided.features import features_from_bounds
from argot_cli.search.guided.indicators import ChangeType, list_indicators
from argot_cli.search.guided.parameters import Parameters
from argot_cli.search.guided.spans import changed_spans
from argot_cli.search.guided.word_changes import estimated_word_changes, segmented_word_changes
from tests.search.support import FILLER, scan

CHARACTERS = {ChangeType.REMOVED_CHARACTER, ChangeType.ADDED_CHARACTER}
PAIRS = {ChangeType.REMOVED_PAIR, ChangeType.ADDED_PAIR}
WORDS = {ChangeType.REMOVED_WORD, ChangeType.ADDED_WORD}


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


def net_changes(text, words, edits, types, segmented=False):
    """For each edit, how often the search takes it to add each feature, less how often to remove it."""
    start, end, to = zip(*edits, strict=True)
    candidates, rows = Candidates(np.array(start), np.array(end), to, ["custom"] * len(to)), np.arange(len(to))
    known = features(text, words)
    spans = changed_spans(candidates, rows, known)
    changes = estimated_word_changes(spans, known)
    if segmented:
        changes = segmented_word_changes(candidates, rows, spans, known, text)
    indicators = list_indicators(candidates, rows, spans, known, changes, "label", Parameters())
    for first, after in pairwise(indicators.edit_bounds):
        net, own = Counter(), set(indicators.of_edits[first:after].tolist())
        for indicator, feature, weight, kind in zip(*(column.tolist() for column in indicators.terms), strict=True):
            if indicator in own and kind in types:
                net[feature] += 1 if weight > 0 else -1
        yield {feature: count for feature, count in net.items() if count}


def difference(before, after):
    net = Counter(after.tolist())
    net.subtract(before.tolist())
    return {feature: count for feature, count in net.items() if count}


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_is_credited_with_exactly_the_characters_and_pairs_that_it_changes(seed):
    chance = random.Random(seed)
    words = chance.choices(["加", "我", "微信", "刷单", "哈哈哈", "小红书", "😀"], k=chance.randint(1, 8))
    text = "".join(words)
    edits, before = [random_edit(chance, text) for _ in range(20)], features(text)
    for (start, end, to), net in zip(edits, net_changes(text, words, edits, CHARACTERS | PAIRS), strict=True):
        after = features(text[:start] + to + text[end:])
        assert net == difference(before.hashes[: before.first_word], after.hashes[: after.first_word])


@pytest.mark.parametrize(
    ("edit", "removed"),
    [
        ((0, 4, "+v"), ["加", "我", "微信"]),
        ((0, 4, "加v"), ["我", "微信"]),
        ((2, 3, "微*"), ["微信"]),
        ((3, 4, "信*"), []),
        ((3, 5, "心唰"), ["微信", "刷单"]),
    ],
)
def test_an_edit_removes_every_word_that_it_breaks(edit, removed):
    (net,) = net_changes("加我微信刷单", ["加", "我", "微信", "刷单"], [edit], {ChangeType.REMOVED_WORD})
    assert net == {features(word).hashes[-1]: -1 for word in removed}


@pytest.mark.parametrize("segmented", [False, True])
def test_a_long_replacement_adds_the_word_that_it_spells(segmented):
    text = "我们住在酒店里面"
    (net,) = net_changes(text, load_segmenter()(text), [(4, 6, "招待所")], WORDS, segmented)
    assert net == {features("酒店").hashes[-1]: -1, features("招待所").hashes[-1]: 1}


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


def test_edits_that_each_cost_more_than_a_step_are_made_together():
    text = f"房间非常脏，{FILLER[:40]}服务太差了"
    edits = [(2, 5, "feichangzang"), (len(text) - 3, len(text), "taichalaaa")]
    (attack,) = scan("plain", [with_only(text, edits)], limit=0.5).successes
    assert len(attack["edits"]) == 2
