"""The options that tell the restoring filter what the team knows."""

from pathlib import Path
from typing import Any

import click

from argot_cli.cli.app import Decorator, option_group


def _read(_context: click.Context, _option: click.Parameter, paths: tuple[Path, ...]) -> tuple[str, ...]:
    from argot_cli.language.terms import read_terms

    return tuple(read_terms(paths))


def terms_option(purpose: str) -> Decorator:
    """Pass the command the terms themselves, as `terms`."""
    return click.option(
        "--terms",
        metavar="FILE",
        multiple=True,
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        callback=_read,
        help=f"{purpose}: a UTF-8 file with one term a line, in plain spelling. Repeatable.",
    )


def table_option(purpose: str) -> Decorator:
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    return click.option("--table", metavar="FILE", multiple=True, type=file, help=f"{purpose} Repeatable.")


def learned_option(purpose: str) -> Decorator:
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    return click.option("--learned", metavar="FOLDER", type=folder, help=purpose)


def _build(**settings: Any) -> object:
    from argot_cli.restore.victim import FilterSpec

    return FilterSpec(**settings)


filter_terms_option = terms_option("With --restore, the words to find in any disguise")

filter_options = option_group(
    "filtering",
    _build,
    filter_terms_option,
    table_option("With --restore, also undo your own substitutions, as argot-restore --table does."),
    learned_option("With --restore, use what argot-learn wrote to this folder."),
    click.option(
        "--harmless-label",
        metavar="LABEL",
        multiple=True,
        help="A victim that has this label is a moderation victim: --restore keeps its more severe verdict, and a "
        "report gives its recall and false-positive rate. Repeatable; `none` turns it off.  "
        "[default: safe, normal, ham and the like]",
    ),
)
