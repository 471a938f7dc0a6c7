.PHONY: demo-model

demo-model: dev ## retrain share/demo (ARENA=the arena's folder)
	OMP_NUM_THREADS=1 $(BIN)/argot-train --force --output share/demo $(ARENA)/data/reviews.train.jsonl.gz
