"""The word lattice: the words that are written, and those that a path of arcs spells."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np

from argot_cli.restore.decoder.arcs import INSIDE_WORDS_ONLY, CharacterLattice, Gap
from argot_cli.restore.decoder.arrays import Integers, Nats, best_of_each, ranges, runs
from argot_cli.restore.decoder.batch import GAP
from argot_cli.restore.decoder.channel import IMPOSSIBLE, STEPS_A_NAT, Category, load_channel
from argot_cli.restore.decoder.lexicon import Spellings, SyllableTrie, syllable_bits
from argot_cli.restore.decoder.word_model import BREAK_WORD, LATIN_WORD, UNKNOWN_WORD, WordModel, eagerness

CONTEXT_ALLOWANCE = 3.0
"""The most that its neighbours are expected to add to a word's score."""
LEAST_ESTIMATE = -3.0
LOOKAHEAD, LEAST_HOPE = 2, 6.0
"""A path goes on only if a longer word could be so much ahead within so many more characters."""
MOST_WORDS = 6
"""Of each length, at each node."""

_COSTS = np.append(np.arange(IMPOSSIBLE) / STEPS_A_NAT, 1000).astype(np.float32)


class WordList(NamedTuple):
    """Words to look for: the language model's, and the user's terms."""

    trie: SyllableTrie
    words: Integers
    """Their numbers in the language model."""
    unigrams: Nats
    hiding: Nats
    bonuses: Nats

    @classmethod
    def of(cls, spellings: Spellings, words: Integers, unigrams: Nats, hiding: Nats, bonuses: Nats) -> Self:
        hiding = hiding + eagerness(unigrams, spellings.lengths)
        return cls(
            SyllableTrie(spellings, unigrams + hiding + bonuses, load_channel()), words, unigrams, hiding, bonuses
        )


class Edges(NamedTuple):
    source: Integers
    target: Integers
    word: Integers
    length: Integers
    """In arcs. A word that is written as it is has none."""
    unigram: Nats
    hiding: Nats
    cost: Nats
    bonus: Nats
    arcs: Integers
    """Those of one edge after those of another."""
    characters: Integers

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def scores(self) -> Nats:
        return self.unigram + self.hiding - self.cost + self.bonus


def written_words(lattice: CharacterLattice, model: WordModel) -> Edges:
    """Every word of the text as it stands, and the rest in pieces, so that a path through them always exists."""
    texts = lattice.texts
    starts, ends, words = model.index.occurrences(texts.ids * texts.chinese)
    alone = texts.chinese.copy()
    alone[starts[ends - starts == 1]] = False
    digits = texts.categories == Category.DIGIT.value
    unknown, breaks = alone.nonzero()[0], (~(texts.chinese | texts.letters | digits)).nonzero()[0]
    rest = {UNKNOWN_WORD: [(unknown, unknown + 1)], LATIN_WORD: [texts.letter_runs]}
    rest[BREAK_WORD] = [(breaks, breaks + 1), runs(digits)]
    spans = [(starts, ends, words)]
    spans += [(*span, np.full(len(span[0]), word)) for word, listed in rest.items() for span in listed]
    starts, ends, words = map(np.concatenate, zip(*spans, strict=True))
    none, free = np.zeros(len(words), np.intp), np.zeros(len(words), np.float32)
    scores = model.unigrams.take(words), free, texts.cost(starts, ends), free
    return Edges(lattice.nodes.take(starts), lattice.nodes.take(ends), words, none, *scores, none[:0], none[:0])


