"""A log that is spread over several streams, or that grows while it is used."""

import asyncio
import itertools

import pytest

from moot_audit.comparison import verify
from moot_audit.erasure import erase_user
from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_audit.restoring import restore
from moot_bus import streams
from moot_bus.errors import Refused
from moot_bus.settings import DataFolder
from moot_contracts import events as e
from moot_contracts.base import new_id, now
from moot_contracts.subjects import in_partition, partition_of
from moot_log import cursor
from moot_log.cursor import Cursor, Position, end_of_log, scan_all
from moot_log.placing import id_for
from moot_log.whole_log import END, WholeLog
from tests.support.record import files_holding, open_record, wipe


async def begin(record, key, user="ann"):
    await record.write(key, lambda draft: draft.add(e.ConversationCreated(user_id=user, team="shop")))
    return key


async def one_in_each(record, count, user="ann", word="hello"):
    keys = [await begin(record, in_partition(new_id("conv"), each), user) for each in range(count)]
    for key in keys:
        await record.turn(key, word)
    return keys


async def test_the_default_is_one_stream_and_an_id_of_another_partition_is_only_unknown(record):
    assert partition_of(await record.create()) == 0
    async with record.log.open("conv_1_p3") as conversation:
        assert conversation.state.seq == 0
    assert (await record.log.last_event("conv_1_p3"), await cursor.scan_one(record.log, "conv_1_p3")) == ({}, [])
    assert not await streams.exists(record.bus.js, streams.log(1))


async def test_a_setting_grows_the_log_for_every_process_and_a_lower_one_loses_nothing(
    record, nats_server, data, monkeypatch
):
    await record.turn(old := await record.create(), "before")
    before = await cursor.scan_one(record.log, old)
    monkeypatch.setenv("MOOT_LOG_PARTITIONS", "4")
    async with open_record(nats_server, data), asyncio.timeout(20):
        await record.bus.partitions.more_than(3)
    keys = [await record.create() for _ in range(80)]
    assert set(map(partition_of, keys)) == {0, 1, 2, 3}

    monkeypatch.setenv("MOOT_LOG_PARTITIONS", "2")
    async with open_record(nats_server, data) as later:
        assert (await later.events()).keys() == {old, *keys}
        assert [each[:3] for each in await cursor.scan_one(later.log, old)] == [each[:3] for each in before]


async def test_a_name_leads_to_the_same_conversation_after_each_growth(record):
    known = {}
    for count in (1, 2, 5):
        await record.bus.partitions.grow_to(count)
        for name in (f"conv_{count}{number}" for number in range(12)):
            known[name] = await begin(record, await id_for(record.log, name))
        assert {name: await id_for(record.log, name) for name in known} == known
    assert len(set(map(partition_of, known.values()))) > 3


async def test_commits_come_in_the_order_of_time_across_pages_and_from_a_saved_position(record, monkeypatch):
    monkeypatch.setattr(cursor, "_PAGE_COMMITS", 6)
    await record.bus.partitions.grow_to(3)
    partitions = [0, 0, 0, 0, 0, 2, 1, 1, 0, 2, 2, 2, 2, 2, 1]
    keys = [await begin(record, in_partition(f"conv{number}", each)) for number, each in enumerate(partitions)]
    end, time = await end_of_log(record.log), now()
    later = [await begin(record, "later_p1"), await begin(record, "later")]

    read, saved = [], Position().saved
    while page := await anext((resumed := Cursor(record.log, Position(*saved))).pages(end), None):
        read, saved = [*read, *(each.conversation_id for each in page)], resumed.position.saved
    assert (read, Position(*saved)) == (keys, end)
    await (timed := Cursor(record.log)).skip_to(time)
    for each in (resumed, timed):
        assert [commit.conversation_id async for commit in each.commits()] == later


async def test_a_feed_that_is_cut_anywhere_has_every_event_once_through_a_growth(record):
    await one_in_each(record, 1)
    seen, after = [], None
    for turn in itertools.count():
        if turn == 2:
            await one_in_each(record, 4)
        await (feed := WholeLog(record.log)).seek(after)
        if not (events := await feed.read(limit=3)):
            break
        kept = events[: turn % 3 + 1]
        seen, after = [*seen, *kept], kept[-1]["cursor"]
    assert [each["id"] for each in seen] == [one["id"] async for each in scan_all(record.log) for one in each.records]
    assert len({each["conversationId"] for each in seen}) == 5

    await record.bus.js.delete_stream(streams.log(2))
    await record.bus.partitions.grow_to(4)
    with pytest.raises(Refused, match="another log"):
        await WholeLog(record.log).seek(after)


async def test_a_cursor_is_good_at_a_gateway_that_has_not_heard_of_the_growth(record):
    await record.bus.partitions.grow_to(3)
    await (feed := WholeLog(record.log)).seek(END)
    key = await begin(record, "conv_p2")
    record.bus.partitions.count = 1
    await (other := WholeLog(record.log)).seek(feed.cursor)
    assert [each["conversationId"] for each in await other.read(limit=9)] == [key]


async def test_a_lost_partition_does_not_hide_those_after_it(record, nats_server, data):
    keys = await one_in_each(record, 4)
    await record.bus.js.delete_stream(streams.log(1))
    async with open_record(nats_server, data) as later:
        assert (await later.events()).keys() == {*keys} - {keys[1]}


@pytest.mark.both_databases
async def test_one_lost_partition_is_found_and_restored(record):
    keys = await one_in_each(record, 4)
    before = await record.events()
    assert (await verify(record.copy)).ok
    await record.bus.js.delete_stream(streams.log(2))
    await record.bus.partitions.grow_to(4)
    assert [each.conversation_id for each in (await verify(record.copy)).findings] == [keys[2]]
    assert (await restore(record.copy)).conversations == 1
    assert (await record.events(), (await verify(record.copy)).ok) == (before, True)


@pytest.mark.parametrize("source", ["copy", "export"])
async def test_a_new_log_grows_to_hold_what_is_brought_back(record, nats_server, data, tmp_path, source):
    await one_in_each(record, 4)
    before = await record.events()
    await record.copy.catch_up()
    (file := tmp_path / "backup").write_bytes(b"".join([x async for x in as_json_lines(record.log, Selection())]))
    wipe(nats_server)
    async with open_record(nats_server, data if source == "copy" else DataFolder(tmp_path / "new")) as later:
        await (restore(later.copy) if source == "copy" else import_export(later.log, file))
        assert (await later.events(), later.bus.partitions.count) == (before, 4)
        assert (await verify(later.copy)).ok


async def test_an_erasure_reaches_every_partition(record, memory, nats_server, data):
    await one_in_each(record, 4, "ann", "ann-secret")
    await one_in_each(record, 4, "bob", "bob-secret")
    assert len(files_holding("ann-secret", nats_server.folder)) == 4
    assert (await erase_user(record.copy, "ann", "olive")).conversations == 4
    assert files_holding("ann-secret", nats_server.folder, data.path) == []
    assert len(files_holding("bob-secret", nats_server.folder)) == 4
