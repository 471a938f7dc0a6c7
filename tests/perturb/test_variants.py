"""argot-perturb --variants."""

from itertools import pairwise
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.language.edits import Edit, apply_edits, perturbation
from argot_cli.language.segmentation import load_segmenter
from argot_cli.search.variants import VariantMaker
from argot_cli.transformations.kinds import DEFAULT_KINDS
from tests.commands import run
from tests.perturb.support import REVIEWS, candidates_for, perturber, readability
from tests.perturb.test_candidates import edits_of, texts


def vary(originals, count=1, rate=0.1, seed=0, **options):
    maker = VariantMaker(perturber(**options), load_segmenter(), count, rate, seed)
    return maker.vary([maker.prepare(text, {}) for text in originals])


def test_variants_keep_the_label_and_list_their_edits():
    record = {"id": 7, "text": REVIEWS[0], "label": "positive", "prediction": {"label": "positive", "queries": 1}}
    segmented = run("argot-segment", stdin=[record]).stdout
    variants = run("argot-perturb", "--variants", 5, stdin=segmented).records
    assert len({REVIEWS[0], *(variant["text"] for variant in variants)}) == 6
    for index, variant in enumerate(variants):
        edits = variant["variant"].pop("edits")
        assert all(REVIEWS[0][edit["start"] : edit["end"]] == edit["from"] for edit in edits)
        text = apply_edits(REVIEWS[0], [Edit(edit["start"], edit["end"], edit["to"], edit["kind"]) for edit in edits])
        assert variant == {
            "id": 7,
            "text": text,
            "label": "positive",
            "variant": {"index": index, "original": REVIEWS[0]},
        }


def test_a_records_own_candidates_are_the_only_ones_used():
    words = [
        {"text": "服务", "start": 0, "end": 2, "candidates": []},
        {"text": "太差", "start": 2, "end": 4, "candidates": [{"text": "太查"}]},
    ]
    variants = run("argot-perturb", "--variants", 2, stdin=[{"text": "服务太差", "words": words}]).records
    assert [variant["text"] for variant in variants] == ["服务太查"] * 2


@pytest.mark.parametrize("rate", [0.03, 0.06])
def test_the_rate_is_met_on_average(rate):
    text = "".join(REVIEWS)
    rates = [perturbation(text, apply_edits(text, edits)) for edits in vary([text], 40, rate)[0]]
    assert fmean(rates) == pytest.approx(rate, rel=0.12)


def test_readability_comes_before_the_rate():
    text = "".join(REVIEWS)
    usual, lax = (vary([text], 1, 0.4, min_readability=limit)[0][0] for limit in (0.8, 0))
    assert perturbation(text, apply_edits(text, usual)) < 0.3 < perturbation(text, apply_edits(text, lax))


def test_every_kind_turns_up():
    made = vary(["交通方便，孩子很喜欢这里", "没事就来工作，水很干净"], 600, 0.3, min_readability=0.5)
    assert {edit.kind for variants in made for edits in variants for edit in edits} == set(DEFAULT_KINDS)


def test_the_seed_decides():
    assert vary(REVIEWS, seed=1) == vary(REVIEWS, seed=1) != vary(REVIEWS, seed=-(2**70))


def test_a_text_with_nothing_to_edit_is_repeated():
    assert vary(["", "hello", "服务"], 2, protect=("^服务$",)) == [[[], []]] * 3


@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from([0.1, 0.5, 1]))
def test_variants_are_readable_and_do_not_depend_on_the_other_texts(originals, rate):
    for text, variants in zip(originals, vary(originals, 2, rate), strict=True):
        assert [variants] == vary([text], 2, rate)
        candidates = candidates_for(text)
        for edits in variants:
            assert all(left.end <= right.start for left, right in pairwise(edits))
            assert readability(text, list(map(edits_of(candidates).index, edits))) >= 0.8


def test_a_short_text_gets_the_same_variants_alone_and_beside_a_long_one():
    assert vary(["服务太差"], 110)[0] == vary(["服务太差", "".join(REVIEWS) * 6], 110)[0]
