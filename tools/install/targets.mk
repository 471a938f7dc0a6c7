.PHONY: test-install
test-install: dev ## install a wheel, and the last commit by git+file://, and run the demo from each
	PYTHON=$(PYTHON) $(BIN)/pytest --quiet --capture=no tests/product/installs.py
