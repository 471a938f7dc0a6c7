"""Algorithm 1 and the Siamese network, on a few characters."""

from pathlib import Path

import numpy as np
import pytest
import torch

from tools.tables import glyph_candidates, siamese
from tools.tables.glyph_candidates import Candidates
from tools.tables.glyph_likeness import Likeness
from tools.tables.glyph_pictures import MICRO_HEI, SANS, draw
from tools.tables.lookalikes import quality, read_split
from tools.tables.sources import Decomposition

PARTS = {"清": "氵青", "请": "讠青", "晴": "日青", "河": "氵可", "江": "氵工", "红": "纟工", "荷": "艹何", "何": "亻可"}
CHARACTERS = [*PARTS, *"青可木林森"]

needs_fonts = pytest.mark.skipif(
    not all(any(Path("/").glob(font.pattern)) for font in (SANS, MICRO_HEI)),
    reason="needs Debian's fonts-noto-cjk and fonts-wqy-microhei",
)


@pytest.fixture
def candidates(monkeypatch):
    table = {whole: Decomposition("a", tuple(parts)) for whole, parts in PARTS.items()}
    table |= {"林": Decomposition("ra", ("木",)), "森": Decomposition("r3tr", ("木",))}
    monkeypatch.setattr(glyph_candidates, "decompositions", lambda: table)
    return Candidates(CHARACTERS)


@pytest.mark.parametrize(
    ("character", "found"), [("清", "请晴河江青"), ("青", "清请晴"), ("荷", "何"), ("林", "木森"), ("红", "江")]
)
def test_a_component_is_replaced_deleted_or_added(candidates, character, found):
    assert candidates.of(character) == sorted(found)


def test_no_held_out_character_is_trained_on(tmp_path):
    groups = tmp_path / "groups.txt"
    groups.write_text("\n".join(chr(0x4E00 + n) + chr(0x4E01 + n) + "?" for n in range(50)), encoding="utf-8")
    training, held_out = read_split(groups, {chr(0x4E00 + n) for n in range(60)}, seed=1)
    assert len(training) > len(held_out) > 10
    assert held_out.keys().isdisjoint(set(training).union(*training.values()))
    assert "?" not in {*training, *held_out}


def test_quality_is_that_of_the_mates_places(candidates):
    def rank(character, others):
        return np.array([-"河请江晴青".index(other) for other in others])

    assert quality(rank, {"清": {"请", "晴"}, "木": {"清"}}, candidates) == (1, 0, 0.5, 0.5)


@needs_fonts
def test_the_shipped_network_prefers_the_main_component_to_the_radical():
    likeness = Likeness(CHARACTERS)
    same_side, same_radical, unrelated = likeness.by_network("清", "请河森")
    assert same_side > 0.9 > 0.5 > max(same_radical, unrelated)


@needs_fonts
def test_training_learns_the_list_and_the_export_agrees(candidates, tmp_path, monkeypatch):
    monkeypatch.setattr(siamese, "TRIPLES_A_STEP", 4)
    monkeypatch.setattr(siamese, "unihan", lambda part, field: {})
    mates = {"清": {"河"}, "河": {"清"}}
    twin = siamese.train(CHARACTERS, mates, candidates, steps=25, seed=0)
    assert [layer.out_channels for layer in twin.modules() if isinstance(layer, torch.nn.Conv2d)] == [64, 128, 128]
    siamese.export(twin, tmp_path / "twin.onnx")
    listed, unlisted = scores = Likeness(CHARACTERS, tmp_path / "twin.onnx").by_network("清", "河请")
    assert listed > unlisted
    features, midpoint = twin(torch.from_numpy(draw("清河请")))
    expected = torch.sigmoid(midpoint - (features[1:] - features[0]).norm(dim=1))
    assert scores == pytest.approx(expected.tolist(), abs=1e-3)
