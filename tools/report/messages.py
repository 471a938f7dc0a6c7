"""Bring each catalogue up to date with the strings that are marked in the code. Entries to translate are left empty."""

from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

import argot_cli
from argot_cli.report.language import LANGUAGES, catalogue_path

TRANSLATED = [language for language in LANGUAGES if language != "en"]

_SOURCES = [("**.py", "python"), ("**.html", "jinja2.ext:babel_extract")]
_OPTIONS = {"**.html": {"silent": "false"}}


def marked() -> Catalog:
    template = Catalog()
    for name, line, message, _, context in extract_from_dir(Path(argot_cli.__file__).parent, _SOURCES, _OPTIONS):
        entry = template.add(message, locations=[(name, line)], context=context)
        # Babel takes the "% i" of "95% interval" for a placeholder.
        entry.flags.discard("python-format")
    return template


def catalogue(language: str) -> Catalog:
    with catalogue_path(language).open("rb") as file:
        return read_po(file, abort_invalid=True)


def main() -> None:
    template = marked()
    for language in TRANSLATED:
        messages = catalogue(language)
        messages.update(template, no_fuzzy_matching=True, update_creation_date=False)
        for message in messages:
            message.flags.discard("python-format")
        with catalogue_path(language).open("wb") as file:
            write_po(file, messages, width=0, include_lineno=False, ignore_obsolete=True)


if __name__ == "__main__":
    main()
