"""Pulling orders from the log: one task each, kept alive by heartbeats, handed back on a stop."""

import asyncio
import contextlib
import itertools
import json
import logging
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass

import nats.errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from moot_bus import kill_points, logs, streams
from moot_bus.bus import Bus
from moot_bus.consumers import ack_wait_s, ensure_consumer
from moot_bus.errors import Unavailable, UnreadableEvent
from moot_bus.reading import Stored
from moot_bus.service_settings import ServiceSettings
from moot_contracts import subjects
from moot_contracts.subjects import Address

logger = logging.getLogger("moot.orders")

_MOST = 32
_EXPIRED = "408"
_LATE_S = 0.5
_RETRY_S, _GROWTH_RETRY_S = 0.25, 1


@dataclass(frozen=True)
class Delivery:
    commit: Stored
    count: int


@dataclass(frozen=True)
class Done:
    """The order needs nothing more."""


@dataclass(frozen=True)
class Lost:
    """The order is another worker's now. To touch it would take it from them."""


@dataclass(frozen=True)
class Later:
    """Deliver the order again after a delay, which survives restarts."""

    seconds: float


Disposition = Done | Lost | Later
Handler = Callable[[Delivery], Awaitable[Disposition]]


class Pull:
    """Asks a consumer for many orders in one request: with one each, a busy worker takes them too slowly.

    FastStream's pull subscriber holds a batch back until it is full, so orders would wait there without heartbeats.
    """

    def __init__(
        self, bus: Bus, stream: str, consumer: str, room: Callable[[], Awaitable[int]], take: Callable[[Msg], None]
    ) -> None:
        """`room` waits until some orders can be taken, and says how many. Each is given to `take` as it arrives."""
        self._bus, self._free_slots, self._take = bus, room, take
        # It expires well within the acknowledgement wait, so that a frozen worker is not sent its own orders again.
        self._expires_s = ack_wait_s() / 2
        self._subject = f"$JS.API.CONSUMER.MSG.NEXT.{stream}.{consumer}"
        self._inbox, self._reply = bus.client.new_inbox(), ""
        self.owed = 0
        """How many more the open request may bring."""
        self._refused = False
        self._over = asyncio.Event()
        self._running: tuple[Subscription, asyncio.Task[None]] | None = None

    async def start(self) -> None:
        subscription = await self._bus.client.subscribe(f"{self._inbox}.*", cb=self._receive)
        self._running = subscription, self._bus.spawn(self._keep_asking())
        self._bus.on_reconnect.add(self._over.set)

    async def stop(self) -> None:
        """Orders that have arrived are still taken. One that is on its way is delivered again after a while."""
        if self._running:
            subscription, asking = self._running
            asking.cancel()
            self._bus.on_reconnect.discard(self._over.set)
            await subscription.drain()  # type: ignore[no-untyped-call]

    async def _keep_asking(self) -> None:
        wanted = 1
        for number in itertools.count():
            asked = self.owed = min(wanted, await self._free_slots())
            self._reply, self._refused = f"{self._inbox}.{number}", not self._bus.client.is_connected
            self._over.clear()
            if not self._refused:
                request = json.dumps({"batch": asked, "expires": int(self._expires_s * 1e9)}).encode()
                # A server that restarts, or a consumer that moves to another, drops the request silently.
                with contextlib.suppress(TimeoutError, nats.errors.Error):
                    async with asyncio.timeout(self._expires_s + _LATE_S):
                        await self._bus.client.publish(self._subject, request, reply=self._reply)
                        await self._over.wait()
            # Few when there is little to do, because a worker that freezes holds up all that it has asked for.
            wanted = max(asked - self.owed, 1) if self.owed else min(2 * asked, _MOST)
            self.owed = 0
            if self._refused:
                await asyncio.sleep(_RETRY_S)

    async def _receive(self, message: Msg) -> None:
        if message.reply:
            self._take(message)
            self.owed = max(self.owed - 1, 0)
            if not self.owed:
                self._over.set()
        elif message.subject == self._reply:
            self._refused = (message.headers or {}).get("Status") != _EXPIRED
            self._over.set()


