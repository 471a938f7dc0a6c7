"""The kinds of disguise by name. A kind's module is imported only when it is used, so that --help stays quick."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argot_cli.transformations.base import Transformation

CLASSES = {
    "pinyin": "sound.pinyin.Pinyin",
    "glyph": "shape.glyph.Glyph",
    "split": "shape.split.Split",
    "shuffle": "layout.shuffle.Shuffle",
    "synonym": "meaning.synonym.Synonym",
    "latin": "sound.latin.Latin",
    "traditional": "shape.traditional.Traditional",
    "dialect": "sound.accent.Accent",
    "insert": "layout.insert.Insert",
    "digit": "sound.digit.Digit",
    "emoji": "sound.emoji.Emoji",
    "variant": "shape.variant.RareForm",
    "unicode": "shape.unicode.UnicodeTwin",
    "script": "shape.script.OtherScript",
    "repeat": "layout.repeat.Repetition",
    "mixed": "layout.mixed.Mixed",
}
"""Each kind's class, inside this package. Of two kinds that propose the same edit, the earlier one names it."""

CUSTOM = "custom"
"""The kind of the user's own substitutions."""
LEARNED = "learned"
"""The kind of those that argot-learn found in the user's records."""
ALL_KINDS = (*CLASSES, CUSTOM, LEARNED)
"""A packed proposal names its kind by its place here."""

PAPER_KINDS = ("pinyin", "glyph", "split", "shuffle", "synonym")
DEFAULT_KINDS = tuple(CLASSES)
GROUPS = {"default": DEFAULT_KINDS, "paper": PAPER_KINDS, "all": DEFAULT_KINDS}
SYNONYM_SOURCES = {"thesaurus": CLASSES["synonym"], "vectors": "meaning.word_vectors.WordVectors"}


def load_kind(name: str, synonym_source: str = "thesaurus") -> Transformation:
    module, _, class_name = (SYNONYM_SOURCES[synonym_source] if name == "synonym" else CLASSES[name]).rpartition(".")
    kind: Transformation = getattr(import_module(f"argot_cli.transformations.{module}"), class_name)()
    return kind
