"""What the reranker sees of each correction: scores from both language models, and the characters around it."""

from typing import NamedTuple

import numpy as np

from argot_cli.language.ngrams import REACH, code_points
from argot_cli.restore.decoder.arcs import Gap
from argot_cli.restore.decoder.arrays import Integers, Nats, greatest, ranges
from argot_cli.restore.decoder.batch import TextBatch
from argot_cli.restore.decoder.channel import KINDS, Category
from argot_cli.restore.decoder.path import BestPath
from argot_cli.restore.decoder.word_model import BREAK_WORD, WordModel

CHINESE_TOKENS = 2**14
OTHER_TOKENS = 509
NEARBY = 8

_LEARNED = KINDS.index("learned")
_USUAL_KINDS = {Category.CHINESE: "pinyin", Category.LETTER: "latin", Category.DIGIT: "digit"}
_KIND_BY_CATEGORY = np.array([KINDS.index(_USUAL_KINDS.get(category, "emoji")) for category in Category])


class Features(NamedTuple):
    numbers: Nats
    """[correction, feature]"""
    characters: Integers
    """[correction, place]: tokens around the correction, written in it, and restored by it."""
    surroundings: Integers
    """[correction, place]: the tokens within NEARBY of it, which tell the style of the text."""


def features(path: BestPath, model: WordModel) -> Features:
    texts, edges, steps = path.lattice.texts, path.edges, path.steps
    count, start, end = len(path), path.start, path.end
    word, bonus = edges.word.take(path.chosen), edges.bonus.take(path.chosen)
    unigram = edges.unigram.take(path.chosen)
    margin = path.margin - bonus
    gain = _character_gain(path)
    first_change = path.changed_at.take(path.changed_by.searchsorted(np.arange(count)), mode="clip")
    last_change = path.changed_at.take(path.changed_by.searchsorted(np.arange(count), "right") - 1)
    frequency = texts.ngrams.log_frequency.take(texts.gram_ids)
    owner = texts.owners.take(start)
    text_start, text_length = texts.starts.take(owner), texts.lengths.take(owner)
    text_end = text_start + text_length

    # Disguises come in company: the evidence for the other corrections of the text.
    evidence = np.clip(np.minimum(margin, gain) - 4, 0, 10).astype(np.float32)
    evidence_before = np.append(0, evidence.cumsum(dtype=np.float64))

    def others(first: Integers, last: Integers) -> Nats:
        total = evidence_before.take(start.searchsorted(last)) - evidence_before.take(start.searchsorted(first))
        return np.asarray(np.log1p(np.maximum(total - evidence, 0)), np.float32)

    touching = path.source[1:] == path.target[:-1]
    capitals_before = np.append(0, (texts.letters & (code_points(texts.written) - ord("A") < 26)).cumsum())
    letters_before = np.append(0, texts.letters.cumsum())
    group = path.groups()
    outer = start[:, None] + (-3, -2, -1), end[:, None] + (0, 1, 2)
    numbers = np.column_stack(
        (
            *(margin, np.minimum(path.lead, 10), gain, edges.cost.take(path.chosen), texts.cost(start, end)),
            *(unigram, edges.hiding.take(path.chosen), path.length, np.minimum(end - start, 12)),
            *model.gain(np.array((path.word_before, word)), np.array((word, path.word_after))),
            *(model.unigrams.take(side) for side in (path.word_before, path.word_after)),
            *(side == BREAK_WORD for side in (path.word_before, path.word_after)),
            path.greatest_of_changes(path.written_word),
            path.greatest_of_changes(frequency),
            -path.greatest_of_changes(-frequency),
            path.written_word.take(outer[0][:, 2:]),
            path.written_word.take(outer[1][:, :1]),
            texts.surprisals.take(first_change[:, None] + (-2, -1, 0, 1, 2)),
            texts.gram_terms[1].take(first_change),
            texts.gram_terms[1].take(last_change + 1),
            texts.gram_terms[2].take(first_change + 1),
            np.log(text_length),
            texts.surprisal(text_start, text_end) / text_length,
            (texts.surprisal(text_start, text_end) - texts.surprisal(start, end)) / (text_length - (end - start) + 1),
            np.minimum(start - text_start, 4),
            np.minimum(text_end - end, 4),
            others(text_start, text_end),
            others(np.maximum(start - NEARBY, text_start), np.minimum(end + NEARBY, text_end)),
            np.insert(touching * margin[:-1], 0, 0),
            np.insert(touching * margin[1:], count - 1, 0),
            np.minimum(np.bincount(group).take(group), 4),
            np.minimum(capitals_before.take(end) - capitals_before.take(start), 4),
            np.minimum(letters_before.take(end) - letters_before.take(start), 12),
            _tally(steps.correction, _known_kinds(path), count, _LEARNED),
            _tally(steps.correction, steps.gap, count, len(Gap))[:, 1:],
        )
    ).astype(np.float32)

    tokens = _tokens(texts)
    lasts = path.length.cumsum() - 1
    changed = greatest(steps.correction, ((steps.kind != 0) * steps.character).astype(np.float32), count, 0)
    restored = steps.character.take(lasts - path.length + 1), steps.character.take(lasts), changed.astype(np.intp)
    written = tokens.take(np.column_stack((outer[0], first_change, last_change, outer[1])))
    near = np.hstack((start[:, None] - np.arange(1, NEARBY + 1), end[:, None] + np.arange(NEARBY)))
    near = near.clip(text_start[:, None] - 1, text_end[:, None])
    return Features(numbers, np.column_stack((written, *restored)), tokens.take(near))


def _character_gain(path: BestPath) -> Nats:
    """log P(the text with just this correction) - log P(the text), by the character trigram model."""
    texts, widths = path.lattice.texts, path.length + 2 * REACH
    places, which = ranges(0 * widths, widths)
    after = places >= (path.length + REACH).take(which)
    at = np.where(after, (path.end - path.length).take(which), path.start.take(which)) + places - REACH
    windows = texts.gram_ids.take(at, mode="clip")
    windows[~after & (places >= REACH)] = texts.as_gram_ids(path.steps.character)
    terms = texts.ngrams.terms_by_end(windows).sum(axis=0) * (places >= REACH)
    gain: Nats = np.bincount(which, terms).astype(np.float32) + texts.surprisal(path.start, path.end + REACH)
    return gain.clip(-20, 40)


def _known_kinds(path: BestPath) -> Integers:
    """The reranker has met no learned disguise, so one counts as the usual kind for what it is written with."""
    written = path.lattice.texts.categories.take(path.lattice.arcs.start.take(path.steps.arc))
    return np.where(path.steps.kind == _LEARNED, _KIND_BY_CATEGORY.take(written), path.steps.kind)


def _tally(corrections: Integers, values: Integers, count: int, size: int) -> Integers:
    return np.bincount(corrections * size + values, minlength=count * size).reshape(count, size).clip(max=4)


def _tokens(texts: TextBatch) -> Integers:
    """A Chinese character's id. Others share a few hundred tokens, and all emoji share one."""
    others = np.where(texts.categories == Category.EMOJI.value, 1, texts.codes % OTHER_TOKENS)
    return np.where(texts.chinese, texts.ids, CHINESE_TOKENS + others)