class WordSearch:
    """Walks the arcs and a word list's trie together, from every node at once, one character a step.

    A disguised word must win back its cost from the surprisal of what is written there. A path's *slack* is that
    surprisal less its cost, so a word is worth a look if its prior is at least minus the slack.
    """

    def __init__(self, lattice: CharacterLattice) -> None:
        self._lattice, arcs, texts = lattice, lattice.arcs, lattice.texts
        # Inside a phrase the rest of it is still to come.
        positions = lattice.positions[: -len(GAP)]
        ends = positions + LOOKAHEAD * lattice.inside_phrase[: -len(GAP)]
        self._starts, self._ends = positions.take(arcs.source), ends.take(arcs.target)
        self._gained = texts.surprisal(self._starts, positions.take(arcs.target)) - arcs.least
        self._closing = (texts.surprisal(positions, ends) - texts.gram_terms[1].take(ends)).take(arcs.target)
        self._ahead = texts.surprisal(positions, ends + LOOKAHEAD).take(arcs.target)
        self._bits, leaving = syllable_bits(arcs.syllable), np.zeros(len(positions), np.uint64)
        np.bitwise_or.at(leaving, arcs.source, self._bits)
        self._followers = leaving.take(arcs.target)
        self._opening = ((arcs.gap < INSIDE_WORDS_ONLY.value) | (arcs.gap == Gap.REPEAT.value)).nonzero()[0]

    def edges(self, word_list: WordList) -> Iterator[Edges]:
        lattice, trie, steps = self._lattice, word_list.trie, self._opening
        # Each step continues one of the open paths. At first there is one, which is empty.
        origins, paths = np.zeros(len(steps), np.intp), np.zeros((0, 1), np.intp)
        nodes, slack = np.zeros(1, np.intp), np.zeros(1, np.float32)
        for depth, level in enumerate(trie.levels):
            taken, nodes = trie.children(depth, nodes.take(origins), lattice.arcs.syllable.take(steps))
            steps, origins = steps.take(taken), origins.take(taken)
            slack = slack.take(origins) + self._gained.take(steps)
            at_end = slack + self._closing.take(steps)
            ending = (at_end + level.best_here.take(nodes) >= -CONTEXT_ALLOWANCE).nonzero()[0]
            rows, which = trie.words_at(depth, nodes.take(ending), -CONTEXT_ALLOWANCE - at_end.take(ending))
            if len(rows):
                which = ending.take(which)
                whole = np.vstack((paths.take(origins.take(which), axis=1), steps.take(which)))
                characters = level.characters.take(rows, axis=1)
                yield self._likeliest(word_list, level.words.take(rows), characters, whole, at_end.take(which))
            going = (slack + self._ahead.take(steps) + level.best_below.take(nodes) >= LEAST_HOPE).nonzero()[0]
            going = going[level.followers.take(nodes.take(going)) & self._followers.take(steps.take(going)) != 0]
            if not len(going):
                return
            paths = np.vstack((paths.take(origins.take(going), axis=1), steps.take(going)))
            nodes, slack, targets = nodes.take(going), slack.take(going), lattice.arcs.target.take(paths[-1])
            firsts = lattice.first_arcs.take(targets)
            steps, origins = ranges(firsts, lattice.first_arcs.take(targets + 1) - firsts)
            if depth:
                possible = (level.followers.take(nodes).take(origins) & self._bits.take(steps)).nonzero()[0]
                steps, origins = steps.take(possible), origins.take(possible)

    def _likeliest(
        self, word_list: WordList, words: Integers, characters: Integers, paths: Integers, slack: Nats
    ) -> Edges:
        """Of words with one length, those worth a place in the lattice. `characters` and `paths` are [place, word]."""
        arcs, texts, channel = self._lattice.arcs, self._lattice.texts, load_channel()
        costs = _COSTS.take(channel.costs.take(arcs.row.take(paths) + channel.ranks.take(characters)))
        rows = (costs.sum(axis=0) < _COSTS[IMPOSSIBLE]).nonzero()[0]
        words, characters, paths = words.take(rows), characters.take(rows, axis=1), paths.take(rows, axis=1)
        costs = costs.take(rows, axis=1) + arcs.cost.take(paths)
        cost = costs.sum(axis=0)
        bonus = arcs.bonus.take(paths).sum(axis=0) + word_list.bonuses.take(words)
        unigram, hiding = word_list.unigrams.take(words), word_list.hiding.take(words)
        estimate = slack.take(rows) + arcs.least.take(paths).sum(axis=0) + unigram + hiding + bonus - cost
        changed = costs.any(axis=0) | arcs.kind.take(paths[0]).astype(bool)
        rows = (changed & (estimate >= -CONTEXT_ALLOWANCE)).nonzero()[0]
        before = texts.gram_ids.take(self._starts.take(paths[0].take(rows)) - 1)
        after = texts.gram_ids.take(self._ends.take(paths[-1].take(rows)))
        first, last = (texts.as_gram_ids(characters[place].take(rows)) for place in (0, -1))
        joints = texts.ngrams.bigram_weights(np.array((before, last)), np.array((first, after)))
        estimate = estimate.take(rows) + joints.sum(axis=0)
        likely = estimate >= LEAST_ESTIMATE
        rows, estimate = rows[likely], estimate[likely]
        rows = rows.take(best_of_each(arcs.source.take(paths[0].take(rows)), estimate, MOST_WORDS))
        paths = paths.take(rows, axis=1)
        return Edges(
            arcs.source.take(paths[0]),
            arcs.target.take(paths[-1]),
            word_list.words.take(words.take(rows)),
            np.full(len(rows), len(paths)),
            *(unigram.take(rows), hiding.take(rows), cost.take(rows), bonus.take(rows)),
            paths.T.ravel(),
            characters.take(rows, axis=1).T.ravel(),
        )
