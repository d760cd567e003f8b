"""The metric that workers are scaled on."""

import asyncio

from moot_bus.bus import Bus
from moot_bus.orders import Done, Orders
from moot_bus.settings import NatsAccess
from moot_contracts import subjects
from moot_contracts.subjects import Address
from moot_gateway.routes.health import order_gauges

SHOP = Address("coordinator", "stable", "shop")


async def test_orders_in_hand_are_not_counted_as_waiting_in_any_partition(nats_server, monkeypatch):
    monkeypatch.setenv("MOOT_WORKER_SLOTS", "3")
    monkeypatch.setenv("MOOT_ACK_WAIT", "600")
    taken, may_finish = [], asyncio.Event()

    async def hold(delivery):
        taken.append(delivery)
        await may_finish.wait()
        return Done()

    async def until(wanted):
        async with asyncio.timeout(60):
            while True:
                samples = [each for gauge in await order_gauges(bus) for each in gauge.samples]
                assert [each.labels for each in samples] == [SHOP._asdict()] * 2
                if {each.name: each.value for each in samples} == wanted():
                    return
                await asyncio.sleep(0.02)

    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
        await bus.partitions.grow_to(2)
        await (orders := Orders(bus, hold)).pull(SHOP)
        for number in range(12):
            await bus.js.publish(subjects.commit(subjects.in_partition(f"conv{number}", number % 2), SHOP), b"[]")
        await until(lambda: len(taken) >= 3 and {"moot_orders": 12, "moot_orders_waiting": 12 - len(taken)})
        assert len(taken) < 6
        may_finish.set()
        await until(lambda: {"moot_orders": 0, "moot_orders_waiting": 0})
        await orders.stop()
