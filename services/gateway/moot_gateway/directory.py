"""The lists of conversations: each user's, and everybody's."""

import asyncio
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import islice

from moot_bus.bus import Bus
from moot_bus.table import Row
from moot_contracts.http import ConversationSummary
from moot_contracts.subjects import is_sandbox
from moot_log.listing import entry_key, title_of, unlist
from moot_log.projection import Projection

_KEPT_UNTITLED = 500
_parsed = ConversationSummary.model_validate_json


class Directory(Projection):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._table = bus.table("conversations")
        self._all: dict[str, bytes] = {}
        self._order: list[tuple[datetime, str]] = []
        self._untitled: dict[str, Row] = {}
        self._position = 0

    async def add(self, summary: ConversationSummary) -> None:
        key, value = entry_key(summary.user_id, summary.conversation_id), summary.encode()
        self._untitled[key] = Row(key, value, await self._table.put(key, value))
        if len(self._untitled) > _KEPT_UNTITLED:
            del self._untitled[next(iter(self._untitled))]

    async def remove(self, user_id: str, conversation_id: str) -> None:
        await unlist(self._bus, user_id, conversation_id)

    async def set_title(self, user_id: str, conversation_id: str, text: str) -> None:
        def with_title(stored: bytes | None) -> bytes | None:
            if stored is None:
                return None
            summary = _parsed(stored)
            summary.title = summary.title or title_of(text)
            return summary.encode()

        key = entry_key(user_id, conversation_id)
        await self._table.update(key, with_title, self._untitled.pop(key, None))

    async def listed(
        self,
        user_id: str | None,
        search: str = "",
        *,
        sandboxes: bool = False,
        keep: Callable[[ConversationSummary], bool] = lambda _: True,
        most: int | None = None,
    ) -> list[ConversationSummary]:
        """Newest first. Without a user, everybody's. Every word of `search` must be in the title, team or an id."""
        words = search.casefold().split()

        def select(summaries: Iterable[ConversationSummary]) -> list[ConversationSummary]:
            shown = (each for each in summaries if sandboxes or not is_sandbox(each.conversation_id))
            return [*islice((each for each in shown if keep(each) and _has_words(each, words)), most)]

        if user_id:
            own = map(_parsed, (await self._table.rows(entry_key(user_id, "*"))).values())
            return select(sorted(own, key=lambda each: each.created_at, reverse=True))
        await self.catch_up()
        async with self._reading:
            return await asyncio.to_thread(select, (_parsed(self._all[key]) for _, key in reversed(self._order)))

    async def _reset(self) -> None:
        self._position, self._all, self._order, self._untitled = 0, {}, [], {}

    async def _read(self) -> None:
        async for row in self._table.changes(after=self._position):
            self._position = row.position
            if known := self._all.pop(row.key, None):
                del self._order[bisect_left(self._order, (_parsed(known).created_at, row.key))]
            if row.value is not None:
                insort(self._order, (_parsed(row.value).created_at, row.key))
                self._all[row.key] = row.value


def _has_words(each: ConversationSummary, words: list[str]) -> bool:
    text = f"{each.title} {each.team} {each.user_id} {each.conversation_id}".casefold()
    return all(word in text for word in words)
