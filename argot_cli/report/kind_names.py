"""What a report calls each kind of disguise. One that is not listed here keeps the name that its record gives."""

from argot_cli.report.language import N_, _

_MEANINGS = {
    N_("pinyin"): N_("sounds alike"),
    N_("glyph"): N_("looks alike"),
    N_("split"): N_("cut into parts"),
    N_("shuffle"): N_("order swapped"),
    N_("synonym"): N_("another word"),
    N_("latin"): N_("spelt in letters"),
    N_("traditional"): N_("the other script"),
    N_("dialect"): N_("regional sound"),
    N_("insert"): N_("symbol put inside"),
    N_("digit"): N_("digits that sound alike"),
    N_("emoji"): N_("emoji for a word"),
    N_("variant"): N_("rare form"),
    N_("unicode"): N_("twin code point"),
    N_("script"): N_("foreign look-alike"),
    N_("repeat"): N_("character repeated"),
    N_("mixed"): N_("symbol and homophone"),
    N_("custom"): N_("your own substitutions"),
    N_("given"): N_("came with the record"),
    N_("learned"): N_("learned from your users"),
}


def kind_name(kind: str) -> str:
    return _(kind) if kind in _MEANINGS else kind


def kind_meaning(kind: str) -> str:
    return _(_MEANINGS[kind]) if kind in _MEANINGS else ""
