"""What the decoder knows: the shipped models, adapted by --learned, and the user's terms."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress

import numpy as np

from argot_cli.language.learned import Learned
from argot_cli.language.learned.adaptation import AdaptedNgrams
from argot_cli.language.ngrams import Ngrams, load_ngrams
from argot_cli.restore.decoder.arcs import CharacterLattice, Phrases
from argot_cli.restore.decoder.arrays import nats
from argot_cli.restore.decoder.batch import TextBatch
from argot_cli.restore.decoder.channel import load_channel
from argot_cli.restore.decoder.edges import Edges, WordList, WordSearch, written_words
from argot_cli.restore.decoder.lexicon import Spellings
from argot_cli.restore.decoder.path import BestPath
from argot_cli.restore.decoder.viterbi import max_marginals
from argot_cli.restore.decoder.word_model import UNKNOWN_WORD, WordModel, load_word_model

TERM_BONUS = 4.0
"""The log of how much more often a listed term is disguised than another word."""
USUAL_TERMS, FEWEST_TERMS = 1000, 50
"""The longer the list, the less often each term is disguised."""
RAREST_TERM = -12.0
"""The least log-probability of a term: the user has met it, however rare it is elsewhere."""
LEARNED_COST, LEARNED_BONUS, MEANT_WEIGHT = 2.0, 6.0, 0.8
"""For a disguise that the user's pairs hold once, and their plain texts never."""
HIDDEN_BONUS = 4.0
"""For any other disguise of a word that the pairs hold disguised."""

type Phrase = tuple[str, str, str, float, float]


class Knowledge:
    """It is read-only once built."""

    def __init__(self, terms: Sequence[str] = (), learned: Learned | None = None) -> None:
        self.ngrams, self.model, self._phrases = _adapted(learned) if learned else _shipped()
        hidden = [each.plain for each in learned.disguises if each.whole_word] if learned else []
        known = Spellings.of(terms, load_channel()).known()
        self._words = _word_list(self.model, hidden, list(compress(terms, known))) if terms or learned else _lexicon()

    def best_path(self, texts: TextBatch) -> BestPath:
        lattice = CharacterLattice(texts, self._phrases)
        edges = Edges.join([written_words(lattice, self.model), *WordSearch(lattice).edges(self._words)])
        return BestPath(lattice, edges, max_marginals(edges, self.model, len(lattice.positions)))


@cache
def _shipped() -> tuple[Ngrams, WordModel, Phrases]:
    return load_ngrams(), load_word_model(), Phrases.of(_shipped_phrases())


def _adapted(learned: Learned) -> tuple[Ngrams, WordModel, Phrases]:
    model = load_word_model().adapted(learned.words, learned.word_pairs)
    return AdaptedNgrams(learned.trigrams), model, Phrases.of([*_shipped_phrases(), *_learned_phrases(learned)])


@cache
def _lexicon() -> WordList:
    return _word_list(load_word_model(), (), ())


def _word_list(model: WordModel, hidden: Sequence[str], terms: Sequence[str]) -> WordList:
    """The model's words and then the terms, in one list, so that one search finds both."""
    numbers, bonuses = model.index.numbers(Spellings.of(hidden, load_channel())), np.zeros_like(model.unigrams)
    bonuses[numbers[numbers >= 0]] = HIDDEN_BONUS

    listed = Spellings.of(terms, load_channel())
    numbers = model.index.numbers(listed)
    numbers[numbers < 0] = UNKNOWN_WORD
    bonus = max(TERM_BONUS - math.log(max(len(terms), FEWEST_TERMS) / USUAL_TERMS) / 2, 1)

    spellings, words = model.spellings.joined(listed), np.append(np.arange(len(bonuses)), numbers)
    unigrams = np.append(model.unigrams, np.maximum(model.unigrams.take(numbers), RAREST_TERM))
    # One character sounds like too many others to be looked for more eagerly.
    bonuses = nats(np.append(bonuses, np.full(len(terms), bonus)) * (spellings.lengths > 1))
    return WordList.of(spellings, words, unigrams, model.hiding.take(words), bonuses)


def _shipped_phrases() -> list[Phrase]:
    return [(written, original, kind, float(cost), 0) for written, original, kind, cost in load_channel().phrases]


def _learned_phrases(learned: Learned) -> Iterator[Phrase]:
    """The bonus grows with how often people wrote the disguise, and falls with how often they meant what they wrote.

    It falls slowly, because a corpus of posts holds disguises that nobody has marked.
    """
    folded = load_channel().folded
    for plain, written, count, as_meant, _ in learned.disguises:
        # The decoder reads 會員 as 会员 already, and would take every plain 会员 for a disguise.
        if folded(written) != folded(plain):
            bonus = LEARNED_BONUS + math.log(count) - MEANT_WEIGHT * math.log1p(as_meant)
            yield written, plain, "learned", LEARNED_COST, max(bonus, 0)
