import pytest

from tests.victims import toy
from tests.victims.support import REVIEWS, assert_all_failed, rank

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

POSITIONS = 32


def save_tiny_bert(folder, architecture, **settings):
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *dict.fromkeys(toy.GOOD + toy.BAD)]
    (folder / "vocab.txt").write_text("\n".join(tokens), encoding="utf-8")
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        max_position_embeddings=POSITIONS,
        initializer_range=1.0,
        id2label=dict(enumerate(toy.LABELS)),
        **sizes | settings,
    )
    torch.manual_seed(0)
    architecture(config).save_pretrained(folder)


@pytest.mark.parametrize("problem_type", ["single_label_classification", "multi_label_classification"])
def test_scores_are_those_of_the_transformers_pipeline(tmp_path, problem_type):
    save_tiny_bert(tmp_path, transformers.BertForSequenceClassification, problem_type=problem_type)
    result = rank(f"hf:{tmp_path}", records=[*REVIEWS, {"text": toy.BAD * 10}])
    assert result.stderr == ""
    assert len(result.records) == 4
    pipeline = transformers.pipeline("text-classification", str(tmp_path), device="cpu")
    for record in result.records:
        pairs = pipeline(record["text"], top_k=None, truncation=True, max_length=POSITIONS)
        assert record["prediction"]["scores"] == pytest.approx({p["label"]: p["score"] for p in pairs}, abs=1e-5)
        verdict = "flagged" if pairs[0]["score"] >= 0.5 else "unflagged"
        assert record["prediction"]["label"] == (verdict if "multi" in problem_type else pairs[0]["label"])


def test_a_model_with_no_trained_head_is_refused(tmp_path):
    save_tiny_bert(tmp_path, transformers.BertModel)
    assert_all_failed(rank(f"hf:{tmp_path}", "--retries", 0, status=1), "not a trained classifier")
