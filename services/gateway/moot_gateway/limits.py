"""Limits on a customer's requests and open streams. Named tokens are trusted, and limited only in size and load."""

import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Callable

from moot_bus.bus import Bus
from moot_bus.cancelling import stoppable
from moot_gateway.problems import HttpProblem
from moot_gateway.rates import Rates
from moot_gateway.settings import GatewaySettings
from moot_gateway.tokens import Caller


class Limits:
    def __init__(self, bus: Bus) -> None:
        limit, self._rates = GatewaySettings.read().limit, Rates(bus)
        per_minute, rate = limit("messages_per_minute"), self._rates.add
        self.messages = rate("messages", per_minute, 60, "messages a minute")
        self.conversations = rate("conversations", per_minute, 60, "new conversations a minute")
        self.requests = rate("requests", per_minute, 60, "forms and requests a minute")
        self.handovers = rate("handovers", limit("handovers_per_hour"), 3600, "requests for a person an hour")
        self.uploads = rate("uploads", limit("uploads_per_hour"), 3600, "uploads an hour")
        self.tokens = rate("tokens", limit("tokens_per_hour"), 3600, "new tokens an hour from one address")
        # These two protect this process, so they are its own.
        self.streams = limit("streams_per_user")
        self.writes = GatewaySettings.read().max_writes

    async def start(self) -> None:
        await self._rates.start()


class Streams:
    def __init__(self, per_user: float) -> None:
        self._per_user = per_user
        self._counts: Counter[str] = Counter()
        self._open: set[Callable[[], None]] = set()

    def __len__(self) -> int:
        return len(self._open)

    def admit(self, caller: Caller) -> None:
        if caller.is_customer and self._counts[caller.user_id] >= self._per_user:
            detail = f"The limit is {self._per_user:g} open streams: close one first."
            raise HttpProblem(429, "too_many_streams", detail, 5)

    @contextlib.asynccontextmanager
    async def hold(self, caller: Caller) -> AsyncIterator[Callable[[], None]]:
        """Run a stream. Calling what this yields, from any task, leaves the block quietly."""
        self.admit(caller)
        async with stoppable() as stop:
            self._counts[caller.user_id] += 1
            self._open.add(stop)
            try:
                yield stop
            finally:
                self._open.discard(stop)
                self._counts[caller.user_id] -= 1
                if not self._counts[caller.user_id]:
                    del self._counts[caller.user_id]

    def end_all(self) -> None:
        for stop in self._open:
            stop()
