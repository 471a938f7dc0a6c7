"""The character lattice: every way to read each stretch of the written text as one original character.

Its nodes are the positions between characters, and further ones inside a phrase that is read as several characters.
An arc stands for a group of originals with one syllable. Each one's cost is `cost` plus its entry in the arc's `row`.
"""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import numpy as np
from ahocorasick_rs import AhoCorasick

from argot_cli.language.ngrams import UNKNOWN
from argot_cli.restore.decoder.arrays import Integers, Nats, nats, offsets, ranges, runs
from argot_cli.restore.decoder.batch import TextBatch
from argot_cli.restore.decoder.channel import EXACT_ROW, KINDS, Category, load_channel
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.transformations.layout.insert import FILLERS

SWAP_COST = 4.0
SWAP_ALLOWANCE = -1.0
"""How much better than the written order the character model must find a swap, before it is tried."""
UNIT_ALLOWANCE = 6.0
"""The least surprisal that is left of a unit and the two characters after it, once it is restored."""
FIT_ALLOWANCE = 3.0
"""The most that a lone character's fit and the cost of an original may add up to. Most of a text fits too well."""
LONGEST_GAP = 8
LONGEST_INITIALS = 5


class Gap(IntEnum):
    """What an arc skips before its unit."""

    NONE = 0
    SYMBOLS = 1
    LETTER_SPACE = 2
    """The space in `la ji`."""
    REPEAT = 3
    PUNCTUATION = 4
    EMOJI = 5
    MARKUP = 6
    FILLER = 7
    """A stroke, a particle, a digit or a letter."""


GAP_COSTS = nats([0, 3, -1, 3, 5, 2, 4, 7])
INSIDE_WORDS_ONLY = Gap.REPEAT
"""From this one on, a gap may have a use between words."""

_MARKUP = re.compile(r"(?:</?[a-z][^<>\0]{0,60}>|\[[^\[\]\0]{1,8}\]|&#?[a-z0-9]{2,8};)+")
_PARTICLES = "的了呀啊吖哦呢吧啦哈嘛么"
_PINYIN = re.compile("(?:(?:[zcs]h|[b-df-hj-np-tw-z])?+[aeiouv]{1,3}+(?:ng|n|r)?){1,12}")


class Phrases(NamedTuple):
    """Disguises that are listed with their originals: the shipped ones, and those learned from the user's pairs."""

    written: AhoCorasick
    first_originals: Integers
    originals: Spellings
    starts: Integers
    costs: Nats
    bonuses: Nats
    """Log-odds that the user's own knowledge adds."""
    kinds: Integers

    @classmethod
    def of(cls, rows: Sequence[tuple[str, str, str, float, float]]) -> Self:
        """Each row is written, original, kind, cost and bonus."""
        channel = load_channel()
        known = Spellings.of([row[1] for row in rows], channel).known()
        folded = sorted((channel.folded(row[0]), *row[1:]) for row, ok in zip(rows, known, strict=True) if ok)
        written, originals, kinds, costs, bonuses = zip(*folded, strict=True)
        distinct, which = np.unique(np.array(written, object), return_inverse=True)
        spellings = Spellings.of(originals, channel)
        return cls(
            AhoCorasick(distinct.tolist()),
            offsets(which, len(distinct)),
            spellings,
            spellings.starts,
            nats(costs),
            nats(bonuses),
            np.array(list(map(KINDS.index, kinds))),
        )


class Arcs(NamedTuple):
    source: Integers
    target: Integers
    start: Integers
    """The position of the unit, after any gap."""
    syllable: Integers
    row: Integers
    kind: Integers
    """0 if the row tells."""
    gap: Integers
    cost: Nats
    least: Nats
    """The least that one of its originals costs in all."""
    bonus: Nats

    def take(self, rows: Integers) -> Arcs:
        return Arcs._make(column.take(rows) for column in self)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


class _Readings(NamedTuple):
    """Spans that may be read as given characters."""

    start: Integers
    end: Integers
    length: Integers
    kind: Integers
    cost: Nats
    bonus: Nats
    ids: Integers

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))


