"""What every command shares: its help, its version and how it ends."""

import functools
from collections.abc import Callable
from typing import Any

import click

from argot_cli import __version__
from argot_cli.errors import ArgotError


class Command(click.Command):
    examples: tuple[tuple[str, str], ...] = ()
    """(what it does, command line) pairs, shown in --help and the man page."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ArgotError as error:
            click.echo(f"{self.name}: {error}", err=True)
            ctx.exit(error.exit_status)


def command(name: str, *examples: tuple[str, str]) -> Callable[[Callable[..., None]], Command]:
    def build(function: Callable[..., None]) -> Command:
        made = click.command(name, cls=Command)(click.version_option(__version__, prog_name=name)(function))
        made.examples = examples
        return made

    return build


Decorator = Callable[[Callable[..., None]], Callable[..., None]]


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
