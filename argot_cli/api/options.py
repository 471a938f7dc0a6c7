"""The keyword arguments of the API. Each is the command's option of that name, and its default is the option's."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from argot_cli.arguments import StringOrPath

Label = str | int
VictimAddress = str | Callable[[list[str]], Any]
"""What --victim takes, or a function from a list of texts to a list of {label: score}, or of labels."""


class FieldOptions(TypedDict, total=False):
    text_field: str
    label_field: str | None


class SegmenterOptions(TypedDict, total=False):
    segmenter: Literal["rjieba", "jieba"]
    user_dict: StringOrPath | None


class DisguiseOptions(TypedDict, total=False):
    kinds: str | Iterable[str] | None
    protect: StringOrPath | Iterable[StringOrPath]
    min_readability: float
    table: StringOrPath | Iterable[StringOrPath]
    learned: StringOrPath | None
    synonym_source: Literal["thesaurus", "vectors"]


class VictimOptions(TypedDict, total=False):
    batch_size: int | None
    concurrency: int | None
    timeout: float
    retries: int | None
    rate_limit: float | None
    dialect: StringOrPath | None
    param: Mapping[str, str]
    header: Mapping[str, str]
    labels: Iterable[Label]
    scores: str
    threshold: float | Mapping[str, float]
    flag_at: Literal["review", "block"] | None
    victim_name: str | None
    restore: bool
    label_map: Mapping[Any, Label]


class FilterOptions(TypedDict, total=False):
    terms: StringOrPath | Iterable[StringOrPath] | None
    table: StringOrPath | Iterable[StringOrPath]
    learned: StringOrPath | None
    harmless_label: Label | Iterable[Label]


class SearchOptions(TypedDict, total=False):
    target: Label | None
    only_label: Label | Iterable[Label]
    harmless_label: Label | Iterable[Label]
    search: Literal["guided", "paper"]
    effort: Literal["normal", "thorough"]
    max_perturbation: float
    min_confidence: float | None
    max_queries: int
    seed: int
    window: int


class AttackOptions(FieldOptions, VictimOptions, SearchOptions, DisguiseOptions, SegmenterOptions, total=False):
    terms: StringOrPath | Iterable[StringOrPath] | None
    max_total_queries: int | None
    control: str | Iterable[str]
    profile: StringOrPath | None
    freeze_profile: bool
    per_kind: bool
    run_name: str | None
    merge_profile: StringOrPath | Iterable[StringOrPath]


class VariantOptions(FieldOptions, DisguiseOptions, SegmenterOptions, total=False):
    rate: float
    seed: int


class LearnOptions(FieldOptions, total=False):
    original_field: str
    force: bool


class SpellingOptions(FieldOptions, DisguiseOptions, SegmenterOptions, total=False):
    pass


class GateOptions(TypedDict, total=False):
    within_perturbation: float | None
    within_queries: int | None
    by: str | Iterable[str]
    compare: StringOrPath | Iterable[Any] | None
    trend: bool
    min_recall: float | None
    min_recall_under_attack: float | None
    max_false_positive_rate: float | None
    max_success_rate: float | None
    min_accuracy: float | None
    min_attacked: int | None
    baseline: StringOrPath | None
    significance: float
    tolerance: float
    allow_different: str | Iterable[str]
    max_error_rate: float
    allow_partial: bool


class ViewOptions(TypedDict, total=False):
    html: StringOrPath | None
    markdown: StringOrPath | None
    junit: StringOrPath | None
    prometheus: StringOrPath | None
    examples: int
    page_examples: int
    language: str


class ReviewOptions(TypedDict, total=False):
    export_review: StringOrPath | None
    review_size: int
    review_seed: int
    score_review: StringOrPath | Iterable[StringOrPath]
    encoding: str


class EvaluateOptions(
    GateOptions, ViewOptions, ReviewOptions, VictimOptions, FilterOptions, SegmenterOptions, total=False
):
    victim: VictimAddress | None
    replayed: StringOrPath | None


ARGUMENTS = frozenset(
    {*AttackOptions.__annotations__, *VariantOptions.__annotations__, *EvaluateOptions.__annotations__}
)
