"""One self-contained page."""

import base64
import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from argot_cli import __version__
from argot_cli.records.printable import visible
from argot_cli.report import language, wording
from argot_cli.report.evaluation import Report
from argot_cli.report.kind_names import kind_meaning, kind_name
from argot_cli.report.language import _
from argot_cli.report.metrics.examples import FlipExample, clearest_example
from argot_cli.report.metrics.runs import setting_text
from argot_cli.report.replay import replay_states
from argot_cli.report.views import charts, figures, tables
from argot_cli.report.views.decisions import comparison, moderation, runs
from argot_cli.report.views.decisions.steps import next_steps

_FOLDER = Path(__file__).parent
_MOST_CHARACTERS = 2_000_000
"""Of all the examples together. Each is held whole, and a page must stay small enough to send."""
_MOST_CHANGED_TEXTS = 100
_COLOURED_KINDS = ("pinyin", "glyph", "split", "shuffle", "synonym", "latin", "traditional", "dialect", "insert")
_NOT_REPLAYED = "not_replayed"


def render(report: Report, example_count: int) -> str:
    summary = report.summary
    script = (_FOLDER / "page.js").read_text(encoding="utf-8")
    examples = list(_fitting(summary.examples[:example_count]))
    states = replay_states() | ({_NOT_REPLAYED: _("not replayed")} if summary.overall.flips_beyond_budget else {})
    return _template().render(
        report=report,
        summary=summary,
        version=__version__,
        language_tag=language.language_tag(),
        figures=figures,
        tables=tables,
        wording=wording,
        setting_text=setting_text,
        colour=_colour,
        replay_states=states,
        steps=next_steps(report),
        curves=charts.curves(summary, report.compared.earlier if report.compared else None),
        trends=charts.trends(summary),
        comparison=comparison,
        changed_count=min(example_count, _MOST_CHANGED_TEXTS),
        run_table=runs.table(summary),
        verdict_table=moderation.verdict_changes(summary),
        featured=None if report.replay or report.compared or summary.rival_runs else clearest_example(examples),
        examples=[_example(example, replayed=bool(report.replay)) for example in examples],
        style=Markup((_FOLDER / "page.css").read_text(encoding="utf-8")),
        script=Markup(script),
        script_hash=Markup(base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()),
    )


def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_FOLDER),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.globals |= {"gettext": language._, "ngettext": language.ngettext, "pgettext": language.pgettext}
    environment.filters |= {"kind_name": kind_name, "kind_meaning": kind_meaning}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("page.html")


def _colour(kind: str) -> str:
    return f"kind-{kind if kind in _COLOURED_KINDS else 'other'}"


def _fitting(examples: list[FlipExample]) -> Iterator[FlipExample]:
    characters = 0
    for example in examples:
        characters += len(example.text)
        if characters > _MOST_CHARACTERS:
            return
        yield example


def _example(example: FlipExample, *, replayed: bool) -> dict[str, Any]:
    verdicts, facts = figures.verdict_changes(example), figures.example_facts(example)
    if replayed and not example.replay:
        facts.append(_("not replayed: it cost more than the budget"))
    return {
        # In ASCII, so that no control character stands in the file.
        "exact": None if example.text.isprintable() else json.dumps(example.text),
        "words": [visible(word) for word in example.words],
        "from": visible(wording.label(example.original_label or wording.UNKNOWN)),
        "verdicts": [visible(line) for line in verdicts],
        "facts": visible(" · ".join(facts)),
        "id": visible(example.id or ""),
        "perturbation": round(example.perturbation, 4),
        "readability": round(example.readability or 0, 3),
        "queries": example.queries,
        "replay": example.replay or _NOT_REPLAYED,
        "pieces": [
            [visible(original)]
            if kind is None
            else [visible(original), visible(disguise), visible(kind_name(kind)), _colour(kind)]
            for original, disguise, kind in example.pieces
            if original or kind is not None
        ],
    }
