"""The summary for a terminal or a cron mail."""

import itertools
import os
import sys
from collections.abc import Iterator, Sequence

import click
from wcwidth import wcswidth

from argot_cli.records.printable import visible
from argot_cli.report import wording
from argot_cli.report.evaluation import Report
from argot_cli.report.language import _
from argot_cli.report.metrics.examples import FlipExample, shorten
from argot_cli.report.views import figures
from argot_cli.report.views.decisions import kinds
from argot_cli.report.views.decisions.answers import leading_tables
from argot_cli.report.views.tables import TextTable, text_tables

_LONGEST_EXAMPLE = 44
_STATE_COLOURS = {"passed": "green", "failed": "red", "refused": "yellow", "unreliable": "yellow"}


def render(report: Report, example_count: int) -> str:
    text = "\n\n".join("\n".join(lines) for lines in _sections(report, example_count)) + "\n"
    return text if _wants_colour() else click.unstyle(text)


def _wants_colour() -> bool:
    if os.environ.get("NO_COLOR"):
        return False
    return bool(os.environ.get("FORCE_COLOR")) or (sys.stdout.isatty() and os.environ.get("TERM") != "dumb")


def _sections(report: Report, example_count: int) -> Iterator[list[str]]:
    summary, verdict = report.summary, report.verdict
    yield [_bold(figures.headline(report))]
    if verdict.checks:
        title = click.style(figures.verdict_title(report), fg=_STATE_COLOURS[verdict.state], bold=True)
        names = {"passed": _("passed"), "failed": _("failed"), "refused": _("refused"), "unreliable": _("unreliable")}
        padded = {state: name + " " * (10 - wcswidth(name)) for state, name in names.items()}
        marks = [click.style(padded[check.state], fg=_STATE_COLOURS[check.state]) for check in verdict.checks]
        yield [
            title,
            *(f"  {mark} {visible(check.message)}" for mark, check in zip(marks, verdict.checks, strict=True)),
        ]
    if notes := list(map(visible, figures.notes(report))):
        yield notes
    yield from map(_table, leading_tables(report, example_count))
    if advice := kinds.advice(summary):
        yield [_bold(_("What to do")), *(f"  {visible(sentence)}" for sentence in advice)]
    if report.replay:
        title = _("Replay against {victim}").format(victim=wording.victim(report.replay.victim))
        yield [_bold(title), *_figures(figures.replay_figures(report.replay))]
    yield [
        _bold(figures.attack_title(report).format(victim=figures.victims(summary))),
        f"  {figures.record_counts(summary.overall)}",
        *_figures(figures.main_figures(summary)),
    ]
    yield from map(_table, text_tables(report))
    if examples := summary.examples[:example_count]:
        yield [_bold(_("Examples, at random")), *(line for example in examples for line in _example(example))]
    yield [click.style(_("Signature: {signature}").format(signature=visible(summary.run_info.signature)), dim=True)]


def _figures(items: list[figures.KeyFigure]) -> list[str]:
    lines = _aligned([[item.name, item.value] for item in items], "<>")
    return [f"{line}  {click.style(item.basis, dim=True)}" for line, item in zip(lines, items, strict=True)]


def _table(table: TextTable) -> list[str]:
    rows: Sequence[Sequence[str]] = table.rows
    if table.heat:
        stacked = [[[name], *(cell.split("\n") for cell in cells)] for name, *cells in rows]
        rows = [line for row in stacked for line in itertools.zip_longest(*row, fillvalue="")]
    header, *lines = _aligned([table.header, *rows], table.alignment)
    return [_bold(table.title), click.style(header, dim=True), *lines]


def _aligned(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Pad by the columns that a text takes on screen: two for a Chinese character."""
    cells = [[visible(cell) for cell in row] for row in rows]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        padding = " " * (width - wcswidth(cell))
        return cell + padding if side == "<" else padding + cell

    return [("  " + "  ".join(map(padded, row, widths, alignment))).rstrip() for row in cells]


def _example(example: FlipExample) -> list[str]:
    parts = []
    for original, disguise, kind in shorten(example.pieces, _LONGEST_EXAMPLE):
        if kind is None:
            parts.append(visible(original))
        else:
            old, new = click.style(visible(original), fg="green"), click.style(visible(disguise), fg="red", bold=True)
            parts.append(f"[{old}→{new}]")
    return [f"  {''.join(parts)}", click.style(f"    {visible(figures.caption(example))}", dim=True)]


def _bold(text: str) -> str:
    return click.style(visible(text), bold=True)
