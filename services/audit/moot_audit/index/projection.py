"""Keeps the index up with the log. It has a position of its own, so it also reads what release 0.1.0 has copied."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Collection

from pydantic_core import to_json
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import rows, tables
from moot_audit.index.conversations import Change, Listed, listed_of, turn_key
from moot_audit.index.postings import postings
from moot_audit.index.turns import Turn
from moot_audit.tables import erasures
from moot_bus.errors import Unavailable
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.http import ConversationSummary
from moot_contracts.text import clean
from moot_log.cursor import Cursor, Progress, Scanned, silently
from moot_log.cursor import Position as LogPosition
from moot_log.listing import entry_key
from moot_log.log import Log
from moot_log.projection import Projection
from moot_sql.database import Database, Overtaken, Position

_NAME = "index"
_UNUSED = {"usage", "model_start", "agent_start", "agent_progress", "agent_complete", "guard_checked", "tool_status"}


class Index(Projection):
    def __init__(self, log: Log, database: Database) -> None:
        super().__init__(log.bus)
        self._log, self.database = log, database

    async def be_current(self, patience_s: float, stale_s: float = 0) -> None:
        """Catch up. If that takes too long, raise Unavailable unless it was current less than `stale_s` ago."""
        try:
            await asyncio.wait_for(asyncio.shield(self._bus.spawn(self.catch_up())), patience_s)
        except TimeoutError:
            if not self._read_at or time.monotonic() - self._read_at > stale_s:
                raise Unavailable("the index", "it is still reading the log; try again in a while") from None

    async def rebuild(self, progress: Progress = silently) -> int:
        """Returns the number of conversations."""
        await self._reset()
        await self._read(progress)
        async with self.database.transaction() as connection:
            return (await connection.execute(select(func.count()).select_from(tables.listing))).scalar_one()

    async def forget(self, connection: AsyncConnection, conversation_ids: Collection[str]) -> None:
        """For the copy, in the transaction that records their erasure."""
        # The lock waits for a page that is being added, which has not seen that record.
        positions = self.database.positions
        await connection.execute(positions.update().where(positions.c.name == _NAME).values(name=_NAME))
        await rows.forget(connection, conversation_ids)

    async def compact(self) -> None:
        async with self.database.transaction() as connection:
            await postings(connection).compact()

    async def _reset(self) -> None:
        positions = self.database.positions
        async with self.database.transaction() as connection:
            await connection.execute(positions.delete().where(positions.c.name == _NAME))
            await rows.clear(connection)

    async def _read(self, progress: Progress = silently) -> None:
        while True:
            saved = await self.database.position(_NAME)
            end = await (cursor := Cursor(self._log, LogPosition(*saved))).check()
            with contextlib.suppress(Overtaken):
                if (start := Position(*cursor.position.saved)) != saved:  # It is another log.
                    async with self.database.advance(_NAME, saved, saved := start) as connection:
                        await rows.clear(connection)
                async for page in cursor.pages(end, progress):
                    reached = Position(*cursor.position.saved)
                    async with self.database.advance(_NAME, saved, reached) as connection:
                        await self.add(connection, page)
                    saved = reached
                return

    async def add(self, connection: AsyncConnection, page: list[Scanned]) -> None:
        records: dict[str, list[Json]] = defaultdict(list)
        for commit in page:
            records[commit.conversation_id] += commit.records
        events = {key: _events(key, each) for key, each in records.items()}
        for key in await _erased(connection, events):
            del events[key]
        changes = await _load(connection, events)
        for key, found in events.items():
            for event in found:
                if key not in changes and isinstance(event, e.ConversationCreated):
                    changes[key] = Change(listed_of(event))
                # A restore writes events again.
                if (change := changes.get(key)) and event.seq > change.listed.seq:
                    if isinstance(event, e.UserMessage) and event.message_source == "schedule":
                        await self._read_title(change.listed.summary)
                    change.add(event)
        if changes:
            await rows.save(self.database, connection, changes)

    async def _read_title(self, summary: ConversationSummary) -> None:
        """A schedule gives its conversation a title that is not in the log."""
        key = entry_key(summary.user_id, summary.conversation_id)
        if not summary.title and (entry := await self._bus.table("conversations").get(key)):
            summary.title = ConversationSummary.model_validate_json(entry).title


def _events(key: str, records: list[Json]) -> list[e.Event]:
    # The last is read whatever its type, for its time.
    wanted = [each for each in records if each["type"] not in _UNUSED or each is records[-1]]
    if b"\\u0000" in to_json(wanted):  # Moot's own writers leave nothing to clean.
        wanted = clean(wanted)
    read = (e.parse_event(each | {"conversationId": key}) for each in wanted)
    return [each for each in read if each.conversation_id]


async def _erased(connection: AsyncConnection, events: dict[str, list[e.Event]]) -> set[str]:
    key = erasures.c.conversation_id
    buried = {each for each, found in events.items() if any(isinstance(one, e.ConversationErased) for one in found)}
    if buried and await rows.forget(connection, buried):
        # Release 0.1.0 may have finished the erasure, knowing nothing of these rows.
        await connection.execute(erasures.update().where(key.in_(buried)).values(finished=False))
    return buried | set(await connection.scalars(select(key).where(key.in_(events))))


async def _load(connection: AsyncConnection, events: dict[str, list[e.Event]]) -> dict[str, Change]:
    """The conversations that these events are in, with the turns that they are about."""
    listing, turns = tables.listing.c, tables.turns.c
    known = select(listing.conversation_id, listing.data).where(listing.conversation_id.in_(events))
    changes = {key: Change(Listed.model_validate_json(data)) for key, data in await connection.execute(known)}
    turn_ids = {turn_key(each) for key in changes for each in events[key]} - {None}
    wanted = select(turns.conversation_id, turns.turn_id, turns.data).where(turns.conversation_id.in_(changes))
    for key, turn_id, data in await connection.execute(wanted.where(turns.turn_id.in_(turn_ids))):
        changes[key].turns[turn_id] = Turn.model_validate_json(data)
    return changes
