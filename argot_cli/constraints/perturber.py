"""From a text to its candidates: the transformations propose edits, and the constraints filter them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from argot_cli.constraints.candidate_fields import span_candidates, word_candidates
from argot_cli.constraints.candidates import CandidateSet
from argot_cli.constraints.named_edits import NamedEdit, with_named_edits
from argot_cli.constraints.passage import Passage
from argot_cli.constraints.protection import Protection
from argot_cli.constraints.readability.model import ReaderModel
from argot_cli.constraints.selector import EditSelector
from argot_cli.language.joined import TEXT_SEPARATOR, JoinedTexts
from argot_cli.transformations.generator import ProposalGenerator
from argot_cli.transformations.proposals import Proposals

_CHARACTERS_AT_ONCE = 2000


class SegmentedText(NamedTuple):
    """A text, with the candidates that its record names in place of the transformations' own."""

    words: Sequence[str]
    named: Mapping[int, list[NamedEdit]] = {}
    """By the number of their word."""
    named_spans: list[NamedEdit] | None = None
    """Those that span several words."""

    @property
    def names_edits(self) -> bool:
        return bool(self.named) or self.named_spans is not None


class Perturber:
    def __init__(
        self,
        generator: ProposalGenerator,
        reader: ReaderModel,
        protection: Protection,
        min_readability: float,
        only: Collection[str] | None = None,
    ) -> None:
        """`only` names the kinds to take from a record's own candidates; by default, all of them."""
        self.generator, self.min_readability = generator, min_readability
        self._reader, self._protection, self._only = reader, protection, only

    def candidates(self, text: str, words: Sequence[dict[str, Any]], spans: Any = None) -> CandidateSet:
        return next(self.candidate_sets([self.prepare(text, words, spans)]))

    def prepare(self, text: str, words: Sequence[dict[str, Any]], spans: Any = None) -> SegmentedText:
        """Check a record's `words`, and its `candidates` given as `spans`. Raises RecordError."""

        def wanted(edits: Iterator[NamedEdit]) -> list[NamedEdit]:
            return [edit for edit in edits if self._only is None or edit.kind in self._only]

        listing = ((number, word) for number, word in enumerate(words) if word.get("candidates") is not None)
        named = {number: wanted(word_candidates(word)) for number, word in listing}
        named_spans = None if spans is None else wanted(span_candidates(text, spans))
        return SegmentedText([word["text"] for word in words], named, named_spans)

    def candidate_sets(self, texts: Sequence[SegmentedText]) -> Iterator[CandidateSet]:
        """The candidates of each. Judging texts as short as reviews together takes half the time."""
        first = characters = 0
        for last, text in enumerate(texts, 1):
            characters += sum(map(len, text.words)) + len(TEXT_SEPARATOR)
            if characters >= _CHARACTERS_AT_ONCE or last == len(texts):
                passage = self.passage(texts[first:last])
                candidates, _ = passage.judge(self.proposals(texts[first:last]))
                yield from map(candidates.between, passage.starts.tolist(), (passage.starts + passage.lengths).tolist())
                first, characters = last, 0

    def passage(self, texts: Sequence[SegmentedText]) -> Passage:
        return Passage([text.words for text in texts], self._reader, self._protection, self.min_readability)

    def selector(self, text: str, candidates: CandidateSet, as_typos: bool = False) -> EditSelector:
        return EditSelector(candidates, text, self.min_readability, as_typos)

    def proposals(self, texts: Sequence[SegmentedText]) -> Proposals:
        """All of them, in the order of their starts, with the offsets of the texts' passage."""
        joined, generator = JoinedTexts([text.words for text in texts]), self.generator
        usual = generator.pieces(joined).proposals_at(np.arange(len(joined.joined)))
        learned = generator.learned_proposals(joined)
        proposals = Proposals.join([usual, learned, generator.span_proposals(joined)]).in_order()
        if not any(text.names_edits for text in texts):
            return proposals
        parts = []
        for text, offset, length in zip(texts, joined.starts.tolist(), joined.lengths.tolist(), strict=True):
            own = proposals.take(np.arange(*proposals.start.searchsorted((offset, offset + length))))
            parts.append(with_named_edits(text.words, own.moved(-offset), text.named, text.named_spans).moved(offset))
        return Proposals.join(parts).in_order()
