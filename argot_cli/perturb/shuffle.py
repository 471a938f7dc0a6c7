"""Two neighbouring characters of a word changing places: 服务 as 务服."""

from collections.abc import Iterator, Sequence

from argot_cli.perturb.kind import NEGATORS, Channel, Kind, Substitute
from argot_cli.perturb.ngrams import LONGEST_WORD

LIKENESS = 0.8


class Shuffle(Kind):
    name = "shuffle"
    channel = Channel.SHAPE

    def for_word(self, word: str, readings: Sequence[str]) -> Iterator[Substitute]:
        # What a negator negates depends on its place: 不很好 is not 很不好.
        if len(word) <= LONGEST_WORD and all(readings) and NEGATORS.isdisjoint(word):
            for at in range(len(word) - 1):
                if word[at] != word[at + 1]:
                    yield Substitute(word[:at] + word[at + 1] + word[at] + word[at + 2 :], LIKENESS)
