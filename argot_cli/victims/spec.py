"""What the victim options describe, and opening it. Each transport is imported only when it is used."""

import contextlib
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.victims.answers import Victim
from argot_cli.victims.pacing import Pacer
from argot_cli.victims.resilience import ResilientVictim
from argot_cli.victims.scoring import Scoring
from argot_cli.victims.secrets import Secrets


@dataclass(repr=False)
class VictimSpec:
    address: str
    batch_size: int | None = None
    concurrency: int | None = None
    timeout: float = 60
    retries: int | None = None
    rate_limit: float | None = None
    scores: str | None = None
    labels: tuple[str, ...] = ()
    thresholds: Mapping[str | None, float] = field(default_factory=dict)
    defence: Callable[[Victim], Victim] | None = None
    """Puts the restoring filter in front."""

    def __post_init__(self) -> None:
        self._secrets = Secrets()
        self._scheme, _, self._rest = self.address.partition(":")
        self.name = self._public_name()
        """Free of secrets."""

    @property
    def restore(self) -> bool:
        return self.defence is not None

    @contextlib.contextmanager
    def open(self) -> Iterator[Victim]:
        with contextlib.closing(self._open_command() if self._scheme == "cmd" else self._open_folder()) as victim:
            yield self.defence(victim) if self.defence else victim

    def _public_name(self) -> str:
        if self._scheme == "cmd":
            return f"cmd:{self._secrets.public_command(self._command)}"
        if self.address == "demo" or (self._scheme == "onnx" and self._rest):
            return self.address
        raise UsageError("--victim takes cmd:COMMAND, an http:// or https:// URL, hf:MODEL, onnx:FOLDER or demo")

    @cached_property
    def _command(self) -> list[str]:
        try:
            words = shlex.split(self._rest)
        except ValueError as error:
            raise UsageError(f"cannot split the victim's command: {str(error).lower()}") from None
        if not words:
            raise UsageError("--victim cmd: needs a command, as in 'cmd:python serve.py'")
        if not shutil.which(words[0]):
            raise UsageError(f"cannot run the victim: {words[0].partition('=')[0]} is not an executable program")
        return words

    def _open_command(self) -> Victim:
        from argot_cli.victims.command import CommandTransport

        count = self.concurrency or 1
        scoring = Scoring(self.scores or "probabilities", self.labels, self.thresholds)
        return ResilientVictim(
            CommandTransport(self._command, count, self.timeout, scoring, self._secrets),
            Pacer(self.rate_limit),
            self._secrets,
            batch_size=self.batch_size or 64,
            concurrency=count,
            retries=3 if self.retries is None else self.retries,
        )

    def _open_folder(self) -> Victim:
        from argot_cli.victims.onnx import OnnxVictim

        return OnnxVictim(Path(self._rest).expanduser() if self._scheme == "onnx" else SHARE / "demo")
