"""`learn`: argot-learn as a function."""

from collections.abc import Iterable
from typing import NoReturn, Unpack

from argot_cli.api.inputs import TextOrRecord, entries_of
from argot_cli.api.keywords import Keywords
from argot_cli.api.options import LearnOptions
from argot_cli.arguments import StringOrPath, as_path, naming_arguments
from argot_cli.errors import RecordError
from argot_cli.learning.learner import LearningResult, learn_folder
from argot_cli.records.output.faults import Faults
from argot_cli.records.specs import ORIGINAL_FIELD


def learn(texts: Iterable[TextOrRecord], output: StringOrPath, **options: Unpack[LearnOptions]) -> LearningResult:
    """Learn a language and its disguises, and write the folder that `learned=` takes.

    texts: strings in plain spelling, or records such as {"text": "加我薇信", "original": "加我微信"}.
    options: those of `argot-learn`, with the same defaults: text_field, original_field and force.

    A wrong argument raises UsageError. A bad record raises RecordError, and nothing is written.
    """
    with naming_arguments(LearnOptions.__annotations__):
        keywords = Keywords("learn", options, LearnOptions)
        source, folder = keywords.input_spec(allow_surrogates=True), as_path("output", output)
        force, original_field = keywords.get("force", False), keywords.get("original_field", ORIGINAL_FIELD)
        entries = entries_of("texts", texts, source)
        return learn_folder(entries, folder, force, source.text_field, original_field, Faults(_refuse))


def _refuse(message: str) -> NoReturn:
    raise RecordError(message)
