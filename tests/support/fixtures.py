"""The pytest plugin that gives tests real servers, and keeps them from a real model."""

import os
from collections.abc import Iterator

import pytest

from tests.support.model_server import ModelServer
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresServer


def _remove_settings() -> None:
    for name in list(os.environ):
        if name.startswith(("ANTHROPIC_", "MOOT_")) and name != "MOOT_NATS_SERVER":
            del os.environ[name]


def pytest_configure() -> None:
    """Before collection, so that fixtures of any scope, and the processes they start, see no real key."""
    _remove_settings()


@pytest.fixture(autouse=True)
def _no_real_model() -> None:
    """Again for each test, because code under test may have loaded a `.env` into this process."""
    _remove_settings()


@pytest.fixture
def nats_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[NatsServer]:
    server = NatsServer(tmp_path_factory.mktemp("nats")).start()
    yield server
    server.kill()


@pytest.fixture
def model() -> Iterator[ModelServer]:
    """Fails the test if it sent a request that the API would refuse, unless it cleared `refusals`."""
    server = ModelServer().start()
    yield server
    server.stop()
    assert server.refusals == [], "the model server refused a request"
    assert server.script_errors == [], "the model's script raised:\n" + "\n".join(server.script_errors)


@pytest.fixture(scope="session")
def postgres_server() -> Iterator[PostgresServer]:
    server = PostgresServer().start()
    yield server
    server.stop()


@pytest.fixture
def postgres_url(postgres_server: PostgresServer) -> Iterator[str]:
    with postgres_server.database() as url:
        yield url
