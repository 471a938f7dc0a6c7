"""Measure Argot's speed and memory, and put the table into docs/benchmarks.md. The times by size are only printed."""

import functools
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import click

from tools.markdown import fill, table
from tools.speed import rows, transformer
from tools.speed.benchmark import WORKLOADS, Benchmark
from tools.speed.corpora import labels_of
from tools.speed.measure import MeasurementError, TooSlowError

ROWS: dict[str, Callable[[Benchmark], Iterator[rows.Row]]] = {
    "help": rows.help_text,
    "one-record": rows.one_record,
    "segment": rows.segment,
    "variants": rows.variants,
    "overlap": rows.overlap,
    "textattack": rows.textattack,
    "http": rows.http,
    "length": rows.length,
    "hf": transformer.huggingface,
    "classes": rows.classes,
    **{f"memory-{workload}": functools.partial(rows.memory, workload) for workload in WORKLOADS},
}
SIZES = {f"sizes-{workload}": workload for workload in WORKLOADS}
ALL = [*ROWS, *SIZES]
LONG = ["memory-rank", "memory-perturb", "memory-attack", "memory-restore", "memory-train"]
GROUPS = {"all": ALL, "quick": [row for row in ALL if row not in LONG], "long": LONG, "sizes": list(SIZES)}

_PAGE = Path(__file__).parents[2] / "docs" / "benchmarks.md"
_HEADER = ("what", "measured")
_MOST_SECONDS_A_CELL = 60


@click.command()
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--peers", default=".venv-peers", type=click.Path(path_type=Path), help="The peers' virtual environment.")
@click.option("--scale", default=1.0, help="Multiply the numbers of records, to try a row out.")
@click.option(
    "--earlier",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="A checkout of an earlier release, for `length` to measure too. The page is then left as it is.",
)
@click.argument("names", nargs=-1, type=click.Choice([*GROUPS, *ALL]))
def main(arena: Path, peers: Path, scale: float, earlier: Path | None, names: tuple[str, ...]) -> None:
    """Measure the named rows or groups of rows: by default, `quick`. They replace the page's table."""
    chosen = dict.fromkeys(row for name in names or ["quick"] for row in GROUPS.get(name, [name]))
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    # The peers print each line, and would be slowed unfairly.
    os.environ.pop("PYTHONUNBUFFERED", None)
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arena.resolve(), peers.absolute(), Path(folder), scale, earlier)
        measured, complete = _measure(_HEADER, {row: ROWS[row](benchmark) for row in chosen if row in ROWS})
        if measured and not earlier:
            fill(_PAGE, "speed", table(_HEADER, measured))
        corpora = _size_corpora(benchmark)
        _, all_sizes = _measure(
            ["seconds, start-up included", *corpora],
            {row: _size_cells(benchmark, SIZES[row], corpora.values()) for row in chosen if row in SIZES},
        )
    sys.exit(not (complete and all_sizes))


def _size_corpora(benchmark: Benchmark) -> dict[str, Path]:
    corpora = {
        f"{count:,} review{'s' * (count > 1)}": benchmark.corpora.reviews(count)
        for count in (1, benchmark.scaled(1000))
    }
    for length, full_count in rows.RECORDS_OF_LENGTH.items():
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


def _measure(header: Sequence[str], parts: Mapping[str, Iterator[Sequence[str]]]) -> tuple[list[Sequence[str]], bool]:
    """Print each row as it is measured. Returns the rows, and whether all could be measured."""
    measured, complete = [], True
    if parts:
        click.echo(f"\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for name, lines in parts.items():
        try:
            for cells in lines:
                measured.append(cells)
                click.echo(f"| {' | '.join(cells)} |")
        except MeasurementError as error:
            click.echo(f"{name} could not be measured: {error}", err=True)
            complete = False
    return measured, complete


if __name__ == "__main__":
    main()
