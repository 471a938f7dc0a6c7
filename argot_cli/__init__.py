"""Measure and harden Chinese text classifiers against disguises that people still read.

>>> from argot_cli import attack, evaluate
>>> evaluate(attack("demo", ["酒店的服务太差了"])).success_rate
1.0

docs/python.md describes the API. Each name is imported when it is first used, so that the commands start quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from argot_cli.api.attacks import AttackResult, attack
    from argot_cli.api.blocklists import spellings
    from argot_cli.api.evaluations import Evaluation, evaluate
    from argot_cli.api.files import read_records
    from argot_cli.api.learning import learn
    from argot_cli.api.variations import VariantResult, variants
    from argot_cli.errors import ArgotError, GateError, RecordError, UsageError, VictimError
    from argot_cli.language.edits import Edit
    from argot_cli.learning.learner import LearningResult
    from argot_cli.restore.restorer import Restorer, RestoreResult
    from argot_cli.search.spellings import Spelling

__version__ = "0.3.0"

__all__ = [
    "ArgotError",
    "AttackResult",
    "Edit",
    "Evaluation",
    "GateError",
    "LearningResult",
    "RecordError",
    "RestoreResult",
    "Restorer",
    "Spelling",
    "UsageError",
    "VariantResult",
    "VictimError",
    "attack",
    "evaluate",
    "learn",
    "read_records",
    "spellings",
    "variants",
]

_MODULES = {
    "api.attacks": ("AttackResult", "attack"),
    "api.blocklists": ("spellings",),
    "api.evaluations": ("Evaluation", "evaluate"),
    "api.files": ("read_records",),
    "api.learning": ("learn",),
    "api.variations": ("VariantResult", "variants"),
    "errors": ("ArgotError", "GateError", "RecordError", "UsageError", "VictimError"),
    "language.edits": ("Edit",),
    "learning.learner": ("LearningResult",),
    "restore.restorer": ("Restorer", "RestoreResult"),
    "search.spellings": ("Spelling",),
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
