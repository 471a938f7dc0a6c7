.PHONY: man
man: setup ## write man/ again from the commands' options
	$(BIN)/python -m tools.man.pages
