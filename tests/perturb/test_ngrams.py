"""The n-gram model, and the code that builds it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.language.hashing import VALUE_BITS, scramble
from argot_cli.language.ngrams import (
    BREAK,
    REACH,
    TOUCHING,
    UNKNOWN,
    Alphabet,
    code_points,
    load_ngrams,
)
from tests.perturb.support import REVIEWS
from tools.tables.gram_counts import WordModel, blend, count_texts, count_word_model, pack
from tools.tables.ngrams import additive_weights
from tools.tables.perfect_hash import FULLEST, build_table

EDGE = " " * REACH


def score(text):
    ngrams = load_ngrams()
    return ngrams.log_probability(ngrams.encode(EDGE + text + EDGE))


def test_real_text_is_likelier_than_its_disguise():
    assert score("服务态度很好") > score("服务太度很好") > score("福务太度狠好")


def test_characters_are_encoded_one_for_one():
    ngrams = load_ngrams()
    text = "a🙂鎁𠮷\U0010ffff質质"
    assert list(ngrams.encode(text)) == ngrams.alphabet.ids_of(text)
    *others, traditional, simplified = ngrams.encode(text)
    assert others == [BREAK, BREAK, UNKNOWN, UNKNOWN, BREAK]
    assert traditional == simplified > UNKNOWN
    assert ngrams.decode(ngrams.encode(text)) == "  \ufffd\ufffd 质质"


@given(st.sampled_from(REVIEWS), st.integers(0, 18), st.sampled_from("好差的查 "))
def test_a_character_in_its_context_scores_as_the_whole_text_would(text, at, character):
    ngrams = load_ngrams()
    contexts = ngrams.contexts(ngrams.encode(text))
    own, other = contexts.log_probability(np.array([at, at]), ngrams.encode(text[at] + character))
    assert other - own == score(text[:at] + character + text[at + 1 :]) - score(text)


def test_the_weights_around_a_character_are_those_of_its_ngrams():
    ngrams = load_ngrams()
    ids = ngrams.encode("服务态度很")
    _, weights = ngrams.contexts(ids).weights(np.array([2]), ids[2:3])
    assert weights.all()
    lengths, before = np.array(TOUCHING).T
    assert list(weights[:, 0]) == list(ngrams.ngram_weights(ids, 2 - before, lengths))


@given(st.sampled_from(REVIEWS), st.integers(0, 8))
def test_a_log_probability_is_a_sum_of_weights_and_ignores_padding(text, length):
    ngrams = load_ngrams()
    ids = ngrams.encode(text[:8])
    starts, lengths = np.array([(at, size) for size in (2, 3) for at in range(length - size + 1)], int).reshape(-1, 2).T
    total = ngrams.log_probability(ids[:length, None]).sum() + ngrams.ngram_weights(ids, starts, lengths).sum()
    assert ngrams.log_probability(ids[:length]) == total
    assert list(ngrams.log_probability(np.array([ids, ids]), np.array([length, 0]))) == [total, 0]


def test_words_have_counts_and_other_runs_have_none():
    ngrams = load_ngrams()
    ids = ngrams.encode("我们莫名其妙")
    common, rare, other = ngrams.word_log_counts(ids, np.array([0, 2, 1]), np.array([2, 4, 3]))
    assert common > rare > other == 0


def test_a_full_hash_table_finds_every_key_and_few_others():
    size = 2**14
    keys, others = np.split(scramble(np.arange(200_000, dtype=np.uint64)), [int(size * FULLEST)])
    values = (np.arange(len(keys)) % 2**VALUE_BITS).astype(np.uint16)
    table = build_table(keys, values, size)
    assert np.array_equal(table.find(keys), values)
    assert np.mean(table.find(others) < 2**VALUE_BITS) < 0.001


def test_a_word_model_expects_the_ngrams_across_its_words():
    alphabet = Alphabet(code_points(" \ufffd很不错的"))
    words = [" "] * 100 + ["很", "不错", "的"]
    sequences = [np.array([[100], [101], [102]]), np.array([[100, 101], [101, 102]]), np.array([[102, 100, 101]])]
    model = WordModel(words, sequences, [np.array([0.2, 0.3, 0.5]), np.array([0.1, 0.25]), np.array([0.01])])
    counts = count_word_model(alphabet, model)
    expected = {"错": 0.3, "不错": 0.3, "很不": 0.1, "很错": 0, "很不错": 0.1, "不错的": 0.25, "的很不": 0.01}
    assert {gram: counts[len(gram) - 1].of(pack(alphabet.encode(gram)))[0] for gram in expected} == expected


def test_smoothing_keeps_the_counts_order_and_leaves_room_for_the_unseen():
    alphabet = Alphabet(code_points(" \ufffd很不好错差"))
    counts = blend((1, count_texts(alphabet, {"很好": 3.0, "很差": 1.0, "不错": 2.0}, gap=" ")))
    unigrams, (bigrams, trigrams) = additive_weights(counts, len(alphabet.characters))

    def chance(text):
        ids = alphabet.encode(f" {text} ")
        pairs, triples = pack([ids[:-1], ids[1:]]), pack([ids[:-2], ids[1:-1], ids[2:]])
        return np.exp(unigrams[ids].sum() + bigrams.of(pairs).sum() + trigrams.of(triples).sum())

    assert chance("很好") / chance("很差") == pytest.approx(3, rel=0.01)
    assert 0 < chance("很错") < chance("很差") / 1000
