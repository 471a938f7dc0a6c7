"""Writing a model folder without losing what is there."""

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from argot_cli.errors import UsageError
from argot_cli.records.files import atomic_write
from argot_cli.victims.local.model_folder import CARD_FILE, GRAPH_FILE

_SMALL_FILES = (CARD_FILE, GRAPH_FILE)
_TRANSFORMER_FILES = (
    "config.json",
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "tokenizer.json",
    "tokenizer_config.json",
    "added_tokens.json",
    "special_tokens_map.json",
)
"""Those that transformers reads if it finds them."""


def check_destination(folder: Path, fine_tuning: bool, force: bool) -> None:
    """Fail now, and not after an hour of training."""
    names = _TRANSFORMER_FILES if fine_tuning else _SMALL_FILES
    try:
        if not force and any((folder / name).exists() for name in names):
            raise UsageError(f"{folder} already holds a model; --force replaces it")
        nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UsageError(f"cannot write to {folder}: {error.strerror}") from None


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All are written whole before any takes its name. The folder's other files stay."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        for name, content in files.items():
            file = stack.enter_context(atomic_write(folder / name))
            file.write(content)
            file.flush()
    if files.keys() & _TRANSFORMER_FILES:
        # What the replaced model left would be loaded together with the new one.
        for name in _TRANSFORMER_FILES - files.keys():
            (folder / name).unlink(missing_ok=True)
