.PHONY: demo-model paper bert bert-models bert-figures

demo-model: dev ## retrain share/demo (ARENA=folder)
	OMP_NUM_THREADS=1 $(BIN)/argot-train --force --output share/demo $(ARENA)/data/reviews.train.jsonl.gz

# Sample sizes: the texts of a scan, of the costlier scans of the defences, and of each news class.
PAPER_TEXTS ?= 200
PAPER_DEFENCE_TEXTS ?= 80
PAPER_NEWS_TEXTS ?= 3

paper: dev ## reproduce the paper and the hardening figures in docs/ (ARENA=folder; PAPER_ONLY=table-2 for a part)
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.paper --arena "$(ARENA)" $(PAPER_ONLY:%=--only %) \
	  --texts $(PAPER_TEXTS) --defence-texts $(PAPER_DEFENCE_TEXTS) --news-texts $(PAPER_NEWS_TEXTS)

BERT_BASE ?= google-bert/bert-base-chinese
BERT_LAYERS ?= 4
BERT_TEXTS ?= 200
BERT_MODELS ?= build/bert
TRAIN_BERT = $(BIN)/argot-train --force --base hf:$(BERT_BASE) --layers $(BERT_LAYERS) \
  "$(ARENA)/data/moderation.train.jsonl.gz"

bert: bert-models ## fine-tune BERT plainly and hardened, and measure both (ARENA=folder; wants a GPU)
	$(MAKE) bert-figures

bert-models: dev ## only the training of `bert`, into BERT_MODELS
	$(TRAIN_BERT) --output "$(BERT_MODELS)/plain"
	$(TRAIN_BERT) --output "$(BERT_MODELS)/hardened" --pinyin --glyph --adversarial attacks

bert-figures: dev ## only the measuring of `bert`, with a fresh attack on BERT_TEXTS comments
	$(BIN)/python -m tools.paper.hardened_bert --arena "$(ARENA)" --models "$(BERT_MODELS)" --texts $(BERT_TEXTS)
