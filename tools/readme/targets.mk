.PHONY: readme
readme: setup ## copy the headline figures from docs/benchmarks.md into both READMEs
	$(BIN)/python -m tools.readme.headline
