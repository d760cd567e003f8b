import asyncio

import uvloop

from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess


def test_a_write_to_a_socket_that_has_just_closed_raises_nothing_and_the_connection_comes_back(nats_server):
    async def publish_into_it():
        async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus, asyncio.timeout(30):
            bus.on_reconnect.add((is_back := asyncio.Event()).set)
            # Its first write to a closed socket ends this task, and later ones are then made by the publisher.
            bus.client._flusher_task.cancel()
            await asyncio.wait([bus.client._flusher_task])
            bus.client._transport._io_writer.transport.abort()
            await bus.client.publish("anything", b"")
            await is_back.wait()
            await bus.table("snapshots").put("key", b"stored")
            return await bus.table("snapshots").get("key")

    assert uvloop.run(publish_into_it()) == b"stored"
