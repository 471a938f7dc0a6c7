.PHONY: demo-model paper bert bert-models bert-plain bert-hardened bert-figures

demo-model: dev ## retrain share/demo (ARENA=folder)
	OMP_NUM_THREADS=1 $(BIN)/argot-train --force --output share/demo $(ARENA)/data/reviews.train.jsonl.gz

# Sample sizes: the texts of a scan, of the costlier scans of the defences, and of each news class.
PAPER_TEXTS ?= 200
PAPER_DEFENCE_TEXTS ?= 80
PAPER_NEWS_TEXTS ?= 3

paper: dev ## reproduce the paper and the hardening figures in docs/ (ARENA=folder; PAPER_ONLY=table-2 for a part)
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.paper --arena "$(ARENA)" $(PAPER_ONLY:%=--only %) \
	  --texts $(PAPER_TEXTS) --defence-texts $(PAPER_DEFENCE_TEXTS) --news-texts $(PAPER_NEWS_TEXTS)

# The sizes suit one core. With a GPU, try BERT_OPTIONS= BERT_TRAINING_TEXTS=24608.
BERT_OPTIONS ?= --layers 2 --epochs 1 --batch-size 16 --learning-rate 0.0001 --max-length 64 --validation 0
BERT_TRAINING_TEXTS ?= 6000
BERT_TEXTS ?= 100
BERT_MODELS ?= build/bert
BERT_CORPUS = "$(ARENA)/data/moderation.train.jsonl.gz"
TRAIN_BERT = gzip -dc $(BERT_CORPUS) | shuf -n $(BERT_TRAINING_TEXTS) --random-source=$(BERT_CORPUS) | \
  $(BIN)/argot-train --force $(BERT_OPTIONS)

bert: bert-models ## fine-tune BERT, harden it, and measure both (ARENA=folder)
	$(MAKE) bert-figures

bert-models: bert-plain ## only the training of `bert`, into BERT_MODELS
	$(MAKE) bert-hardened

bert-plain: dev
	$(TRAIN_BERT) --base hf:google-bert/bert-base-chinese --output "$(BERT_MODELS)/plain"

bert-hardened: dev
	$(TRAIN_BERT) --base "hf:$(BERT_MODELS)/plain" --output "$(BERT_MODELS)/hardened" \
	  --pinyin --glyph --adversarial attacks --adversarial-weight 2

bert-figures: dev ## only the measuring of `bert`, with a fresh attack on BERT_TEXTS comments
	$(BIN)/python -m tools.paper.hardened_bert --arena "$(ARENA)" --models "$(BERT_MODELS)" --texts $(BERT_TEXTS)
