"""A separator and then a homophone, as one edit: 服务 as 服*雾.

An inserted separator belongs to the character after it, and edits cannot overlap, so two edits cannot give this.
They can give 福*务.
"""

from collections.abc import Iterator, Sequence

from argot_cli.language.lexicon import is_known_pair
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
    """A homophone that neither makes a word with the character before the separator, nor reads as plain text."""
    for found in exact_homophones(character, reading)[:CONSIDERED]:
        believed = could_pass_for(character, found.to) or is_known_pair(before, found.to)
        if not believed and not adds_connotation(character, found.to):
            return found
    return None
