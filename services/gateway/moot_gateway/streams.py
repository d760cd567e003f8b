"""The responses that stay open: counted per user, and ended when the gateway stops."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncIterator, Callable
from functools import partial

from moot_gateway.callers import Caller
from moot_gateway.problems import HttpProblem


class Streams:
    def __init__(self, per_user: float) -> None:
        self._per_user = per_user
        self._counts: Counter[str] = Counter()
        self._open: set[asyncio.Timeout] = set()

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
        scope = asyncio.timeout(None)
        self._counts[caller.user_id] += 1
        self._open.add(scope)
        try:
            async with scope:
                yield partial(self._end, scope)
        except TimeoutError:
            if not scope.expired():
                raise
        finally:
            self._open.discard(scope)
            self._counts[caller.user_id] -= 1
            if not self._counts[caller.user_id]:
                del self._counts[caller.user_id]

    def end_all(self) -> None:
        for scope in self._open:
            self._end(scope)

    def _end(self, scope: asyncio.Timeout) -> None:
        if scope in self._open and not scope.expired():
            scope.reschedule(0)
