import contextlib

import pytest

from tests.victims.server import Server


@pytest.fixture
def serve():
    with contextlib.ExitStack() as servers:
        yield lambda *arguments: servers.enter_context(Server(*arguments))


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.delenv("ARGOT_API_KEY", raising=False)
