"""Loading the model that --base names: a bare encoder, which gets a new head, or a classifier, which keeps its own."""

import sys
from collections.abc import Collection
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

from argot_cli.errors import ArgotError, UsageError

_ONE_LABEL = "single_label_classification"


def load_base(name: str, layers: int | None, labels: list[str]) -> tuple[Any, Any]:
    """The tokenizer and the model. transformers builds its classes as it runs, so they have no useful type."""
    transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call]
    if not sys.stderr.isatty():
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if layers:
            _keep_layers(config, layers)
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        _check_tokenizer(tokenizer)
        model, untrained = _load_weights(name, config)
        if untrained:
            config.id2label, config.problem_type = dict(enumerate(labels)), _ONE_LABEL
            config.label2id = {label: index for index, label in enumerate(labels)}
            model, untrained = _load_weights(name, config)
            _check_encoder(model, untrained)
        _check_head(model.config, labels)
    except ArgotError:
        raise
    except Exception as error:  # transformers has no narrower base for a model that cannot be loaded
        raise UsageError(f"cannot train --base hf:{name}: {str(error)[:400]}") from None
    # A decoder finds the end of a text by its padding.
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    if getattr(model.config, "pad_token_id", None) is None:
        model.config.pad_token_id = tokenizer.pad_token_id
    return tokenizer, model


def _keep_layers(config: Any, layers: int) -> None:
    if layers > config.num_hidden_layers:
        raise UsageError(f"--layers {layers}: the model has only {config.num_hidden_layers}")
    config.num_hidden_layers = layers
    if kinds := getattr(config, "layer_types", None):
        config.layer_types = kinds[:layers]


def _load_weights(name: str, config: Any) -> tuple[Any, Collection[str]]:
    """The model, and the names of the weights that the files do not give."""
    model, loading = AutoModelForSequenceClassification.from_pretrained(
        name, config=config, dtype=torch.float32, output_loading_info=True, trust_remote_code=False
    )
    return model, loading["missing_keys"]


def _check_tokenizer(tokenizer: Any) -> None:
    if len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError("its tokenizer's files are missing")
    if not tokenizer.is_fast:
        raise ValueError("its tokenizer cannot say where a token is in a text; it needs tokenizer.json")


def _check_encoder(model: Any, untrained: Collection[str]) -> None:
    """The pooler serves only the head, and many encoders are saved without it."""
    lost = [name for name in untrained if name.startswith(f"{model.base_model_prefix}.") and "pooler" not in name]
    if lost:
        raise ValueError(f"it has no weights for {', '.join(sorted(lost)[:4])}")


def _check_head(config: Any, labels: list[str]) -> None:
    if config.num_labels < 2 or config.problem_type not in (None, _ONE_LABEL):
        raise ValueError("its head does not choose one label among several; name the encoder that it was made from")
    own = set(config.id2label.values())
    if own == set(labels):
        return
    if unknown := set(labels) - own:
        advice = f"map them with --label-map {min(unknown)}=LABEL"
    else:
        advice = "add texts for the rest, or the model would unlearn them"
    raise ArgotError(f"the input has the labels {_listed(labels)} and the classifier has {_listed(own)}; {advice}")


def _listed(labels: Collection[str]) -> str:
    return "{" + ", ".join(sorted(labels)) + "}"
