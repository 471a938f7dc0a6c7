"""`hf:` beside the transformers pipeline at its best, in processor time on one thread."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import batched, islice

from argot_cli.records.input.reader import read_entries
from argot_cli.records.specs import InputSpec
from argot_cli.victims.local.huggingface import TorchRuntime
from argot_cli.victims.local.transformer import TransformerClassifier
from tools.speed.benchmark import Benchmark
from tools.speed.rows import Row

_LAYERS = 4
"""Of BERT-base's 12, with random weights. All take the same time, so the ratio stands."""
_PIPELINE_BATCHES = (1, 4, 16, 64)
_REQUEST = 64
_TEXTS = {"titles": 512, "reviews": 256}


def huggingface(benchmark: Benchmark) -> Iterator[Row]:
    import torch
    import transformers

    torch.set_num_threads(1)
    folder = str(benchmark.folder / "bert")
    corpora = {name: _texts(benchmark, name, count) for name, count in _TEXTS.items()}
    characters = sorted({character for texts in corpora.values() for text in texts for character in text.lower()})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=512).save_pretrained(folder)
    config = transformers.BertConfig(vocab_size=len(tokens), num_hidden_layers=_LAYERS)
    model = transformers.BertForSequenceClassification(config)
    # As in a trained model, few texts are close calls.
    model.classifier.weight.data *= 10
    model.save_pretrained(folder)
    classifier = TransformerClassifier(TorchRuntime(folder))
    pipeline = transformers.pipeline("text-classification", folder, top_k=None, truncation=True)
    for name, texts in corpora.items():
        pipeline(texts[:4])
        # The pipeline may sort the whole corpus. Argot sees one request at a time.
        peer, size = min(
            (_seconds(partial(pipeline, batch_size=size), sorted(texts, key=len)), size) for size in _PIPELINE_BATCHES
        )
        ours = sum(_seconds(classifier.reply, request) for request in batched(texts, _REQUEST, strict=False))
        yield Row(
            f"`hf:`, processor time for {len(texts)} {name}",
            f"{ours:.1f} s; a transformers pipeline {peer:.1f} s, sorted, at its best batch size ({size})",
        )


def _texts(benchmark: Benchmark, name: str, count: int) -> list[str]:
    entries = read_entries(InputSpec((str(benchmark.arena / f"data/{name}.bench.jsonl"),)))
    return [entry.text for entry in islice(entries, benchmark.scaled(count))]


def _seconds(score: Callable[[list[str]], object], texts: Sequence[str]) -> float:
    began = time.process_time()
    score(list(texts))
    return time.process_time() - began
