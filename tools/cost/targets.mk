.PHONY: cost-rule
cost-rule: dev ## refit --dry-run's likely cost, after the search changes, and check it on real bills (needs ARENA=path)
	rm -rf build/cost
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.cost.fit $(ARENA) build/cost
