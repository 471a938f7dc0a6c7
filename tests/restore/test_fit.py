import numpy as np
import pytest
import torch

from argot_cli.language.ngrams import load_ngrams
from argot_cli.restore.decoder.reranker import Reranker
from tests.restore.test_restorer import CLEAN
from tools.restore import network
from tools.restore.examples import random_variants
from tools.restore.fit import Example, judge


def examples(texts):
    variants = (variant for seed in range(6) for variant in random_variants(texts, "pinyin", 0.15, seed))
    return [Example(variant.text, variant.original, 1) for variant in variants]


def test_a_correction_is_right_only_if_it_leads_towards_the_original():
    text = "酒店的服雾态度太差了"
    assert judge([Example(text, "酒店的服务态度太差了", 3)], load_ngrams()).right.any()
    wrong = judge([Example(text, text, 3)], load_ngrams())
    assert not wrong.right.any()
    assert set(wrong.weights) == {3}


def test_a_reranker_trained_on_a_few_texts_judges_others(monkeypatch):
    monkeypatch.setattr(network, "BATCH", 32)
    torch.manual_seed(0)
    reranker = Reranker(network.train_network(*judge(examples(CLEAN[:24]), load_ngrams())))
    features, right, _ = judge(examples(CLEAN[24:]), load_ngrams())
    agreement = np.mean((reranker.log_odds(features) > 0) == right)
    assert agreement == pytest.approx(1, abs=0.12)
    assert agreement > max(right.mean(), 1 - right.mean())
