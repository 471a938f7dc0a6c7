SERVERS_VENV := .venv-servers

.PHONY: test-servers

$(SERVERS_VENV)/.installed: tools/servers/requirements.txt
	$(PYTHON) -m venv $(SERVERS_VENV)
	$(SERVERS_VENV)/bin/pip install --quiet --disable-pip-version-check --no-deps --no-compile --requirement $<
	touch $@

test-servers: dev $(SERVERS_VENV)/.installed ## test the dialects against real MLServer and MLflow processes
	$(BIN)/pytest --quiet tests/victims/real_servers.py
