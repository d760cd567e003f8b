"""The log, on a real NATS, with writers in separate connections."""

import asyncio
import contextlib

import nats.errors
import pytest

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.settings import NatsAccess
from moot_contracts.events import ConversationCreated, UserMessage
from moot_log.decisions.messages import accept_message
from moot_log.draft import Draft
from moot_log.log import Log


@pytest.fixture
async def connect(nats_server):
    async with contextlib.AsyncExitStack() as stack:

        async def connect():
            return Log(await stack.enter_async_context(Bus.connect(NatsAccess((nats_server.url,)), "test")))

        async with (await connect()).open("c") as conversation:
            await conversation.append(lambda _: [ConversationCreated(user_id="ann", team="shop")])
        yield connect


async def send(log, key, content="Hello"):
    def decide(state):
        accept_message(draft := Draft(state), UserMessage(message_id=key, content=content), "stable")
        return draft.events

    async with log.open("c") as conversation:
        return await conversation.append(decide)


async def stored(log, after=0):
    return [record async for record in log.read("c", after)]


async def test_racing_writers_leave_no_hole_and_decide_on_the_true_end(connect):
    logs = [await connect() for _ in range(4)]
    await asyncio.gather(*(send(log, f"m{index}") for log in logs for index in range(25)))

    records = await stored(logs[0])
    assert [record["seq"] for record in records] == list(range(1, 28))
    assert [record["type"] for record in records].count("run_ordered") == 1


async def test_an_empty_decision_is_checked_against_the_stream(connect):
    ours, theirs = await connect(), await connect()
    async with ours.open("c") as conversation:
        await send(theirs, "m")
        seen = []
        await conversation.append(lambda state: seen.append(list(state.message_seqs)) or [])
    assert seen[-1] == ["m"]


async def test_a_write_whose_acknowledgement_is_lost_is_stored_once(connect):
    log = await connect()
    publish, lost = log.bus.js.publish, []

    async def lose_the_first(*args, **options):
        acknowledgement = await publish(*args, **options)
        if not lost:
            lost.append(acknowledgement)
            raise nats.errors.TimeoutError
        return acknowledgement

    log.bus.js.publish = lose_the_first
    assert [event.type for event in await send(log, "m")] == ["user_message", "run_ordered"]
    assert (len(lost), len(await stored(log))) == (1, 3)


async def test_a_decision_that_raises_stores_nothing_and_spares_its_neighbours(connect):
    log = await connect()

    def refuse(_):
        raise Refused("no", "no")

    async with log.open("c") as conversation:
        note = UserMessage(message_id="m", content="Hello")
        results = await asyncio.gather(
            conversation.append(refuse), conversation.append(lambda _: [note]), return_exceptions=True
        )
    assert (type(results[0]), [each.seq for each in results[1]]) == (Refused, [2])


async def test_an_event_too_large_for_a_message_reads_back_whole(connect):
    await send(await connect(), "m", content := "好" * 1_000_000)
    assert (await stored(await connect()))[1]["content"] == content


async def test_a_follower_gets_every_event_once_through_a_restart_of_nats(connect, nats_server):
    writer, reader = await connect(), await connect()
    seen = []

    async def follow():
        async with contextlib.aclosing(reader.follow("c")) as feed:
            async for commits in feed:
                seen.extend(record["seq"] for commit in commits for record in commit.records)
                if seen[-1:] == [12]:
                    return

    following = asyncio.create_task(follow())
    async with writer.open("c") as conversation:
        for index in range(11):
            if index == 5:
                nats_server.kill()
                asyncio.get_running_loop().call_later(0.3, nats_server.start)
            await conversation.append(lambda _, key=f"m{index}": [UserMessage(message_id=key, content="Hello")])
    await following
    assert seen == list(range(1, 13))


async def test_a_long_log_opens_from_a_snapshot_and_reads_from_any_seq(connect):
    log = await connect()
    async with log.open("c") as conversation:
        for index in range(700):
            await send(log, f"m{index}")
        await log.snapshot_if_due(conversation)
        await send(log, "last")
        assert (await log.snapshots.load("c")).seq == conversation.state.seq - 1
    async with (await connect()).open("c") as reopened:
        assert reopened.state == conversation.state

    await log.bus.table("snapshots").put("c", b"broken")
    async with (await connect()).open("c") as refolded:
        assert refolded.state == conversation.state
    assert [record["seq"] for record in await stored(log, 650)] == list(range(651, 704))
