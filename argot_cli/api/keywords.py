"""From a call's keyword arguments to the settings objects, which the commands build from their options."""

import difflib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from argot_cli.api.inputs import entries_of, plain
from argot_cli.api.options import (
    DisguiseOptions,
    FieldOptions,
    FilterOptions,
    SegmenterOptions,
    VictimAddress,
    VictimOptions,
)
from argot_cli.arguments import as_path, check_share, is_real, listed, protected_values, readable_file
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import RecordError, UsageError
from argot_cli.language.segmentation import SegmenterSpec
from argot_cli.language.terms import read_terms
from argot_cli.records.entry import Entry
from argot_cli.records.fields import as_label
from argot_cli.records.specs import InputSpec
from argot_cli.restore.victim import FilterSpec
from argot_cli.victims.labels import LabelMap
from argot_cli.victims.spec import VictimSpec

Converter = Callable[[str, Any], Any]
"""Takes an argument's name and value. Returns the value as the settings hold it, or raises UsageError."""


class Keywords:
    """The keyword arguments of one call. One that is left out, or is None, keeps its default."""

    def __init__(self, function: str, given: Mapping[str, Any], accepted: type) -> None:
        for name in given.keys() - accepted.__annotations__.keys():
            similar = difflib.get_close_matches(name, accepted.__annotations__, 1)
            advice = f"; did you mean {similar[0]!r}?" if similar else ""
            raise TypeError(f"{function}() got an unexpected keyword argument {name!r}{advice}")
        self._values = {
            name: _CONVERTERS[name](name, plain(value)) if name in _CONVERTERS else plain(value)
            for name, value in given.items()
            if value is not None
        }

    def get(self, name: str, default: Any = None) -> Any:
        return self._values.get(name, default)

    def of(self, group: type, **fields: str) -> dict[str, Any]:
        """The arguments of a group that were given. `fields` renames those whose settings field has another name."""
        return {fields.get(name, name): self._values[name] for name in group.__annotations__ if name in self._values}

    def input_spec(self, allow_surrogates: bool = False) -> InputSpec:
        return InputSpec(**self.of(FieldOptions), allow_surrogates=allow_surrogates)

    def segmenter_spec(self) -> SegmenterSpec:
        return SegmenterSpec(**self.of(SegmenterOptions, segmenter="engine"))

    def perturb_spec(self) -> PerturbSpec:
        return PerturbSpec(**self.of(DisguiseOptions, kinds="named_kinds", table="tables"))

    def victim_spec(self, address: VictimAddress) -> VictimSpec:
        settings = self.of(VictimOptions, param="params", header="headers", threshold="thresholds")
        settings.pop("label_map", None)
        return VictimSpec(address, **settings)

    def filter_spec(self) -> FilterSpec:
        return FilterSpec(**self.of(FilterOptions))

    def label_map(self) -> LabelMap:
        return LabelMap(self.get("label_map", {}))


def _string(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise UsageError(f"{name} takes a string, not {type(value).__name__}")
    return str(value)


def _boolean(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise UsageError(f"{name} takes True or False, not {value!r}")
    return value


def _whole_number(name: str, value: object) -> int:
    if type(value) is not int:
        raise UsageError(f"{name} must be a whole number, not {value!r}")
    return value


def _share(name: str, value: Any) -> float:
    check_share(name, value)
    return float(value)


def _label(name: str, value: object) -> str:
    try:
        label = as_label(value, name)
    except RecordError:
        label = None
    if label is None:
        raise UsageError(f"{name} takes a label, which is a string or a number, not {value!r}")
    return label


def _label_map(name: str, value: object) -> dict[str, str]:
    if not isinstance(value, Mapping):
        raise UsageError(f"{name} takes a mapping from the records' labels to the victim's, as in {{1: 'positive'}}")
    return {_label(name, plain(ours)): _label(name, plain(theirs)) for ours, theirs in value.items()}


def _thresholds(name: str, value: object) -> dict[str | None, float]:
    thresholds: dict[Any, Any] = dict(value) if isinstance(value, Mapping) else {None: value}
    if not all(map(is_real, thresholds.values())):
        raise UsageError(f"{name} takes a score, or a mapping from categories to scores, not {value!r}")
    return {category: float(score) for category, score in thresholds.items()}


def _file_or_results(name: str, value: Any) -> Path | Iterator[Entry]:
    return readable_file(name, value) if isinstance(value, str | os.PathLike) else entries_of(name, value, InputSpec())


def _each(convert: Converter) -> Converter:
    return lambda name, values: tuple(convert(name, plain(value)) for value in listed(values))


def _kinds(name: str, values: object) -> tuple[str, ...]:
    kinds: tuple[str, ...] = _each(_string)(name, values)
    if not kinds:
        raise UsageError(f"{name} is empty: name a kind, or leave it out for the default ones")
    return kinds


_NAMES_BY_CONVERTER: dict[Converter, str] = {
    _string: "text_field label_field original_field victim_name run_name",
    _each(_string): "control by allow_different",
    _boolean: "restore freeze_profile per_kind allow_partial trend force",
    _share: "max_perturbation min_confidence min_readability rate within_perturbation max_success_rate min_accuracy",
    _whole_number: "seed review_seed",
    _label: "target",
    _each(_label): "only_label harmless_label labels",
    _label_map: "label_map",
    _thresholds: "threshold",
    _file_or_results: "compare",
    _kinds: "kinds",
    lambda _, values: tuple(read_terms(values)): "terms",
    lambda _, values: protected_values(values): "protect",
    as_path: "learned profile html markdown junit prometheus export_review replayed",
    _each(as_path): "score_review",
    readable_file: "user_dict baseline",
    _each(readable_file): "table merge_profile",
}
_CONVERTERS = {name: convert for convert, names in _NAMES_BY_CONVERTER.items() for name in names.split()}
"""The settings objects check the other arguments themselves."""
