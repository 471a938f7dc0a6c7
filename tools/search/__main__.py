"""Fit the guided search, on victims that are trained here. No benchmark uses them or their texts.

STEPS are any of `vectors`, `calibration` and `parameters`; by default, all three. The first two write their tables into
share/tables. The last prints the values for argot_cli/search/guided/parameters.py.
"""

from pathlib import Path

import click

from tools.search.calibration import fit_calibration
from tools.search.parameters import fit_parameters
from tools.search.vectors import fit_vectors

STEPS = ("vectors", "calibration", "parameters")


@click.command(help=__doc__)
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--build", default="build/search", type=click.Path(file_okay=False, path_type=Path))
@click.option("--trials", default=70, type=click.IntRange(1), show_default=True, help="For `parameters`.")
@click.argument("steps", nargs=-1, type=click.Choice(STEPS))
def main(arena: Path, build: Path, trials: int, steps: tuple[str, ...]) -> None:
    build.mkdir(parents=True, exist_ok=True)
    steps = steps or STEPS
    if "vectors" in steps:
        fit_vectors(arena)
    if "calibration" in steps:
        fit_calibration(arena, build)
    if "parameters" in steps:
        click.echo(fit_parameters(arena, build, trials))


if __name__ == "__main__":
    main()
