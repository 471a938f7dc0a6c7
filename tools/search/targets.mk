.PHONY: fit-search
fit-search: dev ## fit the guided search's salience table, and print its best parameters (needs ARENA=path)
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.search --arena "$(ARENA)"
