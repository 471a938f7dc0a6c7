"""What every command shares: its help, its version, its completion and how it ends."""

import atexit
import functools
import gc
import math
import signal
from collections.abc import Callable
from typing import Any

import click

from argot_cli import __version__
from argot_cli.cli.endings import Stopped, orderly_ending
from argot_cli.errors import ArgotError, GateError, UsageError

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

COMMANDS = {
    "argot-segment": "segment",
    "argot-rank": "rank",
    "argot-perturb": "perturb",
    "argot-attack": "attack",
    "argot-eval": "evaluate",
    "argot-restore": "restore",
    "argot-learn": "learn",
    "argot-train": "train",
}
"""Each command's module in this package."""

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Command(click.Command):
    examples: tuple[tuple[str, str], ...] = ()
    """(what it does, command line) pairs, shown in --help and the man page."""
    gates = False

    @property
    def exit_statuses(self) -> list[tuple[str, str]]:
        gate = (str(GateError.exit_status), "A robustness gate failed. 1 wins over 3: that result cannot be trusted.")
        return [
            ("0", "Done."),
            (str(ArgotError.exit_status), "A record, a file or the victim failed."),
            (str(UsageError.exit_status), "Wrong usage."),
            *[gate] * self.gates,
        ]

    def main(self, *args: Any, **kwargs: Any) -> Any:
        kwargs.setdefault("prog_name", self.name)
        # A command keeps many small objects and makes few cycles. Searching them at Python's usual rate, and once more
        # at exit, takes a seventh of its time.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        with orderly_ending(str(self.name)):
            return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # click would turn this into exit status 1.
            raise Stopped(signal.SIGPIPE) from None

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_epilog(ctx, formatter)
        with formatter.section("Examples"):
            for purpose, line in self.examples:
                formatter.write_text(f"{purpose.rstrip('.:')}:")
                formatter.write("".join(f"    {part}\n" for part in line.splitlines()))
        with formatter.section("Exit status"):
            formatter.write_dl(self.exit_statuses)


class NumberRange(click.FloatRange):
    """Unlike its parent, refuses nan."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if math.isnan(number := super().convert(value, param, ctx)):
            self.fail("nan is not a number.", param, ctx)
        return number


class Share(NumberRange):
    """A number from 0 to 1, which may be written as a percentage."""

    name = "share"

    def __init__(self) -> None:
        super().__init__(0, 1)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        # An exponent keeps 7% equal to 0.07, which a division would not.
        number = f"{value[:-1]}e-2" if isinstance(value, str) and value.endswith("%") else value
        try:
            return super().convert(number, param, ctx)
        except click.BadParameter:
            self.fail(f"{value!r} is not a share from 0 to 1: write a fifth as 0.2 or 20%.", param, ctx)


def command(name: str, *examples: tuple[str, str], gates: bool = False) -> Callable[[Callable[..., None]], Command]:
    """Make a function a command. `gates` says that it can exit with status 3."""

    def build(function: Callable[..., None]) -> Command:
        settings = {"help_option_names": ["-h", "--help"], "max_content_width": 120}
        made = click.command(name, cls=Command, context_settings=settings)(function)
        made.examples = examples
        made.gates = gates
        click.option(
            "--completion",
            type=click.Choice(("bash", "zsh", "fish")),
            is_eager=True,
            expose_value=False,
            callback=_print_completion,
            help="Print the shell code that completes every Argot command, and exit.",
        )(made)
        return click.version_option(__version__, prog_name=name)(made)

    return build


def option_group(name: str, build: Callable[..., object], *options: Decorator) -> Decorator:
    """A decorator that adds options to a command, and passes it `build(**their values)` as the one argument `name`."""

    def decorate(function: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(function)
        def gather(**values: Any) -> None:
            built = build(**{member: values.pop(member) for member in members})
            function(**values, **{name: built})

        parameters = vars(gather).setdefault("__click_params__", [])
        others = len(parameters)
        for option in reversed(options):
            option(gather)
        members = [parameter.name for parameter in parameters[others:]]
        return gather

    return decorate


def _print_completion(ctx: click.Context, parameter: click.Parameter, shell: str | None) -> None:
    if shell is None or ctx.resilient_parsing:
        return
    from click.shell_completion import BashComplete, FishComplete, ZshComplete

    completer = {"bash": BashComplete, "zsh": ZshComplete, "fish": FishComplete}[shell]
    for name in COMMANDS:
        click.echo(completer(ctx.command, {}, name, f"_{name}_COMPLETE".replace("-", "_").upper()).source())
    ctx.exit()
