"""The summary for a pull request."""

import re
from collections.abc import Iterator

from argot_cli.records.printable import visible
from argot_cli.report import wording
from argot_cli.report.evaluation import Report
from argot_cli.report.language import _
from argot_cli.report.metrics.examples import FlipExample, shorten
from argot_cli.report.views import figures
from argot_cli.report.views.decisions import kinds
from argot_cli.report.views.decisions.answers import leading_tables
from argot_cli.report.views.tables import TextTable, marked, text_tables

_LONGEST_EXAMPLE = 60
_MOST_ROWS = 40
_MARKS = {"passed": "✅", "failed": "❌", "refused": "⚠️", "unreliable": "⚠️"}
# Forges find mentions, links and emoji even in escaped text. Only a code span stops them.
_ACTIVE = re.compile(r"[\\`*_\[\]<>&#@~$!{}]|://|www\.|:\w+:|GH-\d|%\d", re.IGNORECASE)
_WORD = re.compile("[^ ，。、；：（）]+")


def render(report: Report, example_count: int) -> str:
    return "\n\n".join(_blocks(report, example_count)) + "\n"


def _blocks(report: Report, example_count: int) -> Iterator[str]:
    summary, verdict = report.summary, report.verdict
    yield f"## Argot: {figures.verdict_title(report).lower()}"
    yield f"**{figures.headline(report)}**"
    notes = [f"- {_MARKS[check.state]} {_text(check.message)}" for check in verdict.checks]
    notes += [f"- ⚠️ {_text(warning)}" for warning in verdict.warnings]
    if notes:
        yield "\n".join(notes)
    yield from map(_text, figures.notes(report))
    for table in leading_tables(report, example_count):
        yield from _titled(table)
    if advice := kinds.advice(summary):
        yield "#### " + _("What to do")
        yield "\n".join(f"- {_text(sentence)}" for sentence in advice)
    if report.replay:
        yield _("Replay against {victim}:").format(victim=_code(wording.victim(report.replay.victim)))
        yield _figures(figures.replay_figures(report.replay))
    title = figures.attack_title(report).format(victim=_code(figures.victims(summary)))
    yield _("{title}, {counts}.").format(title=title, counts=figures.record_counts(summary.overall))
    yield _figures(figures.main_figures(summary))
    yield "<details>\n<summary>" + _("Breakdown, weak spots and examples") + "</summary>"
    for table in text_tables(report):
        yield from _titled(table)
    if examples := summary.examples[:example_count]:
        yield "#### " + _("Examples, at random")
        yield "\n".join(map(_example, examples))
    yield _("Signature: {signature}").format(signature=_code(summary.run_info.signature))
    yield "</details>"


def _figures(items: list[figures.KeyFigure]) -> str:
    return _table(TextTable("", [_("measure"), _("value"), _("over")], [list(item) for item in items], "<><"))


def _titled(table: TextTable) -> Iterator[str]:
    yield f"#### {_text(table.title)}"
    yield _table(table)
    if len(table.rows) > _MOST_ROWS:
        yield _("The first {shown} of {count:,} rows.").format(shown=_MOST_ROWS, count=len(table.rows))


def _table(table: TextTable) -> str:
    def line(cells: list[str]) -> str:
        # Renderers disagree on an escaped bar inside a code span.
        return "| " + " | ".join(_text(cell.replace("\n", ", ").replace("|", "｜")) for cell in cells) + " |"

    rule = "|" + "|".join(":--" if side == "<" else "--:" for side in table.alignment) + "|"
    return "\n".join([line(table.header), rule, *map(line, table.rows[:_MOST_ROWS])])


def _example(example: FlipExample) -> str:
    text = marked(shorten(example.pieces, _LONGEST_EXAMPLE))
    return f"- {_code(text)} ({_text(figures.caption(example))})"


def _text(text: str) -> str:
    return _WORD.sub(lambda word: _code(word[0]) if _ACTIVE.search(word[0]) else word[0], visible(text))


def _code(text: str) -> str:
    shown = visible(text)
    longest = max(map(len, re.findall("`+", shown)), default=0)
    fence, margin = "`" * (longest + 1), " " * bool(longest)
    return f"{fence}{margin}{shown}{margin}{fence}"
