"""One attack run, from its settings to its records. `attack` and argot-attack both call it."""

import math
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from argot_cli import __version__
from argot_cli.arguments import check_count
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import RecordError, UsageError
from argot_cli.language.segmentation import SegmenterSpec, words_of
from argot_cli.records.attack import FORMAT, RunSettings, run_date
from argot_cli.records.entry import Entry
from argot_cli.records.files import is_stream
from argot_cli.records.output.faults import Faults
from argot_cli.restore.victim import FilterSpec
from argot_cli.runner.checks.budget import most_queries
from argot_cli.runner.jobs import Defence
from argot_cli.runner.likely_cost import Conditions, CostRule
from argot_cli.search.settings import SearchSettings
from argot_cli.victims.answers import Prediction, Refusal
from argot_cli.victims.labels import LabelMap
from argot_cli.victims.spec import VictimSpec


@dataclass(slots=True)
class Scan:
    """All the options of argot-attack but its input and output."""

    victim: VictimSpec
    perturbing: PerturbSpec
    segmenting: SegmenterSpec
    settings: SearchSettings
    labels: LabelMap
    max_total_queries: int | None
    profile: Path | None
    merge_profiles: tuple[Path, ...]
    freeze_profile: bool
    controls: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    per_kind: bool = False
    run_name: str | None = None
    date: str = field(default_factory=run_date)

    def __post_init__(self) -> None:
        if self.max_total_queries is not None:
            check_count("max_total_queries", self.max_total_queries, 1)
        if not self.victim.restore:
            FilterSpec(self.terms).check_unused()
        elif pipe := next(filter(is_stream, self.perturbing.tables), None):
            raise UsageError(f"--table: {pipe} is read for the attack and again for --restore, so it cannot be a pipe")
        if self.freeze_profile and self.profile is None:
            raise UsageError("--freeze-profile needs --profile")
        if self.settings.search == "paper":
            if self.profile or self.merge_profiles:
                raise UsageError("--search paper learns nothing, so it takes no profile")
            self.perturbing = replace(self.perturbing, default_group="paper")

    def run_settings(self) -> RunSettings:
        settings = self.settings
        known = self.perturbing.digest() + self.segmenting.digest() + "\n".join(sorted(self.terms))
        return {
            "format": FORMAT,
            "version": __version__,
            "tables": sha256(known.encode(errors="surrogatepass")).hexdigest()[:16],
            "search": settings.search,
            "effort": settings.effort,
            "kinds": list(self.perturbing.kinds),
            "per_kind": self.per_kind,
            "max_perturbation": settings.max_perturbation,
            "max_queries": settings.max_queries,
            "min_readability": self.perturbing.min_readability,
            "min_confidence": settings.min_confidence,
            "protected": self.perturbing.protected_count,
            "seed": settings.seed,
            "window": settings.window,
            "target": settings.target,
            "only_label": sorted(settings.only_label),
            "harmless_label": sorted(map(self.labels.translate, settings.harmless_label)),
            "profile": None,
            "scores": None,
        }

    def victim_fields(self) -> dict[str, Any]:
        return {"victim": self.victim.name, "victim_identity": self.victim.identity, "restore": self.victim.restore}

    def fixed_settings(self) -> dict[str, Any]:
        """What must not change when the run is resumed. The profile may: it learns as the run goes."""
        fixed = {name: value for name, value in self.run_settings().items() if name not in ("profile", "scores")}
        return fixed | self.victim_fields() | {"label_map": self.labels.mapping, "run_name": self.run_name}

    def attack(self, entries: Iterable[Entry]) -> Generator[Entry]:
        # The victim starts first, so that it loads while NumPy and the tables do.
        with self.victim.open() as victim:
            from argot_cli.runner.candidate_worker import candidate_worker
            from argot_cli.search.attack import Attacker
            from argot_cli.search.profile.file import kept_profile

            with (
                kept_profile(self.profile, self.merge_profiles, self.freeze_profile) as start,
                candidate_worker(self.perturbing, self.per_kind) as worker,
            ):
                run = self.run_settings()
                run["profile"] = start.digest
                attacker = Attacker(
                    victim,
                    self.perturbing.load(),
                    self.segmenting.load(),
                    self.settings,
                    profile=start.profile,
                    label_map=self.labels,
                    max_total_queries=self.max_total_queries,
                    controls=self.controls,
                    victim_fields=self.victim_fields() | {"date": self.date, "run_name": self.run_name},
                    run=run,
                    defence=self._defence(),
                    per_kind={kind: self.perturbing.load(kind) for kind in self.perturbing.kinds if self.per_kind},
                    worker=worker,
                )
                try:
                    yield from attacker.attack(entries)
                finally:
                    start.save = attacker.monitor.trusted

    def _defence(self) -> Defence | None:
        spec = FilterSpec(self.terms, self.perturbing.tables, self.perturbing.learned, self.settings.harmless_label)
        return spec.load(True, self.labels) if self.victim.restore else None

    def dry_run(self, entries: Iterable[Entry], faults: Faults) -> dict[str, Any]:
        """Check the files, every record and the victim, at one query, and state what the run may cost."""
        from argot_cli.search.profile.file import starting_profile
        from argot_cli.search.ranking import checked_importance

        start = starting_profile(self.profile, self.merge_profiles, self.freeze_profile)
        rule, likely, experience = CostRule.load(), 0.0, math.inf if start.digest else 0
        perturber, segmenter = self.perturbing.load(), self.segmenting.load()
        self._defence()
        sample: Prediction | None = None
        records = attackable = spent = 0
        with self.victim.open() as victim:
            for entry in entries:
                records += 1
                try:
                    if entry.error is not None:
                        raise RecordError(entry.error)
                    if entry.fields.keys() & {"words", "candidates"}:
                        words = checked_importance(words_of(entry.fields, entry.text, segmenter))
                        perturber.prepare(entry.text, words, entry.fields.get("candidates"))
                    if not entry.text.strip():
                        continue
                    if sample is None:
                        spent += 1
                        (answer,) = victim.predict([entry.text])
                        if isinstance(answer, Refusal):
                            raise RecordError(f"the victim refused the text: {answer.reason}")
                        sample = answer
                        self.settings.check_scores(sample.logits is not None)
                    if self._is_attackable(entry, sample):
                        conditions = self._conditions(entry, sample, experience + attackable)
                        likely += rule.queries(conditions, self.settings.max_queries)
                        attackable += 1
                except RecordError as error:
                    faults.report(entry.place, str(error))
        # A record that --only-label leaves out may cost the one answer that reveals the victim's labels.
        left_out = min(1, records - attackable - faults.count) * (2 if self.victim.restore else 1)
        most = most_queries(attackable * self.settings.max_queries + left_out)
        most = min(most, self.max_total_queries or most)
        return {
            "records": records,
            "attackable": attackable,
            "errors": faults.count,
            "victim": self.victim.name,
            "scores": None if sample is None else sample.logits is not None,
            "queries_spent": spent,
            "likely_queries": rule.fields(likely, attackable, self.settings.max_queries, most, self.victim.restore),
            "max_total_queries": most,
        }

    def _conditions(self, entry: Entry, sample: Prediction, earlier_texts: float) -> Conditions:
        binary = len(sample.logits or sample.labels) == 2
        targeted = (entry.target or self.settings.target) is not None and not binary
        scores = sample.logits is not None
        return Conditions(len(entry.text), earlier_texts, scores, targeted, self.settings.search, self.settings.effort)

    def _is_attackable(self, entry: Entry, sample: Prediction) -> bool:
        if (target := entry.target or self.settings.target) is not None:
            self.labels.named(target, sample)
        wanted = [self.labels.named(name, sample) for name in self.settings.only_label]
        return entry.label is None or self.labels.named(entry.label, sample) in wanted or not wanted
