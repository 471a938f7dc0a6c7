"""The victim `onnx:FOLDER` for a transformer that was exported to ONNX, run in this process without PyTorch."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from argot_cli.errors import UsageError
from argot_cli.victims.local.onnx import FATAL_ONLY
from argot_cli.victims.local.transformer import CPU_PASS_COST, Tokens, TransformerClassifier, most_tokens

_TOKENIZER_FILE = "tokenizer.json"
_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
"""Each with its name in a tokenizer's encoding."""
_INTEGERS = {"tensor(int64)": np.int64, "tensor(int32)": np.int32}


def load_exported(path: Path) -> TransformerClassifier:
    """`path` is the folder, or one of its graphs. Raises UsageError."""
    graph = _graph_file(path)
    try:
        return TransformerClassifier(ExportedRuntime(graph))
    except UsageError:
        raise
    except Exception as error:  # onnxruntime's and tokenizers' errors share no narrower base
        raise UsageError(f"cannot load {graph}: {str(error)[:400]}") from None


class ExportedRuntime:
    pass_cost = CPU_PASS_COST

    def __init__(self, graph: Path) -> None:
        if (tokenizer_file := _beside(graph, _TOKENIZER_FILE)) is None:
            raise UsageError(
                f"{graph}: it needs the {_TOKENIZER_FILE} of its transformer, or argot-train's model.json, beside it; "
                "serve any other model with --victim cmd:COMMAND"
            )
        try:
            from tokenizers import Tokenizer
        except ImportError:
            raise UsageError("this model needs tokenizers; from Argot's folder, run: pip install '.[onnx]'") from None
        self.config: Mapping[str, Any] = _settings(_beside(graph, "config.json"))
        options = onnxruntime.SessionOptions()
        options.log_severity_level = FATAL_ONLY
        # Its idle threads would take the cores from the search.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        inputs = {each.name: each for each in self._session.get_inputs()}
        if "input_ids" not in inputs or not inputs.keys() <= _INPUTS.keys():
            raise ValueError(
                f"its inputs are {', '.join(inputs)}; export it with input_names from {', '.join(_INPUTS)}"
            )
        self._types = {name: _INTEGERS.get(each.type, np.float32) for name, each in inputs.items()}
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "logits" if "logits" in outputs else outputs[0]

        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._set_length(_settings(_beside(graph, "tokenizer_config.json")), inputs["input_ids"].shape[-1])

    def _set_length(self, settings: Mapping[str, Any], width: int | str | None) -> None:
        """tokenizer.json holds whatever padding and cutting were last used. As in transformers, they are replaced."""
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        longest = most_tokens(self.config, settings.get("model_max_length"))
        if isinstance(width, int):
            longest = width
            self._tokenizer.enable_padding(length=width, pad_id=self.config.get("pad_token_id") or 0)
        if longest is not None:
            self._tokenizer.enable_truncation(longest, direction=settings.get("truncation_side", "right"))

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        encodings = map(self._tokenizer.encode, texts)
        return [{name: getattr(encoding, _INPUTS[name]) for name in self._types} for encoding in encodings]

    def logits(self, inputs: Mapping[str, NDArray[np.int64]]) -> NDArray[np.floating]:
        typed: dict[str, Any] = {name: values.astype(self._types[name], copy=False) for name, values in inputs.items()}
        return np.asarray(self._session.run([self._output], typed)[0])


def _graph_file(path: Path) -> Path:
    if path.is_file():
        return path
    graphs = sorted([*path.glob("*.onnx")] or [*path.glob("onnx/*.onnx")])
    match [graph for graph in graphs if graph.name == "model.onnx"] or graphs:
        case [graph]:
            return graph
        case []:
            problem = "it holds no .onnx file" if path.is_dir() else "no such folder"
            raise UsageError(f"{path}: {problem}; name a folder that argot-train wrote, or an exported transformer's")
        case _:
            raise UsageError(f"{path} holds {len(graphs)} graphs: name one, as in --victim onnx:{graphs[0]}")


def _beside(graph: Path, name: str) -> Path | None:
    """On the Hugging Face Hub the graphs are in onnx/, and the other files above it."""
    folder = graph.absolute().parent
    folders = [folder, folder.parent] if folder.name == "onnx" else [folder]
    return next((each / name for each in folders if (each / name).is_file()), None)


def _settings(path: Path | None) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes()) if path else {}
    except ValueError as error:
        raise UsageError(f"{path}: not JSON: {error}") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{path}: not a JSON object")
    return settings
