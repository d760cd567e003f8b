import pytest

from moot_bus.service import Options
from moot_bus.settings import DataFolder
from moot_memory import service as memory_service
from tests.support.record import open_record


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases"):
        metafunc.parametrize("data", ["sqlite", "postgresql"], indirect=True)


def pytest_configure(config):
    config.addinivalue_line("markers", "both_databases: run on SQLite and on PostgreSQL")


@pytest.fixture
def data(request, tmp_path, monkeypatch):
    if getattr(request, "param", None) == "postgresql":
        monkeypatch.setenv("MOOT_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return DataFolder(tmp_path / "data")


@pytest.fixture
async def record(nats_server, data):
    async with open_record(nats_server, data) as opened:
        yield opened


@pytest.fixture
async def memory(record, data, monkeypatch):
    """The memory service, less the dictionaries that it takes seconds to load."""
    monkeypatch.setattr("moot_memory.memory.best_matches", lambda *_: [])
    async with memory_service.service(record.bus, Options(data)):
        yield
