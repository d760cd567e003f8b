"""What customers have cost today. It is a fold of the log, so every gateway agrees and a restart forgets nothing."""

import asyncio
import contextlib
import math
import time
from datetime import date, timedelta

from nats.aio.msg import Msg
from pydantic import Field

from moot_bus import streams
from moot_bus.errors import Refused, Unavailable
from moot_bus.reading import Stored
from moot_contracts import subjects
from moot_contracts.base import Contract, now
from moot_contracts.events import ModelComplete, parse_event
from moot_gateway.callers import NAMED
from moot_gateway.limits import limit
from moot_gateway.problems import HttpProblem
from moot_log.commits import decode
from moot_log.forks import FORKED
from moot_log.store import Store

_KEY = "spending"
_EVERYTHING = f"{subjects.EVENTS}.>"
_POLL_S, _SAVE_S = 1, 10
_KEPT_USERS = 15_000


class _Day(Contract):
    day: date
    position: int = 0
    total_usd: float = 0
    by_user: dict[str, float] = Field(default_factory=dict)
    """By `key_of` the user's id."""


class Spending:
    def __init__(self, store: Store) -> None:
        self._store, self._table = store, store.bus.table("tokens")
        self._per_user_usd = limit("MOOT_DAILY_USD_PER_USER", 10)
        self._total_usd = limit("MOOT_DAILY_USD", 200)
        self._today = _Day(day=now().date())
        self._owners: dict[str, str] = {}
        self._limited = min(self._per_user_usd, self._total_usd) < math.inf
        self._reading = asyncio.Lock()
        self._read_at = 0.0

    async def start(self) -> None:
        if self._limited:
            if stored := await self._table.get(_KEY):
                self._today = _Day.model_validate_json(stored)
            bus = self._store.bus
            await bus.client.subscribe(subjects.FORGET, cb=self._start_over)
            if self._today.position > await bus.reader.last_position(streams.LOG, _EVERYTHING):
                await self._start_over()
            bus.spawn(self._keep_up())

    async def check(self, user_id: str) -> None:
        """Refuse more work once a limit is reached. Turns that are running go on, within their own budgets."""
        if not self._limited:
            return
        await self._catch_up()
        if self._today.by_user.get(subjects.key_of(user_id), 0) >= self._per_user_usd:
            detail = "You have reached today's limit."
        elif self._today.total_usd >= self._total_usd:
            detail = "This service has reached today's limit."
        else:
            return
        midnight = now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        wait_s = (midnight - now()).total_seconds()
        raise HttpProblem(429, "spending_limit", f"{detail} It is lifted at 00:00 UTC.", wait_s)

    async def _start_over(self, _: Msg | None = None) -> None:
        """The log was refilled, so the position belongs to one that is gone."""
        async with self._reading:
            self._today, self._owners, self._read_at = _Day(day=now().date()), {}, 0

    async def _keep_up(self) -> None:
        saved = self._today.position
        while True:
            with contextlib.suppress(Unavailable, Refused):
                for _ in range(_SAVE_S // _POLL_S):
                    await self._catch_up()
                    await asyncio.sleep(_POLL_S)
                if (today := self._today).position != saved:
                    largest = sorted(today.by_user.items(), key=lambda item: -item[1])[:_KEPT_USERS]
                    saved = today.position
                    await self._table.put(_KEY, today.model_copy(update={"by_user": dict(largest)}).encode())
            await asyncio.sleep(_POLL_S)

    async def _catch_up(self) -> None:
        asked_at = time.monotonic()
        async with self._reading:
            if self._read_at > asked_at:  # One read serves all who waited for it.
                return
            began = time.monotonic()
            if self._today.day != now().date():
                self._today, self._owners = _Day(day=now().date(), position=self._today.position), {}
            async for stored in self._store.bus.reader.read(streams.LOG, _EVERYTHING, self._today.position):
                if (b'"model_complete"' in stored.data or b'"spilled"' in stored.data) and FORKED not in stored.headers:
                    await self._count(stored)
                self._today.position = stored.position
            self._read_at = began

    async def _count(self, stored: Stored) -> None:
        today = self._today
        records = (await decode(stored.position, stored.data, self._store.blobs)).records
        events = (parse_event(record) for record in records if record["type"] == "model_complete")
        cost_usd = sum(
            each.cost_usd for each in events if isinstance(each, ModelComplete) and each.at.date() == today.day
        )
        if cost_usd and not (owner := await self._owner(subjects.conversation_of(stored.subject))).startswith(NAMED):
            key = subjects.key_of(owner)
            today.total_usd += cost_usd
            today.by_user[key] = round(today.by_user.get(key, 0) + cost_usd, 9)

    async def _owner(self, conversation_id: str) -> str:
        if conversation_id not in self._owners:
            if len(self._owners) > _KEPT_USERS:
                self._owners.clear()
            page, _ = await self._store.page(conversation_id, 0, limit=1)
            self._owners[conversation_id] = page[0].records[0].get("userId", "") if page and page[0].records else ""
        return self._owners[conversation_id]
