"""Checking the values that a Python caller gives, and making errors name arguments in place of flags."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Real
from pathlib import Path
from typing import Any, TypeGuard

from argot_cli.errors import ArgotError, UsageError

StringOrPath = str | os.PathLike[str]

_FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)(?![\w=-])")


def argument_names(message: str, arguments: Collection[str]) -> str:
    """The message with `max_queries` in place of `--max-queries`. Other flags, such as a victim's own, stay."""
    return _FLAG.sub(lambda flag: name if (name := flag[1].replace("-", "_")) in arguments else flag[0], message)


@contextmanager
def naming_arguments(arguments: Collection[str]) -> Iterator[None]:
    """Messages are written once, with flags. An error that leaves this block names these arguments instead."""
    try:
        yield
    except ArgotError as error:
        error.python_message = argument_names(error.command_message, arguments)
        raise


def is_real(value: object) -> TypeGuard[float]:
    """NumPy's numbers too, but not True or False."""
    return isinstance(value, Real) and not isinstance(value, bool)


def check_share(name: str, value: object) -> None:
    if not (is_real(value) and 0 <= value <= 1):
        raise UsageError(f"{name} must be a number from 0 to 1, not {value!r}")


def check_positive(name: str, value: object, most: float) -> None:
    if not (is_real(value) and 0 < value <= most):
        raise UsageError(f"{name} must be a number above 0 and at most {most}, not {value!r}")


def check_count(name: str, value: object, least: int, most: int | None = None) -> None:
    if type(value) is not int or value < least or (most is not None and value > most):
        bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
        raise UsageError(f"{name} must be a whole number {bounds}, not {value!r}")


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def listed(values: Any) -> list[Any]:
    """An option that can be repeated takes one value, or several."""
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str | bytes) else [values]


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise UsageError(f"{name}: it takes a string or a path, not {type(value).__name__}")
    return Path(value)


def readable_file(name: str, value: object) -> Path:
    path = as_path(name, value)
    if not path.exists() or path.is_dir():
        raise UsageError(f"{name}: there is no file {path}")
    if not os.access(path, os.R_OK):
        raise UsageError(f"{name}: no permission to read {path}")
    return path


def protected_values(values: object) -> tuple[str, ...]:
    """As --protect takes them. A path object is always a file, and never a term or a pattern."""
    return tuple(
        value if isinstance(value, str) else str(readable_file("protect", value).absolute()) for value in listed(values)
    )