class Orders:
    def __init__(self, bus: Bus, handler: Handler) -> None:
        self._bus, self._handler = bus, handler
        self._slots = int(ServiceSettings.read().worker_slots)
        self._held: dict[tuple[str, int], tuple[Msg, asyncio.Task[None]]] = {}
        """By stream and position."""
        self._pulls: list[Pull] = []
        self._growing: list[asyncio.Task[None]] = []
        self._slot_freed = asyncio.Event()
        self._heartbeats = bus.spawn(self._send_heartbeats())

    async def pull(self, address: Address | None, consumer: str | None = None) -> None:
        async def recreate(_: Msg) -> None:
            # A log that was deleted took its partitions and their consumers with it.
            await self._bus.partitions.grow_to(self._bus.partitions.count)
            await ensure_consumer(self._bus, address, consumer)

        async def pull_from(first: int) -> int:
            count = self._bus.partitions.count
            name = await ensure_consumer(self._bus, address, consumer)
            for partition in range(first, count):
                self._pulls.append(pull := Pull(self._bus, streams.log(partition), name, self._free_slots, self._begin))
                await pull.start()
            return count

        async def follow_growth(count: int) -> None:
            while True:
                await self._bus.partitions.more_than(count)
                try:
                    count = await pull_from(count)
                except nats.errors.Error as error:
                    logger.warning("a new partition of the log cannot be read (%s); trying again", error)
                    await asyncio.sleep(_GROWTH_RETRY_S)

        self._growing.append(self._bus.spawn(follow_growth(await pull_from(0))))
        await self._bus.client.subscribe(subjects.FORGET, cb=recreate)

    @contextlib.contextmanager
    def slot_lent(self) -> Iterator[None]:
        """For work that only waits for other orders: meanwhile, one more may be taken."""
        self._slots += 1
        self._slot_freed.set()
        try:
            yield
        finally:
            self._slots -= 1

    async def stop(self) -> None:
        """Take no more orders, let those in progress finish for a while, and hand the rest back."""
        for task in self._growing:
            task.cancel()
        with contextlib.suppress(TimeoutError, nats.errors.Error):
            async with asyncio.timeout(2):
                await asyncio.gather(*(pull.stop() for pull in self._pulls))
        if tasks := [task for _, task in self._held.values()]:
            _, unfinished = await asyncio.wait(tasks, timeout=ServiceSettings.read().stop_grace)
            for task in unfinished:
                task.cancel()
            await asyncio.gather(*unfinished, return_exceptions=True)
        self._heartbeats.cancel()

    async def _free_slots(self) -> int:
        """The slots that are neither held nor asked for. Each pull's first is not counted, or idle ones could block."""
        self._slot_freed.set()  # Slots that this pull asked for and did not fill are free again.
        while (free := self._slots - len(self._held) - sum(max(pull.owed - 1, 0) for pull in self._pulls)) <= 0:
            self._slot_freed.clear()
            await self._slot_freed.wait()
        return free

    def _begin(self, message: Msg) -> None:
        key = message.metadata.stream, message.metadata.sequence.stream
        if key in self._held:
            # Delivered again while still in progress, after a stall or a NATS restart: carry on.
            self._held[key] = message, self._held[key][1]
        else:
            self._held[key] = message, asyncio.create_task(self._work(*key, message))

    async def _work(self, stream: str, position: int, message: Msg) -> None:
        commit = Stored(position, message.subject, message.data, message.headers or {})
        logs.conversation.set(subjects.conversation_of(message.subject))
        disposition: Disposition = Later(0)
        try:
            disposition = await self._handler(Delivery(commit, message.metadata.num_delivered))
        except Exception as error:
            if isinstance(error, UnreadableEvent):
                logger.error("%s", error)
            elif not isinstance(error, Unavailable):
                logger.exception("order %d failed, and will be tried again", position)
            disposition = Later(min(message.metadata.num_delivered, 30))
        finally:
            message, _ = self._held.pop((stream, position))
            self._slot_freed.set()
            with contextlib.suppress(nats.errors.Error):
                match disposition:
                    case Done():
                        kill_points.reach("before_ack")
                        await (message.ack_sync() if kill_points.is_armed() else message.ack())
                        kill_points.reach("after_ack")
                    case Later(seconds):
                        await message.nak(delay=seconds)

    async def _send_heartbeats(self) -> None:
        interval = ack_wait_s() / 4
        while True:
            await asyncio.sleep(interval)
            for message, _ in list(self._held.values()):
                with contextlib.suppress(nats.errors.Error):
                    await message.in_progress()
