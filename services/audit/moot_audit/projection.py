"""The copy: every event as a row, with the files that events name.

A row's key is its conversation and `seq`, and a row is never replaced. So reading a log again, or another log, can
add to the copy but not damage it.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit import tables
from moot_audit.figures import summing
from moot_audit.index.projection import Index
from moot_audit.tables import to_row
from moot_audit.whereabouts import Whereabouts
from moot_bus.bus import Bus
from moot_bus.errors import MootError, Refused
from moot_bus.settings import DataFolder
from moot_contracts.base import Json, new_id
from moot_contracts.events import ConversationCreated, ConversationErased, parse_event
from moot_contracts.text import clean
from moot_log.copying import files_named
from moot_log.cursor import Cursor, Progress, Scanned, end_of_log, silently
from moot_log.cursor import Position as LogPosition
from moot_log.log import Log
from moot_sql.database import Database, Overtaken, Position

_MIGRATIONS = Path(__file__).with_name("migrations")
_EVENTS, _IDENTITY = "events", "identity"
SPILLED = "spilled"
"""A large event reads as this placeholder only if its blob is lost."""


class Copy:
    def __init__(self, log: Log, database: Database) -> None:
        self.log, self.bus, self.database = log, log.bus, database
        self.index, self.whereabouts = Index(log, database), Whereabouts(log.bus, database)
        self._catching_up = asyncio.Lock()

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, bus: Bus, data: DataFolder) -> AsyncIterator[Self]:
        async with Database.open(data.database_url("audit"), "audit", _MIGRATIONS) as database:
            yield cls(Log(bus), database)

    async def identity(self) -> str:
        """Tells this database from any other."""
        if await self.database.position(_IDENTITY) == Position():
            with contextlib.suppress(Overtaken):
                async with self.database.advance(_IDENTITY, Position(), Position(0, new_id("copy"))):
                    pass
        return (await self.database.position(_IDENTITY)).mark

    async def catch_up(self, progress: Progress = silently) -> LogPosition:
        """Copy all that the log holds now, and return that position. Any number of processes may do so at once."""
        async with self._catching_up:
            while True:
                saved = await self.database.position(_EVENTS)
                end = await (cursor := Cursor(self.log, LogPosition(*saved))).check()
                with contextlib.suppress(Overtaken):
                    async for page in cursor.pages(end, progress):
                        reached = Position(*cursor.position.saved)
                        async with self.database.advance(_EVENTS, saved, reached) as connection:
                            await self.add(connection, page)
                        saved = reached
                    return end

    async def scrub(self) -> None:
        """Leave nothing of deleted rows in an SQLite file."""
        await self.index.compact()
        await self.database.scrub(for_good=True)

    async def rebuild(self, progress: Progress = silently, *, force: bool = False) -> int:
        """Drop the rows and copy the log again, in one transaction. Returns the number of events."""
        while True:
            await self.catch_up()
            saved, end = await self.database.position(_EVENTS), await end_of_log(self.log)
            with contextlib.suppress(Overtaken):
                async with self.database.advance(_EVENTS, saved, Position(*end.saved)) as connection:
                    whole = tables.events.c.type.is_distinct_from(SPILLED)
                    before, files = await tally(connection, whole), await file_names(connection)
                    await summing.clear(self.database, connection)
                    for table in tables.COPIED:
                        await connection.execute(table.delete())
                    async for page in Cursor(self.log).pages(end, progress):
                        await self.add(connection, page)
                    after = await tally(connection, whole)
                    erased = set(await connection.scalars(select(tables.erasures.c.conversation_id)))
                    lost = {key for key, held in before.items() if after.get(key, 0) < held}
                    lost |= {key for key, _ in files - await file_names(connection)}
                    if (lost := lost - erased) and not force:
                        raise MootError(
                            f"the copy holds what the log has lost (of {min(lost)}, for one), so it was left as it "
                            "is: run `moot audit restore` first, or drop that with --force"
                        )
                    return sum((await tally(connection)).values())

    async def add(self, connection: AsyncConnection, page: list[Scanned]) -> None:
        found = [(commit.conversation_id, record) for commit in page for record in commit.records]
        found = await self._apply_erasures(connection, found)
        owners = [
            {"conversation_id": key, "user_id": clean(event.user_id), "team": clean(event.team)}
            for key, record in found
            if record["seq"] == 1 and isinstance(event := parse_event(record), ConversationCreated)
        ]
        for table, rows in (tables.events, [to_row(*each) for each in found]), (tables.conversations, owners):
            if rows:
                await connection.execute(self.database.insert(table).on_conflict_do_nothing(), rows)
        for key, name in {(key, name) for key, record in found for name in files_named(record)}:
            with contextlib.suppress(Refused):
                row = {"conversation_id": key, "name": name, "content": await self.log.blobs.get(f"{key}/{name}")}
                await connection.execute(self.database.insert(tables.files).on_conflict_do_nothing(), row)

    async def _apply_erasures(
        self, connection: AsyncConnection, found: list[tuple[str, Json]]
    ) -> list[tuple[str, Json]]:
        """Returns what may be copied: of an erased conversation, only the tombstone."""
        erasures = tables.erasures
        if tombstones := {key for key, record in found if is_tombstone(record)}:
            await self.index.forget(connection, tombstones)
            for table in tables.COPIED:
                await connection.execute(table.delete().where(table.c.conversation_id.in_(tombstones)))
            pending = [{"conversation_id": key, "finished": False} for key in tombstones]
            await connection.execute(self.database.insert(erasures).on_conflict_do_nothing(), pending)
        key = erasures.c.conversation_id
        erased = set(await connection.scalars(select(key).where(key.in_({each for each, _ in found}))))
        if returned := {each for each, record in found if each in erased and not is_tombstone(record)}:
            await connection.execute(erasures.update().where(key.in_(returned)).values(finished=False))
        return [(each, record) for each, record in found if each not in erased or is_tombstone(record)]


def is_tombstone(record: Json) -> bool:
    return record["type"] == "conversation_erased" and isinstance(parse_event(record), ConversationErased)


async def file_names(connection: AsyncConnection) -> set[tuple[str, str]]:
    """Each with its conversation."""
    files = tables.files.c
    return {(row[0], row[1]) for row in await connection.execute(select(files.conversation_id, files.name))}


async def tally(connection: AsyncConnection, *only: ColumnElement[bool]) -> dict[str, int]:
    """How many events the copy holds of each conversation."""
    key = tables.events.c.conversation_id
    return {row[0]: row[1] for row in await connection.execute(select(key, func.count()).where(*only).group_by(key))}
