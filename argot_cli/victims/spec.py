"""What the victim options describe, and opening it. Each transport is imported only when it is used."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from argot_cli.arguments import check_count, check_positive
from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.victims.address.identity import victim_identity
from argot_cli.victims.address.secrets import Secrets
from argot_cli.victims.answers import Victim
from argot_cli.victims.local.transport import CallableTransport, callable_address
from argot_cli.victims.process import commands
from argot_cli.victims.rate_limit import RateLimiter
from argot_cli.victims.resilience import BUSY_WAIT, ResilientVictim, Transport
from argot_cli.victims.scoring.options import ScoringOptions
from argot_cli.victims.scoring.reader import RescoredVictim, Scoring
from argot_cli.victims.scoring.scale import Scale

if TYPE_CHECKING:
    from argot_cli.victims.http.dialects import Dialect

_WHOLE_NUMBERS = {"batch_size": (1, 65536), "concurrency": (1, 256), "retries": (0, None)}
_LARGEST_NUMBER = 86400


@dataclass(repr=False)
class VictimSpec:
    """The fields are the victim options. Raises UsageError, which names the option, for a wrong value."""

    address: str | Callable[[list[str]], Any]
    """As --victim takes it, or a function from a list of texts to a list of results."""
    batch_size: int | None = None
    concurrency: int | None = None
    timeout: float = 60
    retries: int | None = None
    rate_limit: float | None = None
    dialect: str | None = None
    params: Mapping[str, str] = field(default_factory=dict)
    headers: Mapping[str, str] = field(default_factory=dict)
    scores: str = "probabilities"
    labels: tuple[str, ...] = ()
    thresholds: Mapping[str | None, float] = field(default_factory=dict)
    flag_at: str | None = None
    victim_name: str | None = None
    restore: bool = False
    """Whether whoever asks the victim is to put the restoring filter in front of it."""

    def __post_init__(self) -> None:
        self._check_values()
        self._secrets = Secrets()
        self._opened: list[ResilientVictim] = []
        self._contents: list[str] = []
        self._address = callable_address(self.address) if callable(self.address) else self.address
        self._open, public_address = self._parse_address()
        if (self.dialect or self.headers) and self._open != self._open_http:
            raise UsageError("--dialect and --header are for an HTTP victim")
        if self.params and not self.dialect:
            raise UsageError("--param needs --dialect")
        self._dialect = self._load_dialect()
        self._scoring = self._scoring_options()
        self.name = self.victim_name or " ".join([public_address, *map(self._secrets.scrub, self._qualifiers())])
        """Free of secrets."""

    def _check_values(self) -> None:
        if not (isinstance(self.address, str) or callable(self.address)):
            raise UsageError(f"--victim takes a string or a function, not {type(self.address).__name__}")
        for name, (least, most) in _WHOLE_NUMBERS.items():
            if (value := getattr(self, name)) is not None:
                check_count(f"--{name.replace('_', '-')}", value, least, most)
        check_positive("--timeout", self.timeout, _LARGEST_NUMBER)
        if self.rate_limit is not None:
            check_positive("--rate-limit", self.rate_limit, _LARGEST_NUMBER)
        if self.scores != "ignore" and not (isinstance(self.scores, str) and Scale.parse(self.scores)):
            raise UsageError(
                f"--scores takes probabilities, logits, ignore or a range such as 0..100, not {self.scores!r}"
            )
        if self.flag_at not in (None, "review", "block"):
            raise UsageError(f"--flag-at takes review or block, not {self.flag_at!r}")
        if not isinstance(self.labels, list | tuple) or not all(isinstance(each, str) and each for each in self.labels):
            raise UsageError("--labels takes a list of names")
        for option, pairs in (("--param", self.params), ("--header", self.headers)):
            if not isinstance(pairs, Mapping) or not all(isinstance(each, str) for each in (*pairs, *pairs.values())):
                raise UsageError(f"{option} takes names and values that are strings")
        if not isinstance(self.thresholds, Mapping):
            raise UsageError("--threshold takes a mapping from category to score, where None means every category")

    def _parse_address(self) -> tuple[Callable[[], Victim], str]:
        """How to open the victim, and its address without secrets."""
        address = self._address
        scheme, _, rest = address.partition(":")
        if callable(function := self.address):
            return lambda: self._open_callable(function), address
        if scheme.lower() in ("http", "https") and rest.startswith("//"):
            return self._open_http, self._secrets.public_url(address)
        if scheme == "cmd":
            command = commands.user_command(rest)
            return lambda: self._open_command(command), f"cmd:{self._secrets.public_command(command)}"
        if scheme in ("hf", "py") and rest:
            command = commands.huggingface_command(rest) if scheme == "hf" else commands.function_command(rest)
            return lambda: self._open_command(command), address
        if scheme == "keywords" and rest:
            from argot_cli.victims.local.keywords import KeywordFilter

            keywords = KeywordFilter(Path(rest).expanduser())
            self._contents.append(keywords.digest)
            return lambda: self._open_callable(keywords), address
        if address == "demo" or (scheme == "onnx" and rest):
            return lambda: self._open_folder(Path(rest).expanduser() if rest else SHARE / "demo"), address
        raise UsageError(
            "--victim takes cmd:COMMAND, py:MODULE:FUNCTION, an http:// or https:// URL, hf:MODEL, onnx:FOLDER, "
            "keywords:FILE or demo"
        )

    def _load_dialect(self) -> Dialect | None:
        if not self.dialect:
            return None
        from argot_cli.victims.http.dialects import Dialect

        return Dialect(str(self.dialect), self.params, self._secrets)

    def _scoring_options(self) -> ScoringOptions:
        """The options come before what the dialect says."""
        default = self._dialect.scoring if self._dialect else ScoringOptions()
        scale = None if self.scores == "probabilities" else Scale.parse(self.scores)
        return replace(
            default,
            scale=scale or default.scale,
            labels=tuple(self.labels) or default.labels,
            thresholds=self.thresholds or default.thresholds,
            flag_at=self.flag_at,
            ignore_scores=self.scores == "ignore",
        )

    @property
    def identity(self) -> str:
        """Changes when another model would answer, and not when a key does. It can be stored."""
        options, params, headers = [*self._qualifiers(), *self._contents], self.params, self.headers
        if dialect := self._dialect:
            # Parameters and headers may hold keys, which `victim_identity` knows how to leave out.
            params, headers = dialect.params, dialect.headers | dict(headers)
            rest = {key: part for key, part in dialect.description.items() if key not in ("params", "headers")}
            options.append(hashlib.sha256(json.dumps(rest, sort_keys=True, default=str).encode()).hexdigest())
        return victim_identity(self._address, params, headers, options)

    def _qualifiers(self) -> Iterator[str]:
        """The options that change the verdicts, and so make it another victim."""
        if self.dialect:
            yield f"--dialect {Path(self.dialect).name}"
        for name, value in self.params.items():
            if name in ("model", "output", "signature", "safe", "unsafe"):
                yield f"--param {name}={value}"
        if self.labels:
            yield f"--labels {','.join(self.labels)}"
        if self.scores != "probabilities":
            yield f"--scores {self.scores}"
        for category, threshold in self.thresholds.items():
            yield f"--threshold {category}={threshold:g}" if category else f"--threshold {threshold:g}"
        if self.flag_at == "block":
            yield "--flag-at block"

    @property
    def extra_texts(self) -> int:
        """How many texts were sent beyond the queries, because of faults."""
        return sum(victim.extra_texts for victim in self._opened)

    @contextlib.contextmanager
    def open(self) -> Iterator[Victim]:
        """A subprocess starts at once and loads in the background."""
        with contextlib.closing(self._open()) as victim:
            yield victim

    def _open_callable(self, function: Callable[[list[str]], Any]) -> Victim:
        transport = CallableTransport(function, Scoring(self._scoring))
        threads = self.concurrency if self.concurrency and self.concurrency > 1 else 0
        return self._resilient(transport, self.batch_size or 64, threads, default_retries=3)

    def _open_command(self, command: list[str]) -> Victim:
        from argot_cli.victims.process.transport import CommandTransport

        count = self.concurrency or 1
        transport = CommandTransport(command, count, self.timeout, Scoring(self._scoring), self._secrets)
        return self._resilient(transport, self.batch_size or 64, count, default_retries=3)

    def _open_http(self) -> Victim:
        from argot_cli.victims.http.transport import HttpTransport

        count, batch_size, scoring = self.concurrency or 4, self.batch_size or 32, Scoring(self._scoring)
        if dialect := self._dialect:
            batch_size = (self.batch_size or dialect.batch_size or batch_size) if dialect.takes_batches else 1
        transport = HttpTransport(self._address, self.headers, dialect, count, self.timeout, scoring, self._secrets)
        return self._resilient(transport, batch_size, count, default_retries=6)

    def _open_folder(self, folder: Path) -> Victim:
        from argot_cli.victims.local.model_folder import CARD_FILE
        from argot_cli.victims.local.onnx import OnnxVictim
        from argot_cli.victims.local.onnx_transformer import load_exported

        if not (folder / CARD_FILE).exists():
            transport = CallableTransport(load_exported(folder).reply, Scoring(self._scoring))
            return self._resilient(transport, self.batch_size or 64, self.concurrency or 1, default_retries=0)
        if self.scores not in ("probabilities", "ignore"):
            raise UsageError(f"{self._address} gives probabilities; drop --scores {self.scores}")
        victim = OnnxVictim(folder)
        victim.batch_size = self.batch_size or victim.batch_size
        victim.concurrency = self.concurrency or victim.concurrency
        return victim if self._scoring == ScoringOptions() else RescoredVictim(victim, Scoring(self._scoring))

    def _resilient(self, transport: Transport, batch_size: int, count: int, default_retries: int) -> Victim:
        victim = ResilientVictim(
            transport,
            RateLimiter(self.rate_limit),
            self._secrets,
            batch_size=batch_size,
            concurrency=count,
            retries=default_retries if self.retries is None else self.retries,
            busy_wait=BUSY_WAIT if self.retries is None else 0,
        )
        self._opened.append(victim)
        return victim
