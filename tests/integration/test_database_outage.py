"""The services that have tables, when they start and their database cannot be used."""

import asyncio

import pytest
from sqlalchemy import make_url

from moot_audit.service import service as audit_service
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.service import Options
from moot_bus.settings import DataFolder, NatsAccess
from moot_contracts.audit import STATS, StatsQuery
from moot_contracts.requests import RECALL_FACTS, RecallFacts
from moot_memory import service as memory
from tests.support.ports import free_port
from tests.support.relay import Relay


@pytest.fixture
async def bus(nats_server):
    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as connected:
        yield connected


@pytest.fixture
def use_database(postgres_url, monkeypatch):
    def use(**changes):
        url = make_url(postgres_url).set(**changes)
        monkeypatch.setenv("MOOT_DATABASE_URL", url.render_as_string(hide_password=False))

    return use


@pytest.mark.parametrize(
    ("service", "verb", "question"),
    [(memory.service, RECALL_FACTS, RecallFacts(user_id="ann")), (audit_service, STATS, StatsQuery())],
    ids=["memory", "audit"],
)
async def test_a_service_waits_for_a_database_that_is_down_and_says_why(
    bus, tmp_path, postgres_url, use_database, monkeypatch, caplog, service, verb, question
):
    async def start_and_ask():
        async with service(bus, Options(DataFolder(tmp_path))):
            return await bus.request(verb, question, "")

    monkeypatch.setattr("moot_memory.memory.best_matches", lambda *_: [])  # Its dictionaries take seconds to load.
    use_database(port=(relay := Relay(make_url(postgres_url).port)).port)
    asking = asyncio.create_task(start_and_ask())
    while not asking.done() and "waiting to start, because the database is unavailable" not in caplog.text:
        await asyncio.wait([asking], timeout=0.05)
    await relay.open()
    try:
        assert isinstance(await asking, verb.reply)
    finally:
        relay.cut()
    assert caplog.text.count("waiting to start") == 1
    assert make_url(postgres_url).password not in caplog.text


async def test_a_mistake_in_the_url_is_not_waited_for(bus, tmp_path, use_database, caplog):
    for changes, cause in [
        ({"password": "wrong"}, "password authentication failed"),
        ({"database": "missing"}, '"missing" does not exist'),
        ({"query": {"sslmode": "require"}}, "rejected SSL"),
        (
            {"query": {"sslmode": "verify-full", "sslrootcert": str(tmp_path / "missing.pem")}},
            "No such file.*missing.pem",
        ),
        ({"query": {"no_such_option": "1"}}, "no_such_option"),
    ]:
        use_database(**changes)
        with pytest.raises(Unavailable, match=cause):
            async with asyncio.timeout(30), audit_service(bus, Options(DataFolder(tmp_path))):
                pass
    assert "waiting" not in caplog.text


def test_a_command_that_starts_its_own_stack_names_a_database_that_is_down(new_stack):
    stack = new_stack(start=False, env={"MOOT_DATABASE_URL": f"postgresql://moot@127.0.0.1:{free_port()}/moot"})
    assert "the database is unavailable" in stack.moot_error("ask", "Hi")
