import asyncio

from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess


async def test_a_cancel_that_meets_a_reply_from_nats_is_not_lost(nats_server):
    async def ask_for_ever():
        while True:
            await bus.js.account_info()

    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
        for attempt in range(300):
            task = asyncio.create_task(ask_for_ever())
            await asyncio.sleep(0.001)
            for _ in range(attempt % 20):
                await asyncio.sleep(0)
            task.cancel()
            await asyncio.wait([task], timeout=10)
            assert task.cancelled()
