import bz2
import gzip
import struct

import numpy as np
import pytest

from argot_cli.errors import UsageError
from argot_cli.train.small.word2vec import read_vectors
from tests.train.toy import VERDICTS, as_victim, trained

VECTORS = {"满意": [1, -2.5], "无关": [0, 0], "失望": [0.25, 3]}
ROWS = "".join(f"{word} {x} {y} \n" for word, (x, y) in VECTORS.items())
TEXT = f"3 2\n{ROWS}".encode()
BINARY = b"3 2\n" + b"".join(word.encode() + b" " + struct.pack("<2f", *xy) + b"\n" for word, xy in VECTORS.items())
GOOD = {
    "zh.vec": TEXT,
    "headless.txt": ROWS.encode(),
    "windows.txt": b"\xef\xbb\xbf" + TEXT.replace(b"\n", b"\r\n"),
    "cut-word.txt": TEXT + "满意".encode()[:4] + b" 1 1\n",
    "zh.vec.gz": gzip.compress(TEXT),
    "sgns.word.bz2": bz2.compress(TEXT),
    "zh.bin": BINARY,
    "zh.bin.gz": gzip.compress(BINARY),
}
BAD = {
    "short.vec": ("2 3\n满意 1 2\n".encode(), "line 2: a vector must be 3 finite numbers"),
    "nan.vec": ("满意 1 nan\n".encode(), "line 1: a vector must be 2 finite"),
    "words.vec": ("满意 很 好\n".encode(), "line 1: could not convert"),
    "gbk.vec": (ROWS.encode("gbk"), "no vector for any token"),
    "empty.vec": (b"", "no vector for any token"),
    "torn.bin": (BINARY[:-5], "ends before its 3 words"),
    "huge.bin": (b"1 99999999999999\nx 1234", "dimensions"),
    "other.bin": (b"\x80\x04pickle", "line 1 must give"),
    "torn.vec.gz": (gzip.compress(TEXT)[:-9], "not word2vec vectors"),
}


@pytest.mark.parametrize("name", GOOD)
def test_each_form_gives_the_wanted_vectors(tmp_path, name):
    (tmp_path / name).write_bytes(GOOD[name])
    found = read_vectors(tmp_path / name, ["满意", "失望", "没有"])
    assert {word: vector.tolist() for word, vector in found.items()} == {"满意": [1, -2.5], "失望": [0.25, 3]}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_with_its_fault(tmp_path, name):
    content, fault = BAD[name]
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UsageError, match=f"{name}: .*{fault}"):
        read_vectors(tmp_path / name, ["满意"])


def test_training_starts_from_the_vectors(tmp_path):
    shared = " ".join(map(str, np.linspace(-1, 1, 12)))
    (tmp_path / "zh.vec").write_text("".join(f"{word} {shared}\n" for word in VERDICTS["positive"]), encoding="utf-8")
    made = trained(unit="word", vectors=tmp_path / "zh.vec", learning_rate=1e-9, epochs=1)
    assert made.summary["recipe"]["dimensions"] == 12
    model = as_victim(made)
    assert model("满意").scores == pytest.approx(model("舒服").scores)
    assert model("失望").scores != pytest.approx(model("糟糕").scores)
