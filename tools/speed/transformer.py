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
from tools.speed.targets import Row

_MODEL = "google-bert/bert-base-chinese"
_LAYERS = 4
"""Of its 12. All take the same time, so the ratio stands."""
_PIPELINE_BATCHES = (1, 4, 16, 64)
_REQUEST = 64
_TEXTS = {"titles": 512, "reviews": 256}


def huggingface(benchmark: Benchmark) -> Iterator[Row]:
    import torch
    import transformers

    torch.set_num_threads(1)
    folder = str(benchmark.folder / "bert")
    transformers.AutoTokenizer.from_pretrained(_MODEL).save_pretrained(folder)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(_MODEL, num_hidden_layers=_LAYERS)
    model.save_pretrained(folder)
    classifier = TransformerClassifier(TorchRuntime(folder))
    pipeline = transformers.pipeline("text-classification", folder, top_k=None, truncation=True)
    for name, count in _TEXTS.items():
        entries = read_entries(InputSpec((str(benchmark.arena / f"data/{name}.bench.jsonl"),)))
        texts = [entry.text for entry in islice(entries, benchmark.scaled(count))]
        # The pipeline may sort the whole corpus. Argot sees one request at a time.
        peer, size = min(
            (_seconds(partial(pipeline, batch_size=size), sorted(texts, key=len)), size) for size in _PIPELINE_BATCHES
        )
        ours = sum(_seconds(classifier.reply, request) for request in batched(texts, _REQUEST, strict=False))
        yield Row(
            f"`hf:`, {len(texts)} {name}",
            "level with the pipeline's best batch size, on sorted texts",
            f"{peer / ours:.2f}× ({ours:.1f} s against {peer:.1f} s, in batches of {size})",
            ours <= peer,
        )


def _seconds(score: Callable[[list[str]], object], texts: Sequence[str]) -> float:
    began = time.process_time()
    score(list(texts))
    return time.process_time() - began
