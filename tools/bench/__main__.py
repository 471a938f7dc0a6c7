"""Measure the searches on the arena, and put the tables into docs/.

A part is a whole table, or one row of the scans. Scans are kept in the build folder, and the table of scans shows
every cell that has been measured so far.
"""

from pathlib import Path

import click

from tools.bench import tables
from tools.markdown import fill
from tools.referee import Referee

TABLES = {
    "scans": ("benchmarks.md", tables.scans),
    "peers": ("benchmarks.md", tables.beside_peers),
    "ablation": ("search.md", tables.ablation),
}


@click.command(help=__doc__)
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--build", default="build/bench", type=click.Path(file_okay=False, path_type=Path))
@click.argument("parts", nargs=-1, type=click.Choice([*TABLES, *tables.SCANS]))
def main(arena: Path, build: Path, parts: tuple[str, ...]) -> None:
    referee = Referee(arena, build)
    for part in parts or TABLES:
        if part in TABLES:
            page, measured = TABLES[part]
            fill(Path("docs", page), part, block := measured(referee))
            click.echo(block)
        else:
            click.echo(" | ".join(tables.scan_row(referee, tables.SCANS[part])))
            fill(Path("docs", "benchmarks.md"), "scans", tables.scans(referee, measured_only=True))


if __name__ == "__main__":
    main()
