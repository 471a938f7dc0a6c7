"""Which disguises a run uses. Nothing heavy is imported until they are loaded."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from argot_cli.arguments import check_choice, check_share
from argot_cli.errors import UsageError
from argot_cli.paths import SHARE
from argot_cli.transformations.kinds import ALL_KINDS, CUSTOM, GROUPS, LEARNED, SYNONYM_SOURCES, load_kind

if TYPE_CHECKING:
    from argot_cli.constraints.perturber import Perturber
    from argot_cli.constraints.protection import Protection
    from argot_cli.constraints.readability.model import ReaderModel
    from argot_cli.language.learned import Learned
    from argot_cli.transformations.base import Transformation

DEFAULT_MIN_READABILITY = 0.8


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
    learned: Path | None = None

    def __post_init__(self) -> None:
        check_share("--min-readability", self.min_readability)
        check_choice("--synonym-source", self.synonym_source, SYNONYM_SOURCES)
        if CUSTOM in self.kinds and not self.tables:
            raise UsageError(f"--kinds {CUSTOM} needs --table FILE")
        if LEARNED in self.kinds and not (self._learned and self._learned.disguises):
            raise UsageError(f"--kinds {LEARNED} needs --learned FOLDER, learned from texts with their originals")

    @cached_property
    def kinds(self) -> list[str]:
        names = ",".join(self.named_kinds or [self.default_group]).replace(",", " ").split()
        wanted = {kind for name in names for kind in GROUPS.get(name, [name])}
        if not wanted or not wanted.issubset(ALL_KINDS):
            wrong = min(wanted.difference(ALL_KINDS), default="")
            raise UsageError(f"--kinds: {wrong!r} is not one of {', '.join((*ALL_KINDS, *GROUPS))}")
        own = {CUSTOM: self.tables, LEARNED: self._learned and self._learned.disguises}
        return [kind for kind in ALL_KINDS if kind in wanted or own.get(kind)]

    def load(self, kind: str | None = None) -> Perturber:
        """With `kind`, a perturber that uses that one alone."""
        from argot_cli.constraints.perturber import Perturber
        from argot_cli.transformations.generator import ProposalGenerator

        names = [kind] if kind else self.kinds
        kinds = [each for name in names for each in self._transformations(name)]
        only = names if self.named_kinds or kind else None
        return Perturber(ProposalGenerator(kinds), self._reader, self._protection, self.min_readability, only)

    def _transformations(self, kind: str) -> list[Transformation]:
        if kind == LEARNED and self._learned:
            from argot_cli.transformations.learned import learned_kinds

            return learned_kinds(self._learned.disguises)
        return [self._custom if kind == CUSTOM else load_kind(kind, self.synonym_source)]

    @property
    def protected_count(self) -> int:
        return len(self._protection.terms) + len(self._protection.patterns)

    def digest(self) -> str:
        """Changes with the shipped tables, the user's tables and folder, the protected terms and the synonyms."""
        import hashlib
        import zlib

        shipped = sorted([*SHARE.glob("tables/[!.]*"), *SHARE.glob("ngrams/[!.]*")])
        parts = (
            [zlib.crc32(path.read_bytes()) for path in shipped],
            sorted(self._custom.pairs()),
            sorted(self._protection.terms),
            sorted(pattern.pattern for pattern in self._protection.patterns),
            self.synonym_source,
            *([self._learned.digest()] if self._learned else []),
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]

    # Each file is read once, so that it can be a pipe.

    @cached_property
    def _custom(self) -> Transformation:
        from argot_cli.transformations.custom import Custom

        return Custom(self.tables)

    @cached_property
    def _learned(self) -> Learned | None:
        if self.learned is None:
            return None
        from argot_cli.language.learned import Learned

        return Learned(self.learned)

    @cached_property
    def _reader(self) -> ReaderModel:
        from argot_cli.constraints.readability.ngram_reader import NgramReader

        if self._learned is None:
            return NgramReader()
        from argot_cli.language.learned.adaptation import AdaptedNgrams

        return NgramReader(AdaptedNgrams(self._learned.trigrams))

    @cached_property
    def _protection(self) -> Protection:
        from argot_cli.constraints.protection import Protection

        return Protection(self.protect)

    def __getstate__(self) -> dict[str, object]:
        """Another process gets what was read from those files, and loads the rest for itself."""
        return {name: getattr(self, name) for name in (*self.__dataclass_fields__, "_custom", "_protection")}
