"""Words that can take each other's place, from the shipped thesaurus."""

from argot_cli.perturb.kind import Channel
from argot_cli.perturb.tables import WordTableKind


class Synonym(WordTableKind):
    name = "synonym"
    channel = Channel.MEANING
