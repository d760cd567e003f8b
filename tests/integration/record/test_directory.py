"""The list of everybody's conversations, of which a gateway keeps a copy."""

import asyncio
from datetime import timedelta

from moot_audit.restoring import forget_positions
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


async def test_a_title_neither_replaces_another_gateways_nor_brings_back_an_erased_row(record):
    ours, theirs = Directory(record.bus), Directory(record.bus)
    for key in ("plain", "titled", "erased"):
        await ours.add(ConversationSummary(conversation_id=key, user_id="ann", team="shop", created_at=now()))
    await theirs.set_title("ann", "titled", "Theirs")
    await theirs.remove("ann", "erased")
    for key in ("plain", "titled", "erased"):
        await ours.set_title("ann", key, "Ours")
    assert {each.conversation_id: each.title for each in await ours.listed("ann")} == {
        "plain": "Ours",
        "titled": "Theirs",
    }


async def test_a_page_of_everybodys_is_the_newest_and_reads_no_more_than_itself(record):
    directory, looked_at = Directory(record.bus), []
    for day in (3, 1, 5, 2, 4):
        summary = ConversationSummary(conversation_id=f"c{day}", user_id="ann", team="shop", created_at=now())
        await directory.add(summary.model_copy(update={"created_at": summary.created_at + timedelta(day)}))
    await directory.catch_up()
    await directory.set_title("ann", "c1", "Written last")
    await directory.remove("ann", "c4")
    page = await directory.listed(None, keep=lambda each: not looked_at.append(each), most=2)
    assert [each.conversation_id for each in page] == ["c5", "c3"]
    assert looked_at == page
