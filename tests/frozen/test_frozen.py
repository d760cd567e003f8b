"""Data that earlier versions wrote opens, and reads as it did then. When this fails, mend the code, not the data."""

import gzip
import json
from base64 import b64decode
from itertools import filterfalse
from pathlib import Path

import asyncpg
import pytest

from moot_agents.replay import request_of
from moot_audit.comparison import verify
from moot_audit.importing import import_export
from moot_audit.index.listing import list_conversations
from moot_audit.restoring import restore
from moot_audit.stats import compute_stats
from moot_bus.settings import DataFolder
from moot_contracts.audit import StatsQuery
from moot_contracts.events import Event, parse_event
from moot_contracts.search import ConversationQuery
from moot_contracts.subjects import EVENTS, conversation_of, is_sandbox, key_of, partition_of
from moot_log.cursor import scan_all
from moot_log.transcript import Transcriber
from moot_memory.projection import Projection
from tests.support.record import open_record

HERE = Path(__file__).parent
VERSIONS = sorted(path.parent.name for path in HERE.glob("*/shown.json.gz"))

every_version = pytest.mark.parametrize("version", VERSIONS)


def frozen(version, name):
    return gzip.decompress((HERE / version / f"{name}.gz").read_bytes())


def narrowed(now, then):
    """What is shown now, less the fields that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: narrowed(now.get(key), value) for key, value in then.items()}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


async def check_conversations(record, shown):
    for key, expected in shown["transcripts"].items():
        events = [parse_event(each) async for each in record.log.read(key)]
        assert [event.type for event in events if type(event) is Event] == []
        (transcriber := Transcriber(key)).add(event for event in events if event.seq <= expected["seq"])
        assert narrowed(transcriber.result().as_json(), expected) == expected
    async with record.log.open(shown["erased"]) as erased, record.log.open(shown["waiting"]) as waiting:
        assert erased.state.erased
        assert waiting.state.turn.own_run.awaits
    assert (await verify(record.copy)).findings == []
    await record.copy.index.catch_up()
    async with record.copy.database.transaction() as connection:
        listed = (await list_conversations(connection, ConversationQuery(limit=100))).conversations
    assert {*filterfalse(is_sandbox, shown["transcripts"])} <= {each.conversation_id for each in listed}
    assert shown["erased"] not in {each.conversation_id for each in listed}
    stats = await compute_stats(record.copy.database, StatsQuery())
    # Release 0.1.0 showed a form as the work of an agent and a release named "(none)", which was a fault.
    by = {
        name: {key: row for key, row in rows.items() if key != "(none)"} for name, rows in shown["stats"]["by"].items()
    }
    expected = shown["stats"] | {"by": by}
    assert narrowed(stats.as_json(), expected) == expected


async def check_the_rest(record, data, shown):
    await record.bus.routes.refresh()
    assert narrowed(record.bus.routes.table.as_json(), shown["routes"]) == shown["routes"]
    async with Projection.open(record.bus, data) as memory:
        for user, expected in shown["memory"].items():
            assert narrowed([fact.as_json() for fact in await memory.facts(key_of(user))], expected) == expected
    for key, seqs in shown["modelCalls"].items():
        for seq in seqs:
            assert (await request_of(record.log, key, seq))["messages"]


async def load_streams(record, version, only=""):
    for each in json.loads(frozen(version, "streams.json")):
        if each["subject"].startswith(only):
            if each["subject"].startswith(f"{EVENTS}-"):
                await record.log.bus.partitions.grow_to(partition_of(conversation_of(each["subject"])) + 1)
            await record.bus.js.publish(each["subject"], b64decode(each["base64"]), headers=each["headers"] or None)


def test_some_version_is_frozen():
    assert VERSIONS


@every_version
@pytest.mark.parametrize("source", ["streams", "export"])
async def test_an_earlier_log_reads_as_it_did(nats_server, tmp_path, version, source):
    shown = json.loads(frozen(version, "shown.json"))
    async with open_record(nats_server, data := DataFolder(tmp_path / "data")) as record:
        if source == "streams":
            await load_streams(record, version)
        else:
            (tmp_path / "export.jsonl").write_bytes(frozen(version, "export.jsonl"))
            await import_export(record.log, tmp_path / "export.jsonl")
        await check_conversations(record, shown)
        await check_the_rest(record, data, shown)


@every_version
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
async def test_an_earlier_database_opens_and_refills_a_log(
    nats_server, tmp_path, monkeypatch, postgres_url, version, database
):
    (data := DataFolder(tmp_path / "data")).create()
    if database == "sqlite":
        for name in ("audit.db", "memory.db"):
            (data.path / name).write_bytes(frozen(version, name))
    else:
        connection = await asyncpg.connect(postgres_url)
        await connection.execute(frozen(version, "postgres.sql").decode())
        await connection.close()
        monkeypatch.setenv("MOOT_DATABASE_URL", postgres_url)
    shown = json.loads(frozen(version, "shown.json"))
    async with open_record(nats_server, data) as record:
        await restore(record.copy)
        await check_conversations(record, shown)
        await load_streams(record, version, only="$KV.")
        await check_the_rest(record, data, shown)


@every_version
async def test_an_earlier_log_grows_to_four_partitions_unchanged(nats_server, tmp_path, monkeypatch, version):
    shown, data = json.loads(frozen(version, "shown.json")), DataFolder(tmp_path / "data")
    async with open_record(nats_server, data) as record:
        await load_streams(record, version)
        await record.copy.catch_up()
        before = [each[:3] async for each in scan_all(record.log)]
    monkeypatch.setenv("MOOT_LOG_PARTITIONS", "4")
    async with open_record(nats_server, data) as record:
        await check_conversations(record, shown)
        await check_the_rest(record, data, shown)
        new = set()
        while len(set(map(partition_of, new))) < 4:
            new.add(key := await record.create())
            await record.turn(key, "Hello")
        assert [each[:3] async for each in scan_all(record.log) if each.conversation_id not in new] == before
        assert (await verify(record.copy)).ok
