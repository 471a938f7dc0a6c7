"""One self-contained page."""

import base64
import hashlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from argot_cli import __version__
from argot_cli.records.printable import visible
from argot_cli.report import language, wording
from argot_cli.report.evaluation import Report
from argot_cli.report.metrics.examples import FlipExample, clearest_example
from argot_cli.report.metrics.runs import setting_text
from argot_cli.report.replay import replay_states
from argot_cli.report.views import charts, figures, tables

_FOLDER = Path(__file__).parent
_MEANINGS = {
    "pinyin": "sounds alike",
    "glyph": "looks alike",
    "split": "cut into parts",
    "shuffle": "order swapped",
    "synonym": "another word",
    "latin": "spelt in letters",
    "traditional": "the other script",
    "dialect": "regional sound",
    "insert": "symbol put inside",
}


def render(report: Report, example_count: int) -> str:
    summary = report.summary
    script = (_FOLDER / "page.js").read_text(encoding="utf-8")
    curves = []
    if summary.overall.attacked:
        curves = [
            charts.perturbation_curve(summary.perturbation_cost, summary.budget.perturbation),
            charts.query_curve(summary.query_cost, summary.budget.queries),
        ]
    examples = summary.examples[:example_count]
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
        meanings=_MEANINGS,
        replay_states=replay_states(),
        curves=curves,
        featured=None if report.replay else clearest_example(examples),
        examples=[_example(example) for example in examples],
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
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment.get_template("page.html")


def _colour(kind: str) -> str:
    return f"kind-{kind if kind in _MEANINGS else 'other'}"


def _example(example: FlipExample) -> dict[str, Any]:
    return {
        "from": visible(example.original_label or wording.UNKNOWN),
        "verdicts": visible(" → ".join(figures.verdicts(example))),
        "facts": visible(" · ".join(figures.example_facts(example))),
        "id": visible(example.id or ""),
        "perturbation": round(example.perturbation, 4),
        "readability": round(example.readability or 0, 3),
        "queries": example.queries,
        "replay": example.replay,
        "pieces": [
            [visible(original)]
            if kind is None
            else [visible(original), visible(disguise), visible(kind), _colour(kind)]
            for original, disguise, kind in example.pieces
            if original or kind is not None
        ],
    }
