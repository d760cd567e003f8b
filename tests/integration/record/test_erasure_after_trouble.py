"""An erasure goes by notes of where a person is. These are the ways in which the notes can fall behind."""

import asyncio
import contextlib
import shutil

import pytest

from moot_audit import tables
from moot_audit.erasure import erase_user, finish_erasures
from moot_audit.index.tables import texts
from moot_audit.restoring import restore
from moot_bus.service import Options
from moot_contracts import events as e
from moot_contracts.subjects import key_of
from moot_log.blobs import STREAM, list_objects
from moot_memory.service import service as memory_service
from tests.support.record import files_holding, open_record
from tests.support.record_index import add

MARKER = "zebra7731"


@contextlib.asynccontextmanager
async def with_memory(nats_server, data):
    async with open_record(nats_server, data) as record, memory_service(record.bus, Options(data)):
        yield record


@pytest.mark.parametrize("cure", ["none", "sweep", "restore"])
async def test_nats_was_put_back_and_grew_again_while_audit_was_down(nats_server, data, tmp_path, cure):
    async with open_record(nats_server, data) as record:
        keys = {user: await record.create(user) for user in ("ann", "bob")}
    nats_server.stop()
    shutil.copytree(nats_server.folder, older := tmp_path / "older")
    async with open_record(nats_server.start(), data) as record:
        # If a note of hers is wrong, the erasure sees that by itself. That one is missing, it cannot see.
        await record.log.blobs.put(keys["bob"], b"lost")
        await record.log.blobs.put(keys["ann" if cure == "none" else "bob"], b"lost too")
        await record.copy.whereabouts.keep_up()
    nats_server.stop()
    shutil.rmtree(nats_server.folder)
    older.rename(nats_server.folder)

    async with with_memory(nats_server.start(), data) as record:
        await record.log.blobs.put(keys["ann"], MARKER.encode())
        bobs = await record.log.blobs.put(keys["bob"], b"kept")
        assert files_holding(MARKER, nats_server.folder)
        if cure != "none":
            await (restore(record.copy) if cure == "restore" else record.copy.whereabouts.distrust())
        await erase_user(record.copy, "ann", "olive")
        assert files_holding(MARKER, nats_server.folder) == []
        assert await record.log.blobs.get(bobs) == b"kept"


async def test_what_was_left_of_a_damaged_file_is_erased_after_a_restore(record, nats_server, memory):
    file = await record.attach(key := await record.create(), MARKER.encode() * 30_000)
    await record.turn(key, "see this", attachments=[file])
    await record.copy.catch_up()
    first, _ = await record.bus.reader.page(STREAM, (await anext(list_objects(record.bus))).chunks, 0, limit=1)
    await record.bus.js.delete_msg(STREAM, first[0].position)
    await record.attach(await record.create("bob"), b"keeps the block alive")
    assert (await restore(record.copy)).files == 1
    await erase_user(record.copy, "ann", "olive")
    assert files_holding(MARKER, nats_server.folder) == []


async def test_retention_that_was_cut_short_and_left_no_notes_is_finished(record, nats_server, memory):
    """As by release 0.1.0, just before the upgrade."""
    key, table, lead = await record.create(), record.bus.table("records"), f"{key_of('ann')}.lead.shop"
    await table.put(lead, MARKER.encode())
    await table.delete(lead)
    await add(record, key, e.ConversationErased(cause="retention"))
    assert files_holding(MARKER, nats_server.folder)
    await finish_erasures(record.copy)
    assert files_holding(MARKER, nats_server.folder) == []


@pytest.mark.both_databases
async def test_the_index_is_erased_even_if_an_older_audit_service_did_the_rest(record, data, memory):
    await record.turn(key := await record.create(), MARKER)
    await record.copy.index.catch_up()
    await add(record, key, e.ConversationErased(cause="request"))
    await record.bus.table("conversations").delete(f"{key_of('ann')}.{key}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(record.copy.index, "forget", lambda *_: asyncio.sleep(0))
        await record.copy.catch_up()
    await record.sql(tables.erasures.update().values(finished=True))
    assert MARKER in repr(await record.rows(texts))

    await erase_user(record.copy, "ann", "olive")
    assert await record.rows(texts) == []
    assert files_holding(MARKER, data.path) == []
