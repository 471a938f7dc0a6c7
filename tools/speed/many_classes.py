"""A `cmd:` victim with any number of classes: a random linear model over characters."""

import sys

import numpy as np
import orjson

_CHARACTER_BUCKETS = 1009

labels = [f"class {number}" for number in range(int(sys.argv[1]))]
weights = np.random.default_rng(0).standard_normal((_CHARACTER_BUCKETS, len(labels)), np.float32)
for line in sys.stdin.buffer:
    scores = []
    for text in orjson.loads(line)["texts"]:
        logits = 4 * weights[[ord(character) % _CHARACTER_BUCKETS for character in text]].sum(0) / len(text) ** 0.5
        scores.append(dict(zip(labels, np.exp(logits - np.logaddexp.reduce(logits)).tolist(), strict=True)))
    print(orjson.dumps({"scores": scores}).decode(), flush=True)
