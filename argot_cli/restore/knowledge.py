"""What the decoder knows: the shipped models, adapted by --learned, and the user's terms."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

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

TERM_BONUS = 5.0
"""The log of how much more often a listed term is disguised than another word."""
USUAL_TERMS, FEWEST_TERMS = 1000, 50
"""The longer the list, the less often each term is disguised."""
RAREST_TERM = -12.0
"""The least log-probability of a term: the user has met it, however rare it is elsewhere."""
LEARNED_BONUS, MEANT_WEIGHT = 7.0, 0.8
"""For a disguise that the user's pairs hold once, and their plain texts never."""
HIDDEN_BONUS = 3.0
"""For any other disguise of a word that the pairs hold disguised."""

type Phrase = tuple[str, str, str, float, float]


class Knowledge:
    """It is read-only once built."""

    def __init__(self, terms: Sequence[str] = (), learned: Learned | None = None) -> None:
        self.ngrams, self.model, self._phrases, words = _adapted(learned) if learned else _shipped()
        self._word_lists = [words]
        spelled = Spellings.of(terms, load_channel()).known()
        if usable := [term for term, known in zip(terms, spelled, strict=True) if known]:
            self._word_lists.append(_as_word_list(usable, self.model))

    def best_path(self, texts: TextBatch) -> BestPath:
        lattice = CharacterLattice(texts, self._phrases)
        search = WordSearch(lattice)
        disguised = (edges for word_list in self._word_lists for edges in search.edges(word_list))
        edges = Edges.join([written_words(lattice, self.model), *disguised])
        return BestPath(lattice, edges, max_marginals(edges, self.model, len(lattice.positions)))


@cache
def _shipped() -> tuple[Ngrams, WordModel, Phrases, WordList]:
    return load_ngrams(), load_word_model(), Phrases.of(_shipped_phrases()), _all_words(load_word_model())


def _adapted(learned: Learned) -> tuple[Ngrams, WordModel, Phrases, WordList]:
    model = load_word_model().adapted(learned.words, learned.word_pairs)
    phrases = Phrases.of([*_shipped_phrases(), *_learned_phrases(learned)])
    hidden = [each.plain for each in learned.disguises if each.whole_word]
    return AdaptedNgrams(learned.trigrams), model, phrases, _all_words(model, hidden)


def _all_words(model: WordModel, hidden: Sequence[str] = ()) -> WordList:
    numbers, bonuses = model.index.numbers(Spellings.of(hidden, load_channel())), np.zeros_like(model.unigrams)
    bonuses[numbers[numbers >= 0]] = HIDDEN_BONUS
    bonuses *= model.spellings.lengths > 1
    return WordList.of(model.spellings, np.arange(len(bonuses)), model.unigrams, model.hiding, bonuses)


def _shipped_phrases() -> list[Phrase]:
    return [(written, original, kind, float(cost), 0) for written, original, kind, cost in load_channel().phrases]


def _learned_phrases(learned: Learned) -> Iterator[Phrase]:
    """The bonus grows with how often people wrote the disguise, and falls with how often they meant what they wrote.

    It falls slowly, because a corpus of posts holds disguises that nobody has marked.
    """
    for plain, written, count, as_meant, *_ in learned.disguises:
        if plain and written:
            yield (
                written,
                plain,
                "learned",
                2.0,
                max(LEARNED_BONUS + math.log(count) - MEANT_WEIGHT * math.log1p(as_meant), 0),
            )


def _as_word_list(terms: Sequence[str], model: WordModel) -> WordList:
    spellings = Spellings.of(terms, load_channel())
    words = model.index.numbers(spellings)
    words[words < 0] = UNKNOWN_WORD
    unigrams = np.maximum(model.unigrams.take(words), RAREST_TERM)
    hiding = model.hiding.take(words)
    bonus = max(TERM_BONUS - math.log(max(len(terms), FEWEST_TERMS) / USUAL_TERMS) / 2, 1)
    # One character sounds like too many others to be looked for more eagerly.
    bonuses = nats(np.where(spellings.lengths > 1, bonus, 0))
    return WordList.of(spellings, words, unigrams, hiding, bonuses)
