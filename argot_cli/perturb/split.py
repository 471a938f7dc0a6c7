"""A left-right or semi-enclosed character written as its two parts: 好 as 女子, 这 as 辶文."""

from argot_cli.perturb.kind import Channel
from argot_cli.perturb.tables import CharacterTableKind


class Split(CharacterTableKind):
    name = "split"
    channel = Channel.SHAPE
