"""Measure Argot's speed and memory, and print Markdown tables."""

import functools
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from tools.speed import goals
from tools.speed.bench import WORKLOADS, Bench
from tools.speed.corpora import labels_of
from tools.speed.measure import MeasurementError, TooSlowError

GOALS: dict[str, Callable[[Bench], Iterator[goals.Row]]] = {
    "help": goals.help_text,
    "one-record": goals.one_record,
    "segment": goals.segment,
    "variants": goals.variants,
    "overlap": goals.overlap,
    "textattack": goals.textattack,
    "http": goals.http,
    "length": goals.length,
    **{f"memory-{workload}": functools.partial(goals.memory, workload) for workload in WORKLOADS},
}
SIZES = {f"sizes-{workload}": workload for workload in WORKLOADS}
ALL = [*GOALS, *SIZES]
LONG = ["memory-rank", "memory-perturb", "memory-attack", "memory-restore", "memory-train"]
GROUPS = {"all": ALL, "quick": [row for row in ALL if row not in LONG], "long": LONG, "sizes": list(SIZES)}

_MOST_SECONDS_A_CELL = 60


@click.command()
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--peers", default=".venv-peers", type=click.Path(path_type=Path), help="The peers' virtual environment.")
@click.option("--scale", default=1.0, help="Multiply the numbers of records, to try a row out.")
@click.argument("names", nargs=-1, type=click.Choice([*GROUPS, *ALL]))
def main(arena: Path, peers: Path, scale: float, names: tuple[str, ...]) -> None:
    """Measure the named rows or groups of rows: by default, `quick`."""
    rows = dict.fromkeys(row for name in names or ["quick"] for row in GROUPS.get(name, [name]))
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The peers print each line, and would be slowed unfairly.
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arena.resolve(), peers.absolute(), Path(folder), scale)
        complete = _table(
            ["what", "target", "measured", "met"],
            {row: _goal_cells(bench, row) for row in rows if row in GOALS},
        )
        corpora = _size_corpora(bench)
        complete &= _table(
            ["seconds, start-up included", *corpora],
            {row: _size_cells(bench, SIZES[row], corpora.values()) for row in rows if row in SIZES},
        )
    sys.exit(not complete)


def _goal_cells(bench: Bench, name: str) -> Iterator[list[str]]:
    for what, target, measured, met in GOALS[name](bench):
        yield [what, target, measured, "yes" if met else "**no**"]


def _size_corpora(bench: Bench) -> dict[str, Path]:
    corpora = {
        f"{count:,} review{'s' * (count > 1)}": bench.corpora.reviews(count) for count in (1, bench.scaled(1000))
    }
    for length, full_count in goals.RECORDS_OF_LENGTH.items():
        count = bench.scaled(full_count)
        corpora[f"{count:,} × {length:,} characters"] = bench.corpora.of_length(length, count)
    return corpora


def _size_cells(bench: Bench, workload: str, corpora: Iterable[Path]) -> Iterator[list[str]]:
    def cell(corpus: Path) -> str:
        if workload == "train" and len(labels_of(corpus)) < 2:
            return "needs two labels"
        try:
            cost = bench.cost(workload, corpus, _MOST_SECONDS_A_CELL)
        except TooSlowError as error:
            return str(error)
        return f"{cost.wall:.2f} ({cost.megabytes:.0f} MB)"

    yield [f"`{WORKLOADS[workload]}`", *map(cell, corpora)]


def _table(header: list[str], rows: dict[str, Iterator[list[str]]]) -> bool:
    """Print each row as it is measured. Whether all could be."""
    complete = True
    if rows:
        click.echo(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for name, lines in rows.items():
        try:
            for cells in lines:
                click.echo(f"| {' | '.join(cells)} |")
        except MeasurementError as error:
            click.echo(f"{name} could not be measured: {error}", err=True)
            complete = False
    return complete


if __name__ == "__main__":
    main()
