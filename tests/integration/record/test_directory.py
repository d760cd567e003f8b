"""The list of everybody's conversations, of which a gateway keeps a copy."""

import asyncio

from moot_audit.caches import forget_positions
from moot_bus import streams
from moot_contracts.base import now
from moot_contracts.http import ConversationSummary
from moot_gateway.directory import Directory


async def test_it_is_read_again_once_a_lost_store_is_replaced(record):
    async def add(key):
        await directory.add(ConversationSummary(conversation_id=key, user_id="ann", team="shop", created_at=now()))

    async def listed():
        return [each.conversation_id for each in await directory.listed(None)]

    await (directory := Directory(record.bus)).start()
    await add("first")
    await add("second")
    assert await listed() == ["second", "first"]

    await record.bus.js.delete_stream(record.bus.table("conversations").stream)
    await streams.create_missing(record.bus.js)
    await add("third")
    await forget_positions(record.bus)
    async with asyncio.timeout(30):
        while await listed() != ["third"]:  # noqa: ASYNC110 - nothing says when the message has been heard
            await asyncio.sleep(0.05)
