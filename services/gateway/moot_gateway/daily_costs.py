"""What customers have cost today. It is a fold of the log, so a restart forgets nothing."""

from datetime import UTC, date, datetime, time

from pydantic import Field

from moot_contracts import subjects
from moot_contracts.base import Contract, now
from moot_contracts.events import ModelComplete, parse_event
from moot_gateway.tokens import NAMED
from moot_log.cursor import START, Cursor, Scanned
from moot_log.forks import FORKED
from moot_log.projection import Checkpoint, Projection
from moot_log.store import Store

_KEPT_USERS = 15_000


class _Day(Contract):
    day: date
    total_usd: float = 0
    by_user: dict[str, float] = Field(default_factory=dict)
    """By `key_of` the user's id."""


class DailyCosts(Projection):
    def __init__(self, store: Store) -> None:
        super().__init__(store.bus)
        self._store, self._checkpoint = store, Checkpoint(store.bus, "spending")
        self._position = self._saved = START
        self._today = _Day(day=now().date())
        self._owners: dict[str, str] = {}

    async def spent_usd(self, user_key: str) -> tuple[float, float]:
        """By one user and by all, up to this moment."""
        await self.catch_up()
        return self._today.by_user.get(user_key, 0), self._today.total_usd

    async def load(self) -> None:
        """Go on from the checkpoint, which has the costs of conversations that are no longer in the log."""
        async with self._reading:
            position, saved = await self._checkpoint.load()
            await (cursor := Cursor(self._store, position)).check()
            if cursor.position == position != START:
                self._position, self._saved, self._today = position, position, _Day.model_validate(saved)

    async def save(self) -> None:
        if (position := self._position) != self._saved:
            largest = sorted(self._today.by_user.items(), key=lambda item: -item[1])[:_KEPT_USERS]
            await self._checkpoint.save(position, self._today.as_json() | {"byUser": dict(largest)})
            self._saved = position

    async def _reset(self) -> None:
        self._position = self._saved = START
        self._today, self._owners = _Day(day=now().date()), {}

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
