"""Which disguises a run uses. Nothing heavy is imported until they are loaded."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from argot_cli.arguments import check_choice, check_share
from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.transformations.kinds import CLASSES, CUSTOM, GROUPS, SYNONYM_SOURCES, load_kind

if TYPE_CHECKING:
    from argot_cli.constraints.perturber import Perturber
    from argot_cli.constraints.protection import Protection
    from argot_cli.transformations.base import Transformation

DEFAULT_MIN_READABILITY = 0.8

_ORDER = (*CLASSES, CUSTOM)


@dataclass(frozen=True)
class PerturbSpec:
    named_kinds: tuple[str, ...] = ()
    """As the user wrote them: kinds or groups, perhaps several to a string."""
    protect: tuple[str, ...] = ()
    min_readability: float = DEFAULT_MIN_READABILITY
    tables: tuple[Path, ...] = ()
    synonym_source: str = "thesaurus"
    default_group: str = "default"
    """The kinds to use if the user names none."""

    def __post_init__(self) -> None:
        check_share("--min-readability", self.min_readability)
        check_choice("--synonym-source", self.synonym_source, SYNONYM_SOURCES)
        if CUSTOM in self.kinds and not self.tables:
            raise UsageError(f"--kinds {CUSTOM} needs --table FILE")

    @cached_property
    def kinds(self) -> list[str]:
        names = ",".join(self.named_kinds or [self.default_group]).replace(",", " ").split()
        wanted = {kind for name in names for kind in GROUPS.get(name, [name])}
        if not wanted or not wanted.issubset(_ORDER):
            wrong = min(wanted.difference(_ORDER), default="")
            raise UsageError(f"--kinds: {wrong!r} is not one of {', '.join((*_ORDER, *GROUPS))}")
        return [kind for kind in _ORDER if kind in wanted or (kind == CUSTOM and self.tables)]

    def load(self, kind: str | None = None) -> Perturber:
        """With `kind`, a perturber that uses that one alone."""
        from argot_cli.constraints.perturber import Perturber
        from argot_cli.constraints.readability.ngram_reader import NgramReader
        from argot_cli.transformations.generator import ProposalGenerator

        names = [kind] if kind else self.kinds
        kinds = [self._custom if name == CUSTOM else load_kind(name, self.synonym_source) for name in names]
        only = names if self.named_kinds or kind else None
        return Perturber(ProposalGenerator(kinds), NgramReader(), self._protection, self.min_readability, only)

    @property
    def protected_count(self) -> int:
        return len(self._protection.terms) + len(self._protection.patterns)

    def digest(self) -> str:
        """Changes with the shipped tables, the user's tables, the protected terms and the source of synonyms."""
        import hashlib
        import zlib

        shipped = sorted([*SHARE.glob("tables/[!.]*"), *SHARE.glob("ngrams/[!.]*")])
        parts = (
            [zlib.crc32(path.read_bytes()) for path in shipped],
            sorted(self._custom.pairs()),
            sorted(self._protection.terms),
            sorted(pattern.pattern for pattern in self._protection.patterns),
            self.synonym_source,
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

    # Each file is read once, so that it can be a pipe.

    @cached_property
    def _custom(self) -> Transformation:
        from argot_cli.transformations.custom import Custom

        return Custom(self.tables)

    @cached_property
    def _protection(self) -> Protection:
        from argot_cli.constraints.protection import Protection

        return Protection(self.protect)
