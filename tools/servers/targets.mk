SERVERS_VENV := .venv-servers

.PHONY: test-servers

# MLServer 1.7 declares Python 3.12 as its last, and runs on ours all the same.
$(SERVERS_VENV)/.installed: tools/servers/requirements.txt
	$(PYTHON) -m venv $(SERVERS_VENV)
	$(SERVERS_VENV)/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --ignore-requires-python --requirement $<
	touch $@

test-servers: dev $(SERVERS_VENV)/.installed ## test the dialects against real MLServer and MLflow processes
	$(BIN)/pytest --quiet tests/victims/real_servers.py
