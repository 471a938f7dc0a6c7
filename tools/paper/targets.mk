.PHONY: demo-model paper

demo-model: dev ## retrain share/demo (ARENA=folder)
	OMP_NUM_THREADS=1 $(BIN)/argot-train --force --output share/demo $(ARENA)/data/reviews.train.jsonl.gz

# Sample sizes: the texts of a scan, of a scan with ten times the queries, and of each news class.
PAPER_TEXTS ?= 200
PAPER_THOROUGH_TEXTS ?= 60
PAPER_NEWS_TEXTS ?= 5
BERT_LAYERS ?= 2
BERT_TEXTS ?= 8000

paper: dev ## reproduce the paper and the hardening figures in docs/ (ARENA=folder; PAPER_ONLY=table-2 for a part)
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.paper --arena "$(ARENA)" $(PAPER_ONLY:%=--only %) \
	  --texts $(PAPER_TEXTS) --thorough-texts $(PAPER_THOROUGH_TEXTS) --news-texts $(PAPER_NEWS_TEXTS) \
	  --bert-layers $(BERT_LAYERS) --bert-texts $(BERT_TEXTS)
