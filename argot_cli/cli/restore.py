"""argot-restore."""

from typing import Any

import click

from argot_cli.cli.app import NumberRange, command
from argot_cli.cli.options.filter import learned_option, table_option, terms_option
from argot_cli.cli.options.records import input_options, jobs_option
from argot_cli.records.specs import InputSpec
from argot_cli.restore import DEFAULT_CERTAINTY


@command(
    "argot-restore",
    ("Restore one text", "echo 酒店的服雾太差了，我很矢望 | argot-restore --format lines"),
    ("Put it in front of your classifier", "argot-restore --protect brands.txt comments.jsonl | my-classifier"),
    ("Find your listed words in any disguise", "argot-restore --terms blocklist.txt comments.jsonl | my-filter"),
    (
        "See what it makes of an attack",
        "argot-attack --victim demo reviews.jsonl | argot-restore --text-field attack.text",
    ),
)
@input_options
@click.option(
    "--certainty",
    metavar="P",
    type=NumberRange(0, 1, min_open=True, max_open=True),
    default=DEFAULT_CERTAINTY,
    show_default=True,
    help="Make an edit if it is right with at least this probability. Higher values change less clean text, "
    "and undo fewer disguises.",
)
@click.option(
    "--protect",
    metavar="FILE|WORDS|PATTERN",
    multiple=True,
    help="Never edit these, such as names that look misspelt: a UTF-8 file with one term a line, terms parted by "
    "commas, or a regular expression. Repeatable. Numbers, dates, URLs, e-mail addresses and @names are "
    "always left alone.",
)
@table_option("Also undo your own substitutions, from a file as argot-perturb --table takes it.")
@terms_option("Look for these words in any disguise")
@learned_option("Use the language and the disguises that argot-learn found in your own records.")
@jobs_option
def main(source: InputSpec, jobs: int, **settings: Any) -> None:
    """Undo the disguises in each text.

    Reads records from FILES or standard input, puts the undisguised text in `text`, and adds `restore`: {original,
    edits}. A record whose text changes loses the fields that were derived from the old one. It needs no victim.

    It undoes every kind of disguise but synonyms, also where they touch or are stacked. Unless your own --terms,
    --table or --learned say so, it never brings in or removes a negator or a number.
    """
    from argot_cli.records.entry import Entry
    from argot_cli.records.fields import set_derived, with_text
    from argot_cli.records.output.pipeline import run_in_batches
    from argot_cli.restore.restorer import Restorer

    def restore(entries: list[Entry]) -> None:
        for entry, result in zip(entries, restorer.restore_many(entry.text for entry in entries), strict=True):
            if result.edits:
                entry.fields = with_text(entry.fields, result.text)
            set_derived(entry.fields, "restore", result.to_record()["restore"])

    restorer = Restorer(**settings)
    run_in_batches(source, restore, jobs)
