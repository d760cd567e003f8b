"""Pulling orders from a real NATS."""

import asyncio
import contextlib

import pytest

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.consumers import ensure_consumer
from moot_bus.orders import Done, Orders
from moot_bus.settings import NatsAccess
from moot_contracts import subjects
from moot_contracts.subjects import Address

SHOP = Address("coordinator", "stable", "shop")


class Hands:
    """A worker that holds every order until it may finish."""

    def __init__(self, bus):
        self.bus, self.taken, self.may_finish = bus, [], asyncio.Event()
        self.orders = Orders(bus, self.handle)

    async def handle(self, delivery):
        self.taken.append((delivery.commit.position, delivery.count))
        await self.may_finish.wait()
        return Done()

    async def consumer(self):
        return await self.bus.js.consumer_info(streams.LOG, "~".join(SHOP))


@pytest.fixture
async def hire(nats_server):
    async with contextlib.AsyncExitStack() as cleanup:

        async def hire():
            hands = Hands(await cleanup.enter_async_context(Bus.connect(NatsAccess((nats_server.url,)), "test")))
            cleanup.push_async_callback(hands.orders.stop)
            cleanup.callback(hands.may_finish.set)
            await hands.orders.pull(SHOP)
            return hands

        yield hire


async def order(bus, count, address=SHOP):
    for number in range(count):
        await bus.js.publish(subjects.commit(f"conv{number}", address), b"[]")


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 - the worker announces nothing
            await asyncio.sleep(0.01)


async def test_an_order_is_begun_as_it_arrives_however_many_were_asked_for(hire, monkeypatch):
    monkeypatch.setenv("MOOT_ACK_WAIT", "600")  # No request expires within the test.
    hands = await hire()
    for total, more in (1, 1), (101, 100):
        await order(hands.bus, more)
        await until(lambda total=total: len(hands.taken) == total)
    assert hands.taken == [(position, 1) for position in range(1, 102)]


async def test_orders_beyond_a_workers_slots_wait_in_the_log(hire, monkeypatch):
    monkeypatch.setenv("MOOT_WORKER_SLOTS", "5")
    hands = await hire()
    await order(hands.bus, 12)
    await until(lambda: len(hands.taken) >= 5)
    info = await hands.consumer()
    assert (info.num_ack_pending, info.num_pending, info.num_waiting) == (5, 7, 0)
    hands.may_finish.set()
    await until(lambda: len(hands.taken) == 12)


async def test_several_addresses_share_the_slots_and_each_may_bring_one_more(hire, monkeypatch):
    monkeypatch.setenv("MOOT_WORKER_SLOTS", "20")
    monkeypatch.setenv("MOOT_ACK_WAIT", "600")
    hands, other = await hire(), SHOP._replace(team="bank")
    await hands.orders.pull(other)
    await order(hands.bus, 7, other)  # after which its pull asks for eight
    await until(lambda: len(hands.taken) == 7)
    await order(hands.bus, 30)
    await until(lambda: len(hands.taken) >= 13)
    await order(hands.bus, 30, other)
    await until(lambda: len(hands.taken) >= 20)
    infos = [await hands.bus.js.consumer_info(streams.LOG, "~".join(each)) for each in (SHOP, other)]
    assert sum(info.num_ack_pending for info in infos) <= 22


async def test_idle_replicas_take_orders_in_turn(hire, monkeypatch):
    monkeypatch.setenv("MOOT_ACK_WAIT", "600")
    replicas = [await hire() for _ in range(3)]
    async with asyncio.timeout(20):
        while (await replicas[0].consumer()).num_waiting < 3:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    await order(replicas[0].bus, 3)
    await until(lambda: sum(len(each.taken) for each in replicas) == 3)
    assert all(each.taken for each in replicas)


async def test_pulling_goes_on_once_a_deleted_consumer_is_back(hire):
    hands = await hire()
    await hands.bus.js.delete_consumer(streams.LOG, "~".join(SHOP))
    await order(hands.bus, 1)
    await ensure_consumer(hands.bus, SHOP)
    await until(lambda: hands.taken)
    assert hands.taken == [(1, 1)]


async def test_a_running_worker_takes_orders_from_new_partitions_even_at_the_same_position(hire):
    hands, other = await hire(), await hire()
    await other.orders.stop()
    await other.bus.partitions.grow_to(3)
    for partition in range(3):
        await other.bus.js.publish(subjects.commit(subjects.in_partition("conv", partition), SHOP), b"[]")
    await until(lambda: len(hands.taken) == 3)
    assert [position for position, _ in hands.taken] == [1, 1, 1]
