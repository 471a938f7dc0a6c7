"""The language of the sentences that people read, through a gettext catalogue in share/locale/.

Mark a whole sentence as a literal, and fill it in afterwards by name, so that a translation can reorder it:

    _("{count:,} of {total:,}").format(count=3, total=7)
    ngettext("{count:,} flip", "{count:,} flips", count).format(count=count)
    pgettext("status", "held")                          # a word that has two meanings
    {{ _("Examples") }}                                 # in a template; page.js gets its strings from the template

Call these where the text is used. A constant of a module would be translated once, into English: mark it as
`N_("Passed")`, and call `_(constant)` later. The keys of JSON and the names of metrics are never marked.
Then run `make messages`, and translate the new entries of argot.po.
"""

import functools
import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from argot_cli.paths import SHARE

LANGUAGES = {"en": "en", "zh": "zh-Hans"}
"""Each choice of --language, with its BCP 47 tag."""

_language = ContextVar("language", default="en")


@contextmanager
def translated(language: str) -> Iterator[None]:
    """Use this language in the block. Other threads and tasks keep their own."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def language_tag() -> str:
    return LANGUAGES[_language.get()]


def _(message: str) -> str:
    return _translations(_language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(_language.get()).ngettext(singular, plural, count)


def pgettext(context: str, message: str) -> str:
    return _translations(_language.get()).pgettext(context, message)


def N_(message: str) -> str:
    return message


def catalogue_path(language: str) -> Path:
    return SHARE / "locale" / LANGUAGES[language].replace("-", "_") / "LC_MESSAGES" / "argot.po"


@functools.cache
def _translations(language: str) -> gettext.NullTranslations:
    """Compiled when it is first used, so that no install needs a build step and no compiled copy goes stale."""
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with catalogue_path(language).open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
