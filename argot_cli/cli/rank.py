"""argot-rank."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from argot_cli.cli.app import command
from argot_cli.cli.options.filter import filter_options
from argot_cli.cli.options.records import input_options, segmenter_options
from argot_cli.cli.options.victim import label_map_option, victim_options
from argot_cli.language.segmentation import SegmenterSpec
from argot_cli.records.entry import Entry
from argot_cli.records.specs import InputSpec

if TYPE_CHECKING:
    from argot_cli.restore.victim import FilterSpec
    from argot_cli.victims.labels import LabelMap
    from argot_cli.victims.spec import VictimSpec


@command(
    "argot-rank",
    ("See which words a verdict rests on", "echo 酒店的服务太差了 | argot-rank --format lines --victim demo"),
    ("Rank by the way to one class", "argot-rank --victim onnx:models/news --target sports titles.jsonl"),
)
@input_options
@victim_options()
@filter_options
@click.option("--target", metavar="LABEL", help="Rank by the way to this label. A record's own `target` comes first.")
@label_map_option
@segmenter_options
def main(
    source: InputSpec,
    victim: VictimSpec,
    filtering: FilterSpec,
    target: str | None,
    label_map: LabelMap,
    segmenting: SegmenterSpec,
) -> None:
    """Rank each text's words by how much the victim's verdict rests on them.

    Adds `prediction` ({label, scores, queries}) to each record, and `importance` to each word: the log-odds that the
    text moves towards another label, or towards the target, when the word is deleted. It costs a query for each text
    and one for each word, and up to 3% more (or 20, in a small run) to check that the victim does not change.
    """
    from argot_cli.records.output.pipeline import run_filter
    from argot_cli.search.ranking import rank_entries

    def rank(entries: Iterator[Entry]) -> Iterator[Entry]:
        with victim.open() as opened:
            yield from rank_entries(entries, opened, segmenting.load(), target, label_map, defence)

    defence = filtering.load(victim.restore, label_map)
    run_filter(source, rank)
