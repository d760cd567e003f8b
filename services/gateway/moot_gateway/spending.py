"""What customers have cost today. It is a fold of the log, so every gateway agrees and a restart forgets nothing."""

import asyncio
import contextlib
import math
from datetime import UTC, date, datetime, time, timedelta

from pydantic import Field

from moot_bus.errors import Refused, Unavailable
from moot_contracts import subjects
from moot_contracts.base import Contract, now
from moot_contracts.events import ModelComplete, parse_event
from moot_gateway.problems import HttpProblem
from moot_gateway.settings import GatewaySettings
from moot_gateway.tokens import NAMED
from moot_log.cursor import START, Cursor, Scanned
from moot_log.forks import FORKED
from moot_log.projection import Checkpoint, Projection
from moot_log.store import Store

_POLL_S, _SAVE_S = 1, 10
_KEPT_USERS = 15_000


class _Day(Contract):
    day: date
    total_usd: float = 0
    by_user: dict[str, float] = Field(default_factory=dict)
    """By `key_of` the user's id."""


class Spending(Projection):
    def __init__(self, store: Store) -> None:
        super().__init__(store.bus)
        self._store, self._checkpoint, settings = store, Checkpoint(store.bus, "spending"), GatewaySettings.read()
        self._per_user_usd, self._total_usd = settings.limit("daily_usd_per_user"), settings.limit("daily_usd")
        self._limited = min(self._per_user_usd, self._total_usd) < math.inf
        self._position, self._today = START, _Day(day=now().date())
        self._owners: dict[str, str] = {}

    async def start(self) -> None:
        if self._limited:
            await super().start()
            position, saved = await self._checkpoint.load()
            await (cursor := Cursor(self._store, position)).check()
            if cursor.position == position:
                self._position, self._today = position, _Day.model_validate(saved)
            self._bus.spawn(self._keep_up())

    async def check(self, user_id: str) -> None:
        """Refuse more work once a limit is reached. Turns that are running go on, within their own budgets."""
        if not self._limited:
            return
        await self.catch_up()
        if self._today.by_user.get(subjects.key_of(user_id), 0) >= self._per_user_usd:
            detail = "You have reached today's limit."
        elif self._today.total_usd >= self._total_usd:
            detail = "This service has reached today's limit."
        else:
            return
        midnight = now().replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
        wait_s = (midnight - now()).total_seconds()
        raise HttpProblem(429, "spending_limit", f"{detail} It is lifted at 00:00 UTC.", wait_s)

    async def count_for_good(self, last_call: datetime) -> None:
        """Before a conversation's events are removed. Other gateways get the time to read its last model call too."""
        if self._limited:
            await asyncio.sleep(2 * _POLL_S - max((now() - last_call).total_seconds(), 0))
            await self.catch_up()
            await self._save()

    async def _save(self) -> None:
        largest = sorted(self._today.by_user.items(), key=lambda item: -item[1])[:_KEPT_USERS]
        await self._checkpoint.save(self._position, self._today.as_json() | {"byUser": dict(largest)})

    async def _keep_up(self) -> None:
        saved = self._position
        while True:
            with contextlib.suppress(Unavailable, Refused):
                for _ in range(_SAVE_S // _POLL_S):
                    await self.catch_up()
                    await asyncio.sleep(_POLL_S)
                if self._position != saved:
                    saved = self._position
                    await self._save()
            await asyncio.sleep(_POLL_S)

    async def _reset(self) -> None:
        self._position, self._today, self._owners = START, _Day(day=now().date()), {}

    async def _read(self) -> None:
        if self._today.day != now().date():
            self._today, self._owners = _Day(day=now().date()), {}
        cursor, today = Cursor(self._store, self._position, of=("model_complete",)), self._today
        if self._position == START:
            await cursor.skip_to(datetime.combine(today.day, time.min, UTC))
        async for page in cursor.pages():
            costs = [(await self._owner(each.conversation_id), usd) for each in page if (usd := self._cost(each))]
            for owner, cost_usd in costs:
                if not owner.startswith(NAMED):
                    key = subjects.key_of(owner)
                    today.total_usd += cost_usd
                    today.by_user[key] = round(today.by_user.get(key, 0) + cost_usd, 9)
            self._position = cursor.position
        self._position = cursor.position

    def _cost(self, commit: Scanned) -> float:
        records = () if FORKED in commit.headers or subjects.is_sandbox(commit.conversation_id) else commit.records
        events = (parse_event(record) for record in records if record["type"] == "model_complete")
        return sum(e.cost_usd for e in events if isinstance(e, ModelComplete) and e.at.date() == self._today.day)

    async def _owner(self, conversation_id: str) -> str:
        if conversation_id not in self._owners:
            if len(self._owners) > _KEPT_USERS:
                self._owners.clear()
            self._owners[conversation_id] = (await self._store.first_event(conversation_id)).get("userId", "")
        return self._owners[conversation_id]
