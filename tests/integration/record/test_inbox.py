"""The gateway's inbox is read from the log, whatever has happened to that."""

import asyncio

from moot_audit.restoring import forget_positions
from moot_bus import streams
from moot_log.conversation import Conversation
from moot_log.decisions.people import request_handover
from moot_log.log import Log
from moot_log.waiting import Waiting


async def ask_for_a_person(record):
    key = await record.create()
    await record.write(key, lambda draft: request_handover(draft, "user", "", 60))
    return key


async def listed(waiting):
    return [each.conversation_id for each in (await waiting.inbox()).handovers]


async def test_the_inbox_fills_again_once_a_lost_log_is_replaced(record):
    await (waiting := Waiting(record.log)).start()
    before = [await ask_for_a_person(record) for _ in range(3)]
    assert await listed(waiting) == before

    await record.bus.js.delete_stream(streams.LOG)
    await streams.create_missing(record.bus.js)
    await forget_positions(record.bus)
    after = await ask_for_a_person(record)
    async with asyncio.timeout(30):
        while await listed(waiting) != [after]:  # noqa: ASYNC110 - nothing says when the message has been heard
            await asyncio.sleep(0.05)


async def test_a_request_that_a_lagging_replica_lacks_is_listed_once_it_has_it(record, monkeypatch):
    key, waiting = await ask_for_a_person(record), Waiting(Log(record.bus))
    with monkeypatch.context() as patch:
        patch.setattr(Conversation, "read_tail", lambda *_, **__: asyncio.sleep(0))
        assert await listed(waiting) == []
    assert await listed(waiting) == [key]
