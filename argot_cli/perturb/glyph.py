"""Characters that look alike: one component is replaced, deleted or added."""

from argot_cli.perturb.kind import Channel
from argot_cli.perturb.tables import CharacterTableKind


class Glyph(CharacterTableKind):
    name = "glyph"
    channel = Channel.SHAPE
