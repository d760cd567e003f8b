"""Counting customers' requests across gateways. Each use is broadcast, and counted in every gateway's memory."""

import asyncio
import contextlib
import math
import secrets
import time
from collections.abc import Awaitable, Callable

import nats.errors
from nats.aio.msg import Msg
from pydantic import ValidationError

from moot_bus.bus import Bus
from moot_contracts.base import VERSION, Contract
from moot_contracts.subjects import key_of
from moot_gateway.problems import HttpProblem

# Under `workers`, which the NATS permissions of every release allow.
USES = f"moot.v{VERSION}.workers.uses"
WINDOWS = f"moot.v{VERSION}.workers.windows"

_ECHO_S = 0.5
_WINDOWS_A_MESSAGE = 5000


class _Use(Contract):
    id: str
    rate: str
    key: str


class _Windows(Contract):
    rate: str
    windows: list[tuple[str, float, int]]
    """The key, the seconds left, and the uses."""


class Rate:
    """At most `count` uses by each key in a window that opens with its first."""

    def __init__(self, count: float, window_s: float, what: str, share: Callable[[str], Awaitable[int]]) -> None:
        """`share` has a use counted everywhere, and gives its number in its window."""
        self._count, self._window_s, self._what, self._share = count, window_s, what, share
        self._windows: dict[str, tuple[float, int]] = {}
        """Each one's end and its uses, in the order of their ends."""

    async def take(self, whose: str) -> None:
        if self._count == math.inf:
            return
        key = key_of(whose)
        # One that is known to be too many is not broadcast, so a flood stays with the gateway that it meets.
        if self._window(key)[1] >= self._count or await self._share(key) > math.ceil(self._count):
            wait_s = self._window(key)[0] - time.monotonic()
            detail = f"The limit is {self._count:g} {self._what}. Try again in {math.ceil(wait_s)} s."
            raise HttpProblem(429, "rate_limited", detail, wait_s)

    def count(self, key: str) -> int:
        end, used = self._window(key)
        self._windows[key] = end, used + 1
        return used + 1

    def windows(self) -> list[tuple[str, float, int]]:
        moment = time.monotonic()
        return [(key, round(end - moment, 3), used) for key, (end, used) in self._windows.items() if end > moment]

    def merge(self, windows: list[tuple[str, float, int]]) -> None:
        for key, left_s, used in windows:
            if used > self._window(key)[1]:
                self._windows[key] = time.monotonic() + left_s, used
        self._windows = dict(sorted(self._windows.items(), key=lambda item: item[1]))

    def _window(self, key: str) -> tuple[float, int]:
        moment = time.monotonic()
        while self._windows and self._windows[oldest := next(iter(self._windows))][0] <= moment:
            del self._windows[oldest]
        return self._windows.get(key, (moment + self._window_s, 0))


class Rates:
    def __init__(self, bus: Bus) -> None:
        self._bus, self._inbox = bus, bus.client.new_inbox()
        self._rates: dict[str, Rate] = {}
        self._id = secrets.token_hex(8)
        self._awaited: dict[str, asyncio.Future[int]] = {}

    def add(self, name: str, count: float, window_s: float, what: str) -> Rate:
        rate = Rate(count, window_s, what, lambda key: self._share(name, key))
        if count < math.inf:
            self._rates[name] = rate
        return rate

    async def start(self) -> None:
        if self._rates:
            for subject, hear in ((USES, self._hear_use), (WINDOWS, self._tell), (self._inbox, self._hear_windows)):
                await self._bus.client.subscribe(subject, cb=hear)
            self._bus.on_reconnect.add(self._ask)
            self._ask()

    async def _share(self, name: str, key: str) -> int:
        """A gateway counts its own use when NATS echoes it, and so after those that reached NATS first."""
        use = _Use(id=self._id + secrets.token_hex(8), rate=name, key=key)
        echo = self._awaited[use.id] = asyncio.get_running_loop().create_future()
        try:
            if self._bus.client.is_connected:
                with contextlib.suppress(nats.errors.Error):
                    await self._bus.client.publish(USES, use.encode())
                    await asyncio.wait([echo], timeout=_ECHO_S)
        finally:
            self._awaited.pop(use.id, None)
        return echo.result() if echo.done() else self._rates[name].count(key)

    async def _hear_use(self, message: Msg) -> None:
        with contextlib.suppress(ValidationError):
            use = _Use.model_validate_json(message.data)
            if echo := self._awaited.pop(use.id, None):
                echo.set_result(self._rates[use.rate].count(use.key))
            elif use.rate in self._rates and not use.id.startswith(self._id):
                self._rates[use.rate].count(use.key)

    def _ask(self) -> None:
        """For the uses that this gateway has missed."""
        self._bus.spawn(self._bus.client.publish(WINDOWS, reply=self._inbox))

    async def _tell(self, asked: Msg) -> None:
        if asked.reply and asked.reply != self._inbox:
            for name, rate in self._rates.items():
                windows = rate.windows()
                for start in range(0, len(windows), _WINDOWS_A_MESSAGE):
                    some = _Windows(rate=name, windows=windows[start : start + _WINDOWS_A_MESSAGE])
                    await self._bus.client.publish(asked.reply, some.encode())

    async def _hear_windows(self, message: Msg) -> None:
        with contextlib.suppress(ValidationError):
            if (told := _Windows.model_validate_json(message.data)).rate in self._rates:
                self._rates[told.rate].merge(told.windows)
