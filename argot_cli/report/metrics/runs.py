"""The runs that records came from: their settings, their corpus, and whether they finished."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from argot_cli.records.attack import LARGEST_NUMBER, NO_SEARCH
from argot_cli.report.outcomes import Outcome, fingerprint

SignatureSettings = dict[str, Any]
"""A setting that differs between the records is {"mixed": [its values]}."""

_NOT_SETTINGS = frozenset({"format"})
_UNORDERED = frozenset({"kinds", "only_label", "harmless_label"})
_DIGEST_MODULUS = 1 << 128


@dataclass(frozen=True, slots=True)
class RunInfo:
    """What is known of the runs that wrote the records."""

    victims: list[str]
    complete: bool
    """Whether the records are exactly those of runs that finished."""
    settings: SignatureSettings
    saw_scores: bool | None
    """False if any run saw labels only. None if the victim never answered."""
    harmless_labels: list[str]
    """Those whose texts got only typing errors."""
    noisy: bool
    """Whether the victim's scores for one text vary."""
    broken_victim: str | None
    """The evidence, if a run found the victim broken."""

    @property
    def searched(self) -> bool:
        """False if the disguises came with the records."""
        return self.settings.get("search") != NO_SEARCH

    @property
    def per_kind(self) -> bool:
        return True in _values(self.settings.get("per_kind"))

    @property
    def signature(self) -> str:
        return "|".join(f"{name}:{setting_text(value)}" for name, value in self.settings.items())

    @property
    def mixed(self) -> list[str]:
        return [name for name, value in self.settings.items() if len(_values(value)) > 1]

    @property
    def common_kinds(self) -> list[str] | None:
        """The kinds of disguise that every run used."""
        used = [set(map(str, kinds)) for kinds in _values(self.settings.get("kinds")) if isinstance(kinds, list)]
        return sorted(set.intersection(*used)) if used else None

    def numbers(self, name: str) -> list[float]:
        """The values that a numeric setting had among the runs."""
        values = _values(self.settings.get(name))
        return [value for value in values if type(value) in (int, float) and 0 <= value <= LARGEST_NUMBER]

    def limit(self, name: str) -> float | None:
        """The smallest value of a numeric setting among the runs: every run searched at least this far."""
        return min(self.numbers(name), default=None)


def setting_text(value: object) -> str:
    if len(values := _values(value)) > 1:
        return "/".join(map(setting_text, values))
    if isinstance(value, list):
        return ",".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return str(value).lower()
    return "none" if value is None else str(value)


def unlike_settings(
    before: SignatureSettings, after: SignatureSettings, allowed: Collection[str]
) -> dict[str, tuple[Any, Any]]:
    """The settings that keep two results from being compared, with both values.

    The earlier one cannot know a setting that is newer than it. Another seed gives only random differences.
    """
    before, after = ({"per_kind": False, "min_confidence": None} | settings for settings in (before, after))
    pairs = {name: (before[name], after.get(name)) for name in sorted(before.keys() - {"seed", *allowed})}
    return {name: (old, new) for name, (old, new) in pairs.items() if old != new}


def _values(setting: object) -> list[Any]:
    mixed = setting.get("mixed") if isinstance(setting, dict) else None
    return mixed if isinstance(mixed, list) else [setting]


class RunTracker:
    """Collects a RunInfo from records that may come in any order."""

    def __init__(self) -> None:
        self._victims: set[str] = set()
        self._settings: dict[str, set[str]] = {}
        self._latest: Mapping[str, Any] | None = None
        self._scores_in_answers: set[bool] = set()
        self._harmless_labels: set[str] = set()
        self._noisy = False
        self._evidence: str | None = None
        self._corpus = 0
        self._without_index = 0
        # A finished run holds each index from 0 to its last once. Each record adds to the sums of the powers 0, 1
        # and 2 of the indexes, and a last record takes away a whole run's sums: whole runs leave 0 in any order.
        self._index_sums = [0, 0, 0]

    def add(self, outcome: Outcome) -> None:
        tried = [part for part in (outcome.kind, outcome.given_disguise) if part is not None]
        digest = fingerprint(outcome.text_key, *tried) if tried else outcome.text_key
        self._corpus = (self._corpus + digest) % _DIGEST_MODULUS
        if outcome.run_key and outcome.run_key.victim:
            self._victims.add(outcome.run_key.victim)
        if outcome.saw_scores is not None:
            self._scores_in_answers.add(outcome.saw_scores)
        if outcome.harmless and outcome.original_label is not None:
            self._harmless_labels.add(outcome.original_label)
        self._noisy |= outcome.noisy
        if outcome.broken_victim:
            evidence = outcome.reason or "no evidence given"
            # The first in sorted order, so that the order of the records does not matter.
            self._evidence = min(evidence, self._evidence or evidence)
        if outcome.run is not None and outcome.run != self._latest:
            self._latest = outcome.run
            self._add_settings(outcome.run)
        if (index := outcome.index) is None:
            self._without_index += 1
            return
        size = index + 1 if outcome.last else 0
        self._index_sums[0] += 1 - size
        self._index_sums[1] += index - size * index // 2
        self._index_sums[2] += index**2 - size * index * (2 * index + 1) // 6

    def _add_settings(self, run: Mapping[str, Any]) -> None:
        for name in run.keys() - _NOT_SETTINGS:
            if name == "scores" and run[name] is None:
                continue  # The victim had not answered yet, so this record does not know.
            unordered = name in _UNORDERED and isinstance(run[name], list)
            value = sorted(run[name], key=str) if unordered else run[name]
            self._settings.setdefault(name, set()).add(json.dumps(value, sort_keys=True))

    def run_info(self) -> RunInfo:
        settings: SignatureSettings = {"corpus": f"{self._corpus:032x}"[:16]}
        for name, written in self._settings.items():
            values = [json.loads(value) for value in sorted(written)]
            settings[name] = values[0] if len(values) == 1 else {"mixed": values}
        complete = not self._without_index and not any(self._index_sums)
        # Records of release 0.1.0 do not state it, but their answers show it.
        scores = _values(settings["scores"]) if "scores" in settings else self._scores_in_answers
        return RunInfo(
            victims=sorted(self._victims),
            complete=complete,
            settings=dict(sorted(settings.items())),
            saw_scores=all(scores) if scores else None,
            harmless_labels=sorted(self._harmless_labels),
            noisy=self._noisy,
            broken_victim=self._evidence,
        )
