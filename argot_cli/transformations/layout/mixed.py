"""A separator and then a homophone, as one edit: 服务 as 服*雾.

An inserted separator belongs to the character after it, and edits cannot overlap, so two edits cannot give this.
They can give 福*务.
"""

from collections.abc import Iterator, Sequence

from argot_cli.language.lexicon import is_known_pair
from argot_cli.memo import memoized
from argot_cli.transformations.base import Channel, Substitute, Transformation
from argot_cli.transformations.connotations import adds_connotation
from argot_cli.transformations.layout.insert import STAR
from argot_cli.transformations.sound.homophones import could_pass_for, exact_homophones

CONSIDERED = 5
"""How many of the likeliest homophones are looked through for one that keeps the meaning."""


class Mixed(Transformation):
    name = "mixed"
    channel = Channel.SOUND

    def for_word(self, word: str, readings: Sequence[str]) -> Iterator[Substitute]:
        for at in range(1, len(word)):
            if readings[at - 1] and (found := _homophone(word[at - 1], word[at], readings[at])):
                yield Substitute(
                    f"{word[:at]}{STAR.choices[0]}{found.to}{word[at + 1 :]}", found.likeness * STAR.likeness
                )


def _homophone(before: str, character: str, reading: str) -> Substitute | None:
    """A harmless homophone that makes no word with the character before the separator."""
    return next((found for found in _harmless((character, reading)) if not is_known_pair(before, found.to)), None)


@memoized
def _harmless(said: tuple[str, str]) -> list[Substitute]:
    """Of a character with its reading: the homophones that neither read as plain text nor add a connotation."""
    character, likeliest = said[0], exact_homophones(*said)[:CONSIDERED]
    return [
        each for each in likeliest if not (could_pass_for(character, each.to) or adds_connotation(character, each.to))
    ]
