"""Asking a consumer for orders, many to a request.

Not FastStream's pull subscriber, which holds back the first of a batch until the batch is full: orders would wait
there without heartbeats. One to a request, a busy worker takes them too slowly to share work between them.
"""

import asyncio
import contextlib
import itertools
import json
from collections.abc import Awaitable, Callable

import nats.errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription

from moot_bus import streams
from moot_bus.bus import Bus

_MOST = 32
_EXPIRED = "408"
_LATE_S = 0.5
_RETRY_S = 0.25


class Pull:
    def __init__(
        self, bus: Bus, consumer: str, expires_s: float, room: Callable[[], Awaitable[int]], take: Callable[[Msg], None]
    ) -> None:
        """`room` waits until some orders can be taken, and says how many. Each is given to `take` as it arrives."""
        self._bus, self._expires_s, self._room, self._take = bus, expires_s, room, take
        self._subject = f"$JS.API.CONSUMER.MSG.NEXT.{streams.LOG}.{consumer}"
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
            asked = self.owed = min(wanted, await self._room())
            self._reply, self._refused = f"{self._inbox}.{number}", not self._bus.client.is_connected
            self._over.clear()
            if not self._refused:
                request = json.dumps({"batch": asked, "expires": int(self._expires_s * 1e9)}).encode()
                # A server that restarts, or a consumer that moves to another, forgets the request without a word.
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
