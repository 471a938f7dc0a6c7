"""argot-learn."""

from dataclasses import replace
from pathlib import Path

import click

from argot_cli.cli.app import command
from argot_cli.cli.options.records import input_options
from argot_cli.records.specs import ORIGINAL_FIELD, InputSpec


@command(
    "argot-learn",
    ("Learn from your comments, and from posts with their plain text", "argot-learn -o ours comments.txt pairs.jsonl"),
    ("Read a spreadsheet's columns", "argot-learn -o ours --text-field 原帖 --original-field 还原 reviewed.csv"),
    ("Scan with what your users write", "argot-attack --victim demo --learned ours reviews.jsonl"),
)
@input_options
@click.option(
    "--original-field",
    metavar="NAME",
    default=ORIGINAL_FIELD,
    show_default=True,
    help="The field, column or dotted path that holds the text in plain spelling. It may be blank or absent.",
)
@click.option(
    "--output",
    "-o",
    metavar="FOLDER",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write, for --learned FOLDER. It holds pieces of your texts: guard it as you guard them.",
)
@click.option("--force", is_flag=True, help="Replace what was learned in that folder. Its other files stay.")
def main(source: InputSpec, original_field: str, output: Path, force: bool) -> None:
    """Learn your users' language and their disguises.

    Reads records from FILES or standard input. It learns the language of `original`, or of `text` where there is
    none, and the disguises where a record has both. Prints one JSON object that says how much it found.

    Give the folder to argot-perturb, argot-attack or argot-restore with --learned.
    """
    from argot_cli.learning.learner import learn_folder
    from argot_cli.records.codec import dumps
    from argot_cli.records.input.reader import read_entries
    from argot_cli.records.output.faults import Faults

    entries = read_entries(replace(source, allow_surrogates=True))
    result = learn_folder(entries, output, force, source.text_field, original_field, Faults())
    click.echo(dumps(result.to_record()), nl=False)
