"""Measure Argot's speed and memory, and print Markdown tables."""

import functools
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click

from tools.speed import targets, transformer
from tools.speed.benchmark import WORKLOADS, Benchmark
from tools.speed.corpora import labels_of
from tools.speed.measure import MeasurementError, TooSlowError

TARGETS: dict[str, Callable[[Benchmark], Iterator[targets.Row]]] = {
    "help": targets.help_text,
    "one-record": targets.one_record,
    "segment": targets.segment,
    "variants": targets.variants,
    "overlap": targets.overlap,
    "textattack": targets.textattack,
    "http": targets.http,
    "length": targets.length,
    "hf": transformer.huggingface,
    "classes": targets.classes,
    **{f"memory-{workload}": functools.partial(targets.memory, workload) for workload in WORKLOADS},
}
SIZES = {f"sizes-{workload}": workload for workload in WORKLOADS}
ALL = [*TARGETS, *SIZES]
LONG = ["memory-rank", "memory-perturb", "memory-attack", "memory-restore", "memory-train"]
GROUPS = {"all": ALL, "quick": [row for row in ALL if row not in LONG], "long": LONG, "sizes": list(SIZES)}

_MOST_SECONDS_A_CELL = 60


@click.command()
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--peers", default=".venv-peers", type=click.Path(path_type=Path), help="The peers' virtual environment.")
@click.option("--scale", default=1.0, help="Multiply the numbers of records, to try a row out.")
@click.option(
    "--earlier",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an earlier release, for `length` to measure too.",
)
@click.argument("names", nargs=-1, type=click.Choice([*GROUPS, *ALL]))
def main(arena: Path, peers: Path, scale: float, earlier: Path | None, names: tuple[str, ...]) -> None:
    """Measure the named rows or groups of rows: by default, `quick`."""
    rows = dict.fromkeys(row for name in names or ["quick"] for row in GROUPS.get(name, [name]))
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The peers print each line, and would be slowed unfairly.
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arena.resolve(), peers.absolute(), Path(folder), scale, earlier)
        complete = _table(
            ["what", "target", "measured", "met"],
            {row: _target_cells(benchmark, row) for row in rows if row in TARGETS},
        )
        corpora = _size_corpora(benchmark)
        complete &= _table(
            ["seconds, start-up included", *corpora],
            {row: _size_cells(benchmark, SIZES[row], corpora.values()) for row in rows if row in SIZES},
        )
    sys.exit(not complete)


def _target_cells(benchmark: Benchmark, name: str) -> Iterator[list[str]]:
    for what, target, measured, met in TARGETS[name](benchmark):
        yield [what, target, measured, "yes" if met else "**no**"]


def _size_corpora(benchmark: Benchmark) -> dict[str, Path]:
    corpora = {
        f"{count:,} review{'s' * (count > 1)}": benchmark.corpora.reviews(count)
        for count in (1, benchmark.scaled(1000))
    }
    for length, full_count in targets.RECORDS_OF_LENGTH.items():
        count = benchmark.scaled(full_count)
        corpora[f"{count:,} × {length:,} characters"] = benchmark.corpora.of_length(length, count)
    return corpora


def _size_cells(benchmark: Benchmark, workload: str, corpora: Iterable[Path]) -> Iterator[list[str]]:
    def cell(corpus: Path) -> str:
        if workload == "train" and len(labels_of(corpus)) < 2:
            return "needs two labels"
        try:
            cost = benchmark.cost(workload, corpus, _MOST_SECONDS_A_CELL)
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
