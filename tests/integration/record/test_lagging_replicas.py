"""In a cluster any server may answer a read, even one that is behind or has lost its files."""

import itertools
import math
from unittest import mock

import pytest

from moot_audit.erasure import erase_user
from moot_bus.consumers import ensure_consumer
from moot_bus.errors import Unavailable
from moot_contracts.base import now
from moot_contracts.events import UserMessage
from moot_contracts.subjects import Address, key_of
from moot_followup.sweeper import Sweeper
from moot_log import blobs
from moot_log.cursor import Cursor, scan_one
from moot_log.decisions.messages import accept_message
from moot_log.log import Log
from tests.support.record import files_holding


@pytest.fixture
def lag(record, monkeypatch):
    """Has the next reads answered by a server that has nothing after a position."""
    page = record.bus.reader.page

    def begin(position, reads, of="moot.events."):
        numbers = itertools.count()

        async def lagging(stream, subject, *arguments, **options):
            found, more = await page(stream, subject, *arguments, **options)
            if (stream == of or subject.startswith(of)) and next(numbers) < reads:
                return [each for each in found if each.position <= position], False
            return found, more

        monkeypatch.setattr(record.bus.reader, "page", lagging)

    return begin


async def read(log, key):
    return [each async for each in log.read(key)]


async def scanned(log, key):
    return [each.records for each in await scan_one(log, key)]


async def opened(log, key):
    async with Log(log.bus).open(key) as conversation:
        return conversation.state


@pytest.mark.parametrize(("how", "position"), [(read, 0), (read, 2), (scanned, 0), (scanned, 2), (opened, 0)])
async def test_a_conversation_is_read_whole_or_not_at_all(record, lag, how, position):
    await record.turn(key := await record.create(), "hello")
    whole = await how(record.log, key)
    lag(position, reads=4)
    assert await how(record.log, key) == whole
    lag(position, reads=math.inf)
    with pytest.raises(Unavailable, match="behind"):
        await how(record.log, key)


async def test_a_read_waits_for_a_leader_to_be_elected(record, monkeypatch):
    key, answers = await record.create(), iter([False, False, True])
    last_position = record.bus.reader.last_position

    async def electing(*arguments):
        if not next(answers):
            raise Unavailable("NATS")
        return await last_position(*arguments)

    monkeypatch.setattr(record.bus.reader, "last_position", electing)
    assert [each["type"] for each in await read(record.log, key)] == ["conversation_created"]
    assert [*answers] == []


async def test_starting_from_a_time_skips_nothing_that_was_stored_since(record, lag):
    await record.create()
    time, key = now(), await record.create()
    lag(0, reads=2)
    await (cursor := Cursor(record.log)).skip_to(time)
    assert [each.conversation_id async for each in cursor.commits()] == [key]


async def test_an_order_with_no_worker_is_not_taken_for_done(record, lag):
    key, message = await record.create(), UserMessage(message_id="m", content="hello")
    await record.write(key, lambda draft: accept_message(draft, message, "stable"))
    await ensure_consumer(record.bus, Address("coordinator", "stable", "shop"))
    roster, teams = mock.Mock(workers=lambda *_: []), mock.Mock(names=mock.AsyncMock(return_value=[]))
    lag(1, reads=1, of=f"moot.events.{key}")
    await Sweeper(Log(record.bus), roster, teams, patience_s=0)._sweep()
    assert (await record.log.last_event(key))["type"] == "end"


async def test_a_conversation_that_is_opened_has_the_commit_that_a_client_has_just_been_shown(record, lag):
    created = await record.log.last_position(key := await record.create())
    await record.turn(key, "Hello")
    lag(created, reads=2)
    assert (await opened(record.log, key)).seq == (await record.log.last_event(key))["seq"] > 1


async def test_a_file_is_shredded_whole_and_no_other_with_it(record, lag, nats_server):
    key = await record.create()
    gone, kept = [await record.log.blobs.put(key, content) for content in (b"zebra7731", b"otter5519")]
    await record.copy.whereabouts.keep_up()
    lag(0, reads=3, of=blobs.STREAM)
    await record.copy.whereabouts.shred_files([key], gone)
    assert files_holding("zebra7731", nats_server.folder) == []
    assert await record.log.blobs.get(kept) == b"otter5519"


async def test_an_erasure_finds_a_row_that_a_replica_lacks(record, memory, lag, nats_server):
    await record.bus.table("records").put(f"{key_of('ann')}.lead.shop", b"zebra7731")
    lag(0, reads=3, of=f"$KV.moot_records.{key_of('ann')}")
    assert await erase_user(record.copy, "ann", "operator")
    assert files_holding("zebra7731", nats_server.folder) == []
