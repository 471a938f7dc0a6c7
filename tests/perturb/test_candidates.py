"""What holds for the candidates of any text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from argot_cli.constraints.candidate_fields import add_candidates
from argot_cli.constraints.spec import PerturbSpec
from argot_cli.errors import RecordError
from argot_cli.language.edits import apply_edits, distance
from argot_cli.language.segmentation import cut_words, load_segmenter
from tests.commands import run
from tests.perturb.support import REVIEWS, candidates_for, perturber

PIECES = [
    *"".join(REVIEWS).split("，"),
    "品質很差",
    "哈哈哈",
    "好",
    "𠮷",
    "🙂",
    "\u2028",
    "3天",
    "ok",
    " ",
    "\0",
    ">>‹……",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6).map("".join)


def words_in(text):
    return cut_words(text, load_segmenter())


def edits_of(candidates):
    return [candidates.edit(row) for row in range(len(candidates))]


@given(texts)
def test_each_row_is_a_real_readable_edit(text):
    candidates = candidates_for(text, "all")
    assert list(candidates.start) == sorted(candidates.start)
    for row, edit in enumerate(edits_of(candidates)):
        assert candidates.cost[row] == distance(text[edit.start : edit.end], edit.to) > 0
        assert (candidates.first[row], candidates.last[row]) == (ord(edit.to[0]), ord(edit.to[-1]))
        assert 0 < candidates.similarity[row] <= 1
        assert 0.8 <= candidates.readability[row] <= 1


@given(texts, st.randoms())
def test_another_edit_never_makes_a_text_more_readable(text, random):
    candidates = candidates_for(text, "all")
    selector, rows, free = perturber("all").selector(text, candidates), [], 0
    for row in range(len(candidates)):
        if candidates.start[row] >= free and random.random() < 0.1:
            rows.append(row)
            free = candidates.end[row]
    for row in rows:
        assert selector.readability(set(rows) - {row}) >= selector.readability(rows) - 1e-6


def judgements(candidates):
    return dict(zip(edits_of(candidates), np.transpose(candidates.judged).tolist(), strict=True))


@given(texts)
def test_candidates_read_back_give_the_same_candidates(text):
    words, candidates = words_in(text), candidates_for(text, "all")
    spans = add_candidates(words, candidates)
    again = perturber("all").candidates(text, words, spans)
    assert judgements(again) == judgements(candidates)
    assert not again.trusted.any()


@given(st.lists(texts, max_size=4))
def test_texts_judged_together_get_the_candidates_that_they_get_alone(several):
    together = perturber("all").candidate_sets([perturber("all").prepare(text, words_in(text)) for text in several])
    for text, candidates in zip(several, together, strict=True):
        alone = candidates_for(text, "all")
        assert edits_of(candidates) == edits_of(alone)
        assert np.array_equal(candidates.judged, alone.judged)


def test_a_long_text_is_judged_as_its_sentences_are():
    sentence = "。" + REVIEWS[0]
    one, many = candidates_for(sentence), candidates_for(sentence * 700)
    assert np.array_equal(many.readability, np.tile(one.readability, 700))


def test_one_endless_word_is_edited_character_by_character():
    text = "服务很差" * 5000
    candidates = perturber().candidates(text, cut_words(text, lambda whole: [whole]))
    assert set(candidates.end - candidates.start) == {1}


def named(*candidates, kinds=(), **options):
    words = [{"text": "服务", "start": 0, "end": 2, "candidates": list(candidates)}]
    return perturber(*kinds, **options).candidates("服务", words)


def test_a_users_own_candidates_are_taken_on_trust():
    candidates = named(
        {"text": "服w"}, {"text": "服", "kind": "cut", "similarity": 0.1}, {"text": "服务"}, min_readability=0.9
    )
    assert {apply_edits("服务", [edit]): edit.kind for edit in edits_of(candidates)} == {"服w": "custom", "服": "cut"}
    assert min(candidates.readability) >= 0.9


def test_protect_and_kinds_still_apply_to_them():
    own = [{"text": "福务", "kind": "pinyin"}, {"text": "务服", "kind": "shuffle"}]
    assert named(*own, kinds=["shuffle"]).to == ["务服"]
    assert named(*own, protect=("务",)).to == ["福"]


@pytest.mark.parametrize(
    "candidate", ["福务", {}, {"text": ""}, {"text": 1}, {"text": "福", "kind": 1}, {"text": "福", "similarity": 2}]
)
def test_a_malformed_candidate_is_a_record_error(candidate):
    with pytest.raises(RecordError, match="candidates of '服务'"):
        named(candidate)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text("加我微信,+v,加我薇信\n微信,vx\n", encoding="utf-8")
    return "--kinds=custom", "--table", tmp_path / "table.csv"


def test_an_edit_may_span_several_words(table):
    (record,) = run("argot-perturb", *table, stdin=[{"text": "快加我微信吧"}]).records
    assert record["candidates"] == [{"start": 1, "end": 5, "text": "+v", "kind": "custom", "similarity": 1.0}]
    assert {each["text"] for word in record["words"] for each in word["candidates"]} == {"薇信", "vx"}
    assert run("argot-perturb", *table, stdin=[record]).records == [record]
    for source in (record, {"text": record["text"]}):
        variants = run("argot-perturb", *table, "--variants=40", stdin=[source]).records
        assert {variant["text"] for variant in variants} == {"快+v吧", "快加我薇信吧", "快加我vx吧"}


def test_a_vetoed_or_protected_span_is_not_used(table):
    (record,) = run("argot-perturb", *table, stdin=[{"text": "快加我微信吧"}]).records
    assert run("argot-perturb", *table, stdin=[record | {"candidates": []}]).records[0]["candidates"] == []
    assert "candidates" not in run("argot-perturb", *table, "--protect=我", stdin=[{"text": "快加我微信吧"}]).records[0]


@pytest.mark.parametrize("span", [{"start": 1, "end": 9}, {"start": 1, "end": 1}, {"start": -1, "end": 1}])
def test_a_span_outside_the_text_is_a_record_error(span):
    with pytest.raises(RecordError, match="a later 'end', from 0 to 4"):
        perturber().candidates("加我微信", words_in("加我微信"), [span | {"text": "v"}])


def test_candidates_stay_the_same_when_the_table_of_suggestions_is_full(monkeypatch):
    monkeypatch.setattr("argot_cli.transformations.generator._MOST_SUGGESTIONS", 1000)
    forgetful = PerturbSpec().load()
    for text in REVIEWS * 2:
        candidates = forgetful.candidates(text, cut_words(text, load_segmenter()))
        assert edits_of(candidates) == edits_of(candidates_for(text))
