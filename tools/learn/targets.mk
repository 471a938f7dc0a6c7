.PHONY: bench-learn
bench-learn: setup ## measure what --learned gives a scan, into docs/learn.md (needs ARENA=path)
	PATH="$(abspath $(BIN)):$$PATH" OMP_NUM_THREADS=1 $(BIN)/python -m tools.learn.measure $(ARENA)
