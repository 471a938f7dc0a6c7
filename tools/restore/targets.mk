.PHONY: restorer bench-restore

restorer: dev ## rebuild share/restore, after the kinds or the tables change (needs ARENA=path LIBIME=source tarball)
	$(BIN)/python -m tools.restore.channel
	$(BIN)/python -m tools.restore.words --hold-out $(LIBIME) $(ARENA)/data
	$(BIN)/python -m tools.restore.fit $(ARENA)/data
	$(BIN)/python -m tools.restore.words $(LIBIME) $(ARENA)/data

bench-restore: dev ## put the restorer's figures in docs/restore.md: ARENA=path [PARTS="others speed ..."]
	rm -rf build/restore
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.restore.measure $(ARENA) $(PARTS)
