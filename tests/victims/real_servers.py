"""The dialects against real MLServer and MLflow processes. `make test-servers` installs those and runs this file."""

import contextlib
import os
import signal
import socket
import subprocess
from pathlib import Path

import httpx
import pytest

from tests.commands import ROOT
from tests.victims import toy
from tests.victims.support import assert_all_failed, assert_toy_predictions, attack, rank, wait_until

SERVERS = ROOT / ".venv-servers" / "bin"
ENVIRONMENT = os.environ | {"PATH": f"{SERVERS}{os.pathsep}{os.environ['PATH']}", "MLFLOW_DISABLE_TELEMETRY": "true"}
NAMES = ("--labels", "negative,positive")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return str(probe.getsockname()[1])


@contextlib.contextmanager
def running(command, folder, health_url, **variables):
    def is_ready():
        assert process.poll() is None
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(health_url, trust_env=False).is_success

    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT | variables, start_new_session=True) as process:
        try:
            wait_until(is_ready, 300)
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    script = Path(__file__).with_name("served_models.py")
    subprocess.run([SERVERS / "python", script], cwd=folder, env=ENVIRONMENT, check=True)
    return folder


@pytest.fixture(scope="module")
def mlserver(models):
    ports = {f"MLSERVER_{kind}_PORT": free_port() for kind in ("HTTP", "GRPC", "METRICS")}
    url = f"http://127.0.0.1:{ports['MLSERVER_HTTP_PORT']}/v2/models/toy"
    variables = ports | {"MLSERVER_HOST": "127.0.0.1", "MLSERVER_PARALLEL_WORKERS": "0"}
    with running([SERVERS / "mlserver", "start", "mlserver"], models, f"{url}/ready", **variables):
        yield f"{url}/infer"


@contextlib.contextmanager
def mlflow(models, method):
    port = free_port()
    options = ["--model-uri", method, "--env-manager", "local", "--host", "127.0.0.1", "--port", port]
    with running([SERVERS / "mlflow", "models", "serve", *options], models, f"http://127.0.0.1:{port}/ping"):
        yield f"http://127.0.0.1:{port}/invocations"


def assert_attacks_are_true(*victim):
    attacks = [record["attack"] for record in attack(*victim, records=toy.corpus(10)).records]
    assert {toy.label(each["text"]) for each in attacks if each["status"] == "success"} == {"positive"}


def test_mlserver_labels(mlserver):
    assert_toy_predictions(rank(mlserver, "--dialect", "oip").records, scores=False)


def test_mlserver_probabilities(mlserver):
    victim = (mlserver, "--dialect", "oip", "--param", "output=predict_proba", *NAMES)
    assert_toy_predictions(rank(*victim).records)
    assert_toy_predictions(rank(*victim, "--batch-size", 1).records)
    assert_attacks_are_true(*victim)


def test_mlserver_without_its_dialect(mlserver):
    assert_all_failed(rank(mlserver, status=1), "is --dialect right?")


def test_mlflow_labels(models):
    with mlflow(models, "predict") as url:
        assert_toy_predictions(rank(url, "--dialect", "mlflow").records, scores=False)
        assert_attacks_are_true(url, "--dialect", "mlflow")
        assert_all_failed(rank(url, status=1), "is --dialect right?")


def test_mlflow_probabilities(models):
    with mlflow(models, "predict_proba") as url:
        assert_toy_predictions(rank(url, "--dialect", "mlflow", *NAMES).records)
        assert_attacks_are_true(url, "--dialect", "mlflow", *NAMES)
