# Each name is a module in this folder. They are built in this order: later ones read earlier tables.
TABLE_BUILDERS := readings split interchangeable glyph synonym homophones emoji variant twins \
	meaning.connotation meaning.groups meaning.function_words meaning.amounts meaning.names meaning.word_classes
# Not the spam corpus, whose licence is non-commercial.
NGRAM_CORPORA := moderation news reviews titles

.PHONY: tables
tables: dev ## rebuild share/tables from registry packages; with ARENA=path, the n-gram model too (see CONTRIBUTING.md)
	$(BIN)/python -m tools.tables.script
	$(if $(ARENA),$(BIN)/python -m tools.tables.ngrams $(NGRAM_CORPORA:%=$(ARENA)/data/%.train.jsonl.gz))
	for builder in $(TABLE_BUILDERS); do $(BIN)/python -m tools.tables.$$builder || exit; done

.PHONY: siamese
siamese: dev ## retrain the network that ranks look-alikes, on the list LOOKALIKES=path; then run `make tables`
	$(BIN)/python -m tools.tables.siamese $(LOOKALIKES)
