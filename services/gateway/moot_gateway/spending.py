"""The daily limits on spending. One gateway, the counter, reads the costs from the log, and the others ask it.

A gateway that gets no answer becomes the counter. Two at once are both right, and the older one soon stops.
"""

import asyncio
import contextlib
import math
import secrets
import time
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

import nats.errors
from nats.aio.msg import Msg
from nats.aio.subscription import Subscription
from pydantic import ValidationError

from moot_bus.errors import MootError, Unavailable
from moot_bus.reading import nats_errors
from moot_bus.roster import SILENCE_S
from moot_contracts.base import VERSION, Contract, now
from moot_contracts.subjects import key_of
from moot_gateway.daily_costs import DailyCosts
from moot_gateway.problems import HttpProblem
from moot_gateway.settings import GatewaySettings
from moot_log.store import Store

# Under `workers`, which the NATS permissions of every release allow.
QUESTIONS = f"moot.v{VERSION}.workers.spending"
HEARTBEATS = f"moot.v{VERSION}.workers.counter"

_POLL_S, _SAVE_S = 1, 10


class _Question(Contract):
    user_key: str = ""
    save: bool = False


class _Spent(Contract):
    user_usd: float
    total_usd: float


class _Heartbeat(Contract):
    term: int = 0
    """One more than that of the last counter that this one knew."""
    id: str = ""

    @property
    def rank(self) -> tuple[int, str]:
        return self.term, self.id


class Spending:
    def __init__(self, store: Store) -> None:
        self._bus, self._costs, settings = store.bus, DailyCosts(store), GatewaySettings.read()
        self._per_user_usd, self._total_usd = settings.limit("daily_usd_per_user"), settings.limit("daily_usd")
        self._limited = min(self._per_user_usd, self._total_usd) < math.inf
        self._counter, self._heard_at = _Heartbeat(), time.monotonic()
        self._answering: Subscription | None = None
        """While this gateway is the counter."""
        self._taking_over = asyncio.Lock()

    async def start(self) -> None:
        if self._limited:
            await self._costs.start()
            await self._bus.client.subscribe(HEARTBEATS, cb=self._hear_counter)
            self._bus.spawn(_every(_POLL_S, self._keep_up))
            self._bus.spawn(_every(_POLL_S, self._beat))
            self._bus.spawn(self._keep_saving())

    async def check(self, user_id: str) -> None:
        """Refuse more work once a limit is reached. Turns that are running go on, within their own budgets."""
        if not self._limited:
            return
        spent = await self._ask(_Question(user_key=key_of(user_id)))
        if spent.user_usd >= self._per_user_usd:
            detail = "You have reached today's limit."
        elif spent.total_usd >= self._total_usd:
            detail = "This service has reached today's limit."
        else:
            return
        midnight = now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        wait_s = (midnight - now()).total_seconds()
        raise HttpProblem(429, "spending_limit", f"{detail} It is lifted at 00:00 UTC.", wait_s)

    async def count_for_good(self, last_call: datetime) -> None:
        """Before a conversation's events are removed. Gateways of 0.1.0, which each read the log, get time to."""
        if self._limited:
            await asyncio.sleep(2 * _POLL_S - max((now() - last_call).total_seconds(), 0))
            await self._ask(_Question(save=True))

    async def _ask(self, question: _Question) -> _Spent:
        while not self._answering:
            with nats_errors():
                if spent := await self._ask_counter(question):
                    return spent
        return await self._answer(question)

    async def _ask_counter(self, question: _Question) -> _Spent | None:
        try:
            reply = await self._bus.client.request(QUESTIONS, question.encode(), _POLL_S)
        except nats.errors.NoRespondersError:
            await self._take_over()
        except nats.errors.TimeoutError:
            # One that only has much to read is left to it: starting again here would take longer.
            if time.monotonic() - self._heard_at > SILENCE_S:
                await self._take_over()
        else:
            if not reply.data:
                raise Unavailable("NATS", "the gateway that counts spending cannot read the log")
            return _Spent.model_validate_json(reply.data)
        return None

    async def _answer(self, question: _Question) -> _Spent:
        user_usd, total_usd = await self._costs.spent_usd(question.user_key)
        if question.save:
            await self._costs.save()
        return _Spent(user_usd=user_usd, total_usd=total_usd)

    async def _take_over(self) -> None:
        async def hear(message: Msg) -> None:
            self._bus.spawn(self._reply(message))

        async with self._taking_over:
            if not self._answering:
                await self._costs.load()
                self._answering = await self._bus.client.subscribe(QUESTIONS, cb=hear)
                self._counter = _Heartbeat(term=self._counter.term + 1, id=secrets.token_hex(8))
                await self._beat()

    async def _reply(self, message: Msg) -> None:
        reply = b""
        with contextlib.suppress(MootError, ValidationError):
            reply = (await self._answer(_Question.model_validate_json(message.data))).encode()
        with contextlib.suppress(nats.errors.Error):
            await message.respond(reply)

    async def _beat(self) -> None:
        if self._answering and self._bus.client.is_connected:
            await self._bus.client.publish(HEARTBEATS, self._counter.encode())

    async def _hear_counter(self, message: Msg) -> None:
        with contextlib.suppress(ValidationError):
            other, self._heard_at = _Heartbeat.model_validate_json(message.data), time.monotonic()
            if other.rank > self._counter.rank:
                self._counter, answering, self._answering = other, self._answering, None
                if answering:
                    await answering.unsubscribe()

    async def _keep_up(self) -> None:
        """Even with no request to check, or an erasure could remove costs that nobody has read."""
        if self._answering or not self._counter.term or time.monotonic() - self._heard_at > 1.5 * _POLL_S:
            await self._ask(_Question())

    async def _keep_saving(self) -> None:
        async def save() -> None:
            if self._answering and self._bus.client.is_connected:
                await self._costs.save()

        try:
            await _every(_SAVE_S, save)
        finally:
            with contextlib.suppress(MootError, TimeoutError):
                async with asyncio.timeout(_POLL_S):
                    await save()


async def _every(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    while True:
        with contextlib.suppress(MootError, nats.errors.Error):
            await work()
        await asyncio.sleep(seconds)
