"""The filter that undoes disguises. `restorer.py` is its interface, and `decoder.py` explains the method."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argot_cli.victims.answers import Victim

DEFAULT_CERTAINTY = 0.5
"""The least probability of being right at which an edit is made."""


def in_front_of(victim: Victim) -> Victim:
    """The victim behind the filter. The filter's models load only now, while the victim starts."""
    from argot_cli.restore.victim import RestoredVictim

    return RestoredVictim(victim)
