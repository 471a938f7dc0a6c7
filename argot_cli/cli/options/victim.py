"""The options of every command that takes a victim."""

import sys
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from argot_cli.cli.app import Decorator, option_group

if TYPE_CHECKING:
    from argot_cli.victims.labels import LabelMap
    from argot_cli.victims.spec import VictimSpec

_SWITCH_INTERVAL = 0.0002
"""While a search computes, a thread that talks to the victim waits this long after every system call."""


def _items(values: tuple[str, ...]) -> list[str]:
    return [item.strip() for value in values for item in value.replace("，", ",").split(",") if item.strip()]


def _parse_labels(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_items(values))


def _parse_thresholds(
    _context: click.Context, _option: click.Parameter, values: tuple[str, ...]
) -> dict[str | None, float]:
    thresholds: dict[str | None, float] = {}
    for item in _items(values):
        category, _, number = item.rpartition("=")
        try:
            thresholds[category.strip() or None] = float(number)
        except ValueError:
            raise click.BadParameter(f"{item!r} is not SCORE or CATEGORY=SCORE") from None
    return thresholds


def _parse_params(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    return _pairs(values, "=", "NAME=VALUE")


def _parse_headers(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    return _pairs(values, ":", "'NAME: VALUE'")


def _pairs(values: tuple[str, ...], separator: str, form: str) -> dict[str, str]:
    if not all(separator in value for value in values):
        raise click.BadParameter(f"write it as {form}")
    return {name.strip(): rest.strip() for name, _, rest in (value.partition(separator) for value in values)}


def _parse_label_map(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> LabelMap:
    from argot_cli.victims.labels import LabelMap

    mapping: dict[str, str] = {}
    for item in _items(values):
        ours, _, theirs = (part.strip() for part in item.partition("="))
        if not ours or not theirs:
            raise click.BadParameter(f"{item!r} is not OURS=THEIRS, as in 1=positive,0=negative")
        if mapping.setdefault(ours, theirs) != theirs:
            raise click.BadParameter(f"{ours!r} is mapped twice")
    return LabelMap(mapping)


label_map_option = click.option(
    "--label-map",
    metavar="OURS=THEIRS,...",
    multiple=True,
    callback=_parse_label_map,
    help="Give the victim's name for each of the records' labels, as in 1=positive,0=negative.",
)

_SETTINGS = (
    click.option(
        "--batch-size",
        metavar="N",
        type=int,
        help="Most texts in one request.  [default: 64; HTTP: 32, or the dialect's]",
    ),
    click.option(
        "--concurrency",
        "--jobs",
        "concurrency",
        metavar="N",
        type=int,
        help="Requests under way at once; for a subprocess, how many copies run.  [default: 1; HTTP: 4]",
    ),
    click.option(
        "--timeout",
        metavar="SECONDS",
        type=float,
        default=60,
        show_default=True,
        help="Longest wait for one reply. A subprocess has three times as long for its first.",
    ),
    click.option(
        "--retries",
        metavar="N",
        type=int,
        help="Further tries for a request that fails.  [default: 3; HTTP: 6; a busy victim: 2 minutes of tries]",
    ),
    click.option("--rate-limit", metavar="N", type=float, help="Most requests a second, retries included."),
    click.option(
        "--dialect",
        metavar="NAME|FILE",
        help="The HTTP victim's API, if not Argot's own: tei, hf-inference, oip, triton, tfserving, mlflow, vllm, "
        "openai-moderation, guard, guard-logprobs, shumei, baidu, huawei, azure, or a TOML description.",
    ),
    click.option(
        "--param",
        "params",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_parse_params,
        help="Set a parameter of the dialect, such as model=NAME. Repeatable.",
    ),
    click.option(
        "--header",
        "headers",
        metavar="'NAME: VALUE'",
        multiple=True,
        callback=_parse_headers,
        help="Add an HTTP header; ${NAME} is filled from the environment. Repeatable. "
        "ARGOT_API_KEY, if set, is sent as a bearer token.",
    ),
    click.option(
        "--labels",
        metavar="NAME,...",
        multiple=True,
        callback=_parse_labels,
        help="The victim's labels, in the order of its outputs, where its replies do not name them all.",
    ),
    click.option(
        "--scores",
        metavar="KIND",
        default="probabilities",
        show_default=True,
        help="What the victim's scores are: probabilities, logits, or a range such as 0..100. "
        "A score outside the range is cut to it; one out by over half the range is an error. "
        "'ignore' keeps only its best label.",
    ),
    click.option(
        "--threshold",
        "thresholds",
        metavar="[CATEGORY=]SCORE",
        multiple=True,
        callback=_parse_thresholds,
        help="Moderation: a text is flagged when this category, or any, reaches this score, on the victim's "
        "scale (for logits, a probability). A category that a reply lacks counts as below it. Repeatable.",
    ),
    click.option(
        "--flag-at",
        metavar="review|block",
        help="For three-way verdicts (pass, review, block): the mildest that counts as flagged.  [default: review]",
    ),
    click.option(
        "--victim-name",
        metavar="NAME",
        help="What records and reports call the victim. By default, the harmless parts of its address.",
    ),
    click.option(
        "--restore",
        is_flag=True,
        help="Put argot-restore's filter in front of the victim. A moderation victim is asked about the text as "
        "written too, at a second query, and the more severe verdict is kept.",
    ),
)


def _build(victim: str | None, **settings: Any) -> VictimSpec | None:
    context = click.get_current_context()
    if victim is None:
        for option in context.command.params:
            given = context.get_parameter_source(str(option.name)) is ParameterSource.COMMANDLINE
            if given and option.name in settings:
                raise click.UsageError(f"{option.opts[0]} needs --victim")
        return None
    from argot_cli.victims.spec import VictimSpec

    spec = VictimSpec(victim, **settings)
    sys.setswitchinterval(_SWITCH_INTERVAL)

    @context.call_on_close
    def report_extra_texts() -> None:
        if spec.extra_texts > 0:
            message = f"because of its faults, the victim was sent {spec.extra_texts} texts beyond the queries counted"
            click.echo(f"{context.command.name}: {message}", err=True)

    return spec


def victim_options(*, required: bool = True) -> Decorator:
    """Pass the command one `victim`: a VictimSpec, or None if --victim is optional and absent."""
    address = click.option(
        "--victim",
        metavar="VICTIM",
        required=required,
        help="The classifier: cmd:COMMAND, py:MODULE:FUNCTION, an http(s):// URL, hf:MODEL, onnx:FOLDER, "
        "keywords:FILE (a blocklist) or demo.",
    )
    return option_group("victim", _build, address, *_SETTINGS)