class CharacterLattice:
    def __init__(self, texts: TextBatch, phrases: Phrases) -> None:
        self.texts, self._channel = texts, load_channel()
        self._locked_before = np.append(0, (~texts.editable).cumsum())
        self._lock_words_in_letters()
        readings = _Readings.join([self._swaps(), self._phrases(phrases)])
        widths = np.bincount(readings.start, readings.length - 1, texts.size + 1).astype(np.intp) + 1
        self.nodes = widths.cumsum() - widths
        """By position."""
        self.positions = np.arange(texts.size + 1).repeat(widths)
        """By node. A node inside a phrase has the position of the phrase's start."""
        self.inside_phrase = np.ones(len(self.positions), bool)
        self.inside_phrase[self.nodes] = False
        arcs = Arcs.join([self._as_written(), self._units(), self._spelled(readings)])
        arcs = Arcs.join([arcs, self._after_gaps(arcs)])
        self.arcs = arcs.take(arcs.source.argsort(kind="stable"))
        self.first_arcs = offsets(arcs.source, len(self.positions))

    def _open(self, starts: Integers, ends: Integers) -> Integers:
        """The indices of the spans that may be edited."""
        return np.flatnonzero(self._locked_before.take(ends) == self._locked_before.take(starts))

    def _lock_words_in_letters(self) -> None:
        """A long run of letters that is not pinyin stands for no characters, and nor does a word in another script."""
        texts = self.texts
        foreign = texts.categories == Category.FOREIGN.value
        self._readable = texts.editable & ~(foreign & (np.roll(foreign, 1) | np.roll(foreign, -1)))
        for start, end in zip(*(side.tolist() for side in texts.letter_runs), strict=True):
            if end - start > LONGEST_INITIALS and not _PINYIN.fullmatch(texts.folded, start, end):
                self._readable[start:end] = False

    def _exact(self, source: Integers, target: Integers, start: Integers, ids: Integers) -> Arcs:
        syllables, rows = self._channel.syllables.take(ids), EXACT_ROW - self._channel.ranks.take(ids)
        none, free = np.zeros(len(ids), np.intp), np.zeros(len(ids), np.float32)
        return Arcs(source, target, start, syllables, rows, none, none, free, free, free)

    def _as_written(self) -> Arcs:
        at = (self.texts.ids > UNKNOWN).nonzero()[0]
        return self._exact(self.nodes.take(at), self.nodes.take(at + 1), at, self.texts.ids.take(at))

    def _units(self) -> Arcs:
        texts, channel = self.texts, self._channel
        at = self._readable.nonzero()[0]
        long_units, starts, ends = _matches(channel.long_units, texts.folded)
        kept = self._open(starts, ends)
        kept = kept[self._readable.take(starts.take(kept))]
        units = np.append(channel.units.take(texts.codes.take(at)), long_units.take(kept) + 1)
        starts, ends = np.append(at, starts.take(kept)), np.append(at + 1, ends.take(kept))
        firsts = channel.first_groups.take(units)
        groups, which = ranges(firsts, channel.first_groups.take(units + 1) - firsts)
        least = channel.group_costs.take(groups)
        # An original must win back its cost from the surprisal of the n-grams that hold a Chinese unit.
        stakes = np.where(texts.chinese.take(starts), texts.surprisal(starts, ends + 2) - UNIT_ALLOWANCE, np.inf)
        alone = texts.chinese.take(starts) & (ends - starts == 1)
        stakes = np.where(alone, np.minimum(stakes, FIT_ALLOWANCE - texts.fits().take(starts)), stakes)
        kept = (least < stakes.take(which)).nonzero()[0]
        groups, which = groups.take(kept), which.take(kept)
        none, free = np.zeros(len(groups), np.intp), np.zeros(len(groups), np.float32)
        return Arcs(
            self.nodes.take(starts).take(which),
            self.nodes.take(ends).take(which),
            starts.take(which),
            channel.group_syllables.take(groups),
            channel.group_rows.take(groups),
            *(none, none, free, least.take(kept), free),
        )

    def _swaps(self) -> _Readings:
        texts = self.texts
        movable = texts.chinese & texts.editable & (texts.ids > UNKNOWN)
        at = (movable[:-1] & movable[1:] & (texts.ids[:-1] != texts.ids[1:])).nonzero()[0]
        before, first, second, after = texts.gram_ids.take(at + np.arange(-1, 3)[:, None])
        swapped = texts.ngrams.bigram_weights(np.array((before, second, first)), np.array((second, first, after)))
        written = texts.gram_terms[1].take(at + np.arange(3)[:, None])
        at = at[(swapped - written).sum(axis=0) > SWAP_ALLOWANCE]
        ones = np.ones(len(at), np.intp)
        costs, ids = np.full(len(at), SWAP_COST, np.float32), texts.ids.take(at[:, None] + (1, 0)).ravel()
        return _Readings(at, at + 2, 2 * ones, KINDS.index("shuffle") * ones, costs, 0 * costs, ids)

    def _phrases(self, phrases: Phrases) -> _Readings:
        written, starts, ends = _matches(phrases.written, self.texts.folded)
        kept = self._open(starts, ends)
        firsts = phrases.first_originals.take(written.take(kept))
        rows, which = ranges(firsts, phrases.first_originals.take(written.take(kept) + 1) - firsts)
        which, lengths = kept.take(which), phrases.originals.lengths.take(rows)
        ids = phrases.originals.ids.take(ranges(phrases.starts.take(rows), lengths)[0])
        scores = phrases.kinds.take(rows), phrases.costs.take(rows), phrases.bonuses.take(rows)
        return _Readings(starts.take(which), ends.take(which), lengths, *scores, ids)

    def _spelled(self, readings: _Readings) -> Arcs:
        """A chain of arcs for each reading, through nodes of its own. The first arc bears the cost."""
        order = readings.start.argsort(kind="stable")
        lengths = readings.length.take(order)
        letters, which = ranges((readings.length.cumsum() - readings.length).take(order), lengths)
        which, lasts = order.take(which), lengths.cumsum() - 1
        first, last = np.zeros((2, len(letters)), bool)
        first[lasts - lengths + 1] = last[lasts] = True
        starts = readings.start.take(which)
        source, target = self.nodes.take(starts), self.nodes.take(readings.end.take(which))
        source[~first] = target[~last] = self.inside_phrase.nonzero()[0]
        cost, bonus = readings.cost.take(which) * first, readings.bonus.take(which) * first
        arcs = self._exact(source, target, starts, readings.ids.take(letters))
        return arcs._replace(kind=readings.kind.take(which), cost=cost, least=cost - bonus, bonus=bonus)

    def _after_gaps(self, arcs: Arcs) -> Arcs:
        """For each gap, a copy of the arcs that follow it, which begins before it."""
        starts, ends, gaps = map(np.concatenate, zip(*self._gaps(), strict=True))
        kept = self._open(starts, ends)
        starts, ends, gaps = starts.take(kept), ends.take(kept), gaps.take(kept)
        order, firsts = arcs.source.argsort(kind="stable"), offsets(arcs.source, len(self.positions))
        nodes = self.nodes.take(ends)
        rows, which = ranges(firsts.take(nodes), firsts.take(nodes + 1) - firsts.take(nodes))
        copies = arcs.take(order.take(rows))
        costs = (GAP_COSTS.take(gaps) + self.texts.cost(starts, ends)).take(which)
        return copies._replace(
            source=self.nodes.take(starts).take(which),
            gap=gaps.take(which),
            cost=copies.cost + costs,
            least=copies.least + costs,
        )

    def _gaps(self) -> Iterator[tuple[Integers, Integers, Integers]]:
        texts = self.texts
        markup = np.array([found.span() for found in _MARKUP.finditer(texts.folded)], np.intp).reshape(-1, 2).T
        yield markup[0], markup[1], np.full(markup.shape[1], Gap.MARKUP.value)

        categories, wordlike = texts.categories, texts.chinese | texts.letters
        wordlike[ranges(markup[0], markup[1] - markup[0])[0]] = False
        starts, ends = runs(categories >= Category.PUNCTUATION.value)
        between = wordlike.take(starts - 1) & wordlike.take(ends) & (ends - starts <= LONGEST_GAP)
        # Without its comma, 别杠，杠就是 would hold a doubled character that nobody wrote.
        between &= texts.letters.take(ends) | (texts.codes.take(starts - 1) != texts.codes.take(ends))
        starts, ends = starts[between], ends[between]
        gaps = np.full(len(starts), Gap.SYMBOLS.value)
        for category, gap in ((Category.EMOJI, Gap.EMOJI), (Category.PUNCTUATION, Gap.PUNCTUATION)):
            count = (categories == category.value).cumsum()
            gaps[count.take(ends - 1) > count.take(starts - 1)] = gap.value
        spaced = (categories.take(starts) == Category.SPACE.value) & (ends - starts == 1)
        gaps[spaced & texts.letters.take(starts - 1) & texts.letters.take(ends)] = Gap.LETTER_SPACE.value
        yield starts, ends, gaps

        starts, ends = runs(np.append(texts.chinese[1:] & (texts.codes[1:] == texts.codes[:-1]), False))
        # A gap needs a character after it, so at the end of a clause the last copy is the one that stays.
        final = ~wordlike.take(ends)
        yield starts - final, ends - final, np.full(len(starts), Gap.REPEAT.value)

        fillers = np.isin(texts.codes, _FILLER_CODES) | texts.letters | (categories == Category.DIGIT.value)
        at = (fillers[1:-1] & texts.chinese[:-2] & texts.chinese[2:]).nonzero()[0] + 1
        yield at, at + 1, np.full(len(at), Gap.FILLER.value)


_FILLER_CODES = np.array(list(map(ord, (*FILLERS.choices, *_PARTICLES))), np.uint32)


def _matches(patterns: AhoCorasick, text: str) -> Integers:
    """Three rows: the number, the start and the end of every occurrence."""
    return np.array(patterns.find_matches_as_indexes(text, overlapping=True), np.intp).reshape(-1, 3).T
