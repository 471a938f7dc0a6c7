"""`make paper`: train the victims, attack them, and put the tables and figures into docs/."""

from pathlib import Path
from typing import Any

import click

from tools.markdown import fill
from tools.paper.experiments import Experiments
from tools.paper.figures import draw_figures
from tools.paper.hardening import hardening, other_disguises
from tools.paper.reproduction import paper_defences, table_1, table_2

DOCS = Path("docs")
TABLES = {
    "table-2": ("paper.md", table_2),
    "table-1": ("paper.md", table_1),
    "paper-defences": ("paper.md", paper_defences),
    "hardening": ("defence.md", hardening),
    "other-disguises": ("defence.md", other_disguises),
}
PARTS = (*TABLES, "figures")


@click.command(help=__doc__)
@click.option("--arena", required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--build", default="build/paper", type=click.Path(file_okay=False, path_type=Path))
@click.option("--only", multiple=True, type=click.Choice(PARTS), default=PARTS)
@click.option("--texts", required=True, type=int)
@click.option("--defence-texts", required=True, type=int)
@click.option("--news-texts", required=True, type=int)
def main(only: tuple[str, ...], **settings: Any) -> None:
    experiments = Experiments(**settings)
    for part in only:
        if part == "figures":
            draw_figures(experiments, DOCS / "images")
            continue
        name, build = TABLES[part]
        fill(DOCS / name, part, build(experiments))


if __name__ == "__main__":
    main()
