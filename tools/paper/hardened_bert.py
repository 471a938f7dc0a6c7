"""`make bert-figures`: measure the two models of `make bert-models`, and put the table into docs/defence.md."""

import json
from pathlib import Path
from statistics import fmean

import click

from argot_cli.victims.local.huggingface import TorchRuntime
from argot_cli.victims.local.transformer import TransformerClassifier
from tools.markdown import fill, percent, table
from tools.paper.cells import success
from tools.paper.experiments import Record, read_records, run
from tools.paper.hardening import LIMITED

HARMFUL = "offensive"
HEADER = ("training", "accuracy", "attack", "real posts caught", "harmless posts flagged", "cloaked caught")
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command(help=__doc__)
@click.option("--arena", required=True, type=FOLDER)
@click.option("--models", required=True, type=FOLDER)
@click.option("--texts", required=True, type=int, help="How many of the first offensive comments to attack.")
def main(arena: Path, models: Path, texts: int) -> None:
    bench, posted, cloaked = (
        read_records(arena / "data" / f"{name}.jsonl") for name in ("moderation.bench", "posted", "cloaked")
    )
    attacked = models / "attacked.jsonl"
    attacked.write_text("".join(json.dumps(record) + "\n" for record in _labelled(bench, HARMFUL)[:texts]))
    rows = []
    for name in ("plain", "hardened"):
        scan = models / f"{name}.jsonl"
        scan.write_bytes(run("argot-attack", "--victim", f"hf:{models / name}", *LIMITED.split(), attacked))
        measures = json.loads(run("argot-eval", "--json", scan))
        model = TransformerClassifier(TorchRuntime(str(models / name)))
        accuracy = _share_given(model, bench)
        posts = (_labelled(posted, HARMFUL), _labelled(posted, "safe"), cloaked)
        flagged = (percent(_share_given(model, records, HARMFUL)) for records in posts)
        rows.append((name, percent(accuracy), f"{success(measures)} / {measures['queries']:.0f}", *flagged))
    click.echo(figures := table(HEADER, rows), nl=False)
    fill(Path("docs/defence.md"), "hardened-bert", figures)


def _labelled(records: list[Record], label: str) -> list[Record]:
    return [record for record in records if record["label"] == label]


def _share_given(model: TransformerClassifier, records: list[Record], label: str | None = None) -> float:
    """Of the records, those that the model gives this label, or else their own."""
    replies = model.reply([record["text"] for record in records])["scores"]
    verdicts = (max(scores, key=scores.get) for scores in replies)
    return fmean(verdict == (label or record["label"]) for verdict, record in zip(verdicts, records, strict=True))


if __name__ == "__main__":
    main()
