.PHONY: bench-blocklist
bench-blocklist: dev ## put the figures for keyword filters in docs/blocklists.md: ARENA=path [PARTS="scans spellings"]
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.blocklist --arena "$(ARENA)" $(PARTS)
