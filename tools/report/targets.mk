.PHONY: messages picture bench-report

messages: setup ## add newly marked strings to the catalogues in share/locale/
	$(BIN)/python -m tools.report.messages

# The demo model is easy to fool, so the gate fails (status 3), as the picture is meant to show.
picture: dev ## redraw docs/report.png from the demo
	mkdir -p build
	$(BIN)/argot-attack --victim demo share/demo/reviews.jsonl | $(BIN)/argot-eval --quiet --html build/report.html \
		--within-queries 20 --max-success-rate 0.2 --min-accuracy 0.85 || test $$? = 3
	$(BIN)/python -m tools.report.picture build/report.html docs/report.png

bench-report: setup ## check argot-eval against the referee, and its baseline gate (needs ARENA)
	$(if $(ARENA),,$(error give the arena's path, as ARENA=path))
	$(BIN)/python -m tools.report.arena $(ARENA)
