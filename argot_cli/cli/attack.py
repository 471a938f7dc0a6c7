"""argot-attack."""

import sys
from pathlib import Path
from typing import Any

import click

from argot_cli.cli.app import Share, command, option_group
from argot_cli.cli.options.filter import filter_terms_option
from argot_cli.cli.options.perturb import perturb_options
from argot_cli.cli.options.records import input_options, output_options, segmenter_options
from argot_cli.cli.options.victim import label_map_option, victim_options
from argot_cli.records.specs import InputSpec, OutputSpec
from argot_cli.search.settings import EFFORTS, LARGEST_SEED, LARGEST_WINDOW, SEARCHES, SearchSettings

_SWITCH_INTERVAL = 0.0002
"""Seconds. A request's thread waits this long for the search at each read and write; Python's own is 5 ms."""
_DEFAULTS = SearchSettings()


search_options = option_group(
    "settings",
    SearchSettings,
    click.option(
        "--target",
        metavar="LABEL",
        help="Make the victim give this label, not just a wrong one. A record's own `target` comes first.",
    ),
    click.option(
        "--only-label",
        metavar="LABEL",
        multiple=True,
        help="Attack only the records with this label (the victim's, where a record has none). Repeatable.",
    ),
    click.option(
        "--harmless-label",
        metavar="LABEL",
        multiple=True,
        help="Nobody disguises texts with this label, so they get only as many edits as could be typing errors. "
        "Repeatable; `none` turns it off.  [default: safe, normal, ham and the like]",
    ),
    click.option(
        "--search",
        type=click.Choice(SEARCHES),
        default=_DEFAULTS.search,
        show_default=True,
        help="guided learns the victim's weak spots as it goes; paper is the 2020 paper's search, for comparison.",
    ),
    click.option(
        "--effort",
        type=click.Choice(EFFORTS),
        default=_DEFAULTS.effort,
        show_default=True,
        help="thorough makes the guided search spend several times the queries on smaller changes.",
    ),
    click.option(
        "--max-perturbation",
        metavar="SHARE",
        type=Share(),
        default=_DEFAULTS.max_perturbation,
        show_default=True,
        help="Most change to a text: edit distance over its length. A single edit is always allowed.",
    ),
    click.option(
        "--min-confidence",
        metavar="P",
        type=Share(),
        help="Count a flip only if the victim gives its new label at least this probability. Needs scores.",
    ),
    click.option(
        "--max-queries",
        metavar="N",
        type=click.IntRange(min=1),
        default=_DEFAULTS.max_queries,
        show_default=True,
        help="Most queries for one record, its original included. Its share of the checks of the victim is extra.",
    ),
    click.option(
        "--seed",
        metavar="N",
        type=click.IntRange(0, LARGEST_SEED),
        default=_DEFAULTS.seed,
        show_default=True,
        help="Seeds the search and --sample.",
    ),
    click.option(
        "--window",
        metavar="N",
        type=click.IntRange(1, LARGEST_WINDOW),
        default=_DEFAULTS.window,
        show_default=True,
        help="Most records under attack at once. Like the seed, it changes the results; batch size never does.",
    ),
)


@command(
    "argot-attack",
    ("Fool the demo model", "echo 酒店的服务太差了 | argot-attack --format lines --victim demo"),
    ("Scan your model and summarise", "argot-attack --victim 'cmd:python serve.py' reviews.jsonl | argot-eval"),
    (
        "Scan a service overnight, within a budget, starting from what earlier scans learned",
        "argot-attack --victim http://localhost:8000/score --only-label offensive --max-total-queries 50000 \\\n"
        "  --profile scan.profile --output scan.jsonl --resume comments.csv",
    ),
)
@input_options
@victim_options()
@filter_terms_option
@label_map_option
@search_options
@perturb_options
@click.option(
    "--per-kind",
    is_flag=True,
    help="Give each text one kind of disguise, taking the kinds in turn. argot-eval then shows each kind's success.",
)
@segmenter_options
@click.option("--run-name", metavar="NAME", help="Write this name, such as the model's version, in every record.")
@click.option(
    "--max-total-queries",
    metavar="N",
    type=click.IntRange(min=1),
    help="Most queries for the whole run, checks included. Records that it leaves are errors, for --resume to attack.",
)
@click.option(
    "--control",
    "controls",
    metavar="TEXT",
    multiple=True,
    help="A text that the victim answers differently from the input's. It shows that a victim which gives them all the "
    "same answer is working. Repeatable.",
)
@click.option(
    "--profile",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Start from what this file knows of the victim, if it exists, and save what the run learns to it.",
)
@click.option("--freeze-profile", is_flag=True, help="Start from --profile, but leave the file as it is.")
@click.option(
    "--merge-profile",
    "merge_profiles",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Add this profile, such as a shard's, to the starting one. Repeatable.",
)
@output_options
@click.option(
    "--dry-run",
    is_flag=True,
    help="Attack nothing: check the input and, with one query, the victim, and print the likely cost and the most.",
)
def main(source: InputSpec, output: OutputSpec, dry_run: bool, label_map: Any, **options: Any) -> None:
    """Find the smallest readable disguise that fools the victim, for each text.

    Adds `attack` to each record: its status (success, failure, skipped or error), the queries that it cost and, for
    a success, the disguised text with its edits. The `words`, `importance` and `candidates` that a record already has
    are honoured. Use it only on models that you own or are authorised to test.
    """
    from argot_cli.api.scan import Scan
    from argot_cli.records import codec
    from argot_cli.records.output.faults import Faults
    from argot_cli.runner import runs

    scan = Scan(labels=label_map, **options)
    if scan.profile and output.path and scan.profile.resolve() == output.path.resolve():
        raise click.UsageError("--profile and --output name the same file")
    scan.date = runs.resumed_date(output) or scan.date
    if dry_run:
        faults = Faults()
        estimate = scan.dry_run(runs.pending(source, output, scan.fixed_settings()), faults)
        click.echo(codec.dumps(estimate), nl=False)
        faults.finish(estimate["records"])
    else:
        sys.setswitchinterval(_SWITCH_INTERVAL)
        runs.run_attack(source, output, scan.attack, scan.fixed_settings())
