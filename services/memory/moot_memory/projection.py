"""The SQL copy of the table `memory`.

Each user has a position of their own, and their rows are copied again whenever it is not the version in NATS. So a
read is right whatever happened meanwhile: a save on another replica, an erasure, a NATS that was restored.
"""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self

import nats.errors
from pydantic import ValidationError
from sqlalchemy import BigInteger, Column, MetaData, String, Table, Text, func, select

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.settings import DataFolder
from moot_bus.table import Row
from moot_bus.versions import read_version, version_of
from moot_contracts.requests import Fact
from moot_sql.database import Database, Overtaken, Position

logger = logging.getLogger("moot.memory")

TABLE = "memory"
FACTS = Table(
    "memory_facts",
    MetaData(),
    Column("user_key", String, primary_key=True),
    Column("fact_key", String, primary_key=True),
    Column("sequence", BigInteger, nullable=False),
    # JSON. NULL where NATS holds the marker of a deleted key, so that the two have as many rows.
    Column("fact", Text),
)
_SWEEP = "sweep"
_SWEEP_S, _COUNT_S = 1, 600
_AT_ONCE = 500


class Projection:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus, self.database = bus, database
        self.has_facts = asyncio.Event()
        self._swept: tuple[object, int, int] = None, 0, 0
        self._count_at = 0.0

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, bus: Bus, data: DataFolder) -> AsyncIterator[Self]:
        migrations = Path(__file__).with_name("migrations")
        async with Database.open(data.database_url("memory"), "memory", migrations) as database:
            yield cls(bus, database)

    async def facts(self, user_key: str) -> list[Fact]:
        """Newest first."""
        positions = self.database.positions
        query = (
            select(positions.c.sequence, positions.c.mark, FACTS.c.fact)
            .outerjoin(FACTS, FACTS.c.user_key == positions.c.name)
            .where(positions.c.name == user_key)
            .order_by(FACTS.c.sequence.desc())
        )
        version = await version_of(self._bus, TABLE, f"{user_key}.*")
        async with self.database.transaction() as connection:
            rows = (await connection.execute(query)).all()
        current = (Position(*rows[0][:2]) if rows else Position()) == Position(*version)
        facts = []
        for text in filter(None, [row.fact for row in rows] if current else await self.copy(user_key)):
            try:
                facts.append(Fact.model_validate_json(text))
            except ValidationError:
                logger.warning("a fact of user %s was left out: this release cannot read it", user_key)
        # An erasure of somebody else may have written some of the rows again.
        return sorted(facts, key=lambda fact: fact.saved_at, reverse=True)

    async def copy(self, user_key: str) -> list[str | None]:
        """Replace a user's rows with what NATS holds now, and return that, newest first."""
        while True:
            saved = await self.database.position(user_key)
            version, rows = await read_version(self._bus, TABLE, f"{user_key}.*")
            texts = [*map(_text_of, rows)]
            records = [
                {"user_key": user_key, "fact_key": row.key.partition(".")[2], "sequence": row.position, "fact": text}
                for row, text in zip(rows, texts, strict=True)
            ]
            with contextlib.suppress(Overtaken):
                async with self.database.advance(user_key, saved, Position(*version)) as connection:
                    await connection.execute(FACTS.delete().where(FACTS.c.user_key == user_key))
                    if records:
                        await connection.execute(FACTS.insert(), records)
                return texts[::-1]

    async def sweep(self) -> None:
        """Catch up with every user, so that what was deleted leaves SQL even if nobody asks for it again."""
        try:
            stream = await self._bus.js.stream_info(self._bus.table(TABLE).stream)
        except nats.errors.Error as error:
            raise Unavailable("NATS") from error
        if stream.state.messages:
            self.has_facts.set()
        seen, is_due = (stream.created, stream.state.last_seq, stream.state.messages), time.monotonic() > self._count_at
        if seen == self._swept and not is_due:
            return
        saved, latest = await self.database.position(_SWEEP), Position(stream.state.last_seq, str(stream.created))
        continues = saved.mark == latest.mark and saved.sequence <= latest.sequence
        if continues:
            await self._copy_all(await self._changed_after(saved.sequence))
        # A purge leaves no marker. It shows only as a difference in size that later writes cannot explain.
        if not continues or is_due or stream.state.messages < self._swept[2]:
            async with self.database.transaction() as connection:
                count = await connection.scalar(select(func.count()).select_from(FACTS))
            written_since = (await version_of(self._bus, TABLE, ">")).sequence - latest.sequence
            if not continues or not 0 <= (count or 0) - stream.state.messages <= max(written_since, 0):
                await self._reconcile()
            self._count_at = time.monotonic() + _COUNT_S
        with contextlib.suppress(Overtaken):
            async with self.database.advance(_SWEEP, saved, latest):
                self._swept = seen
        await self.database.scrub()

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self.sweep()
            except Unavailable as error:
                logger.info("%s", error)
            await asyncio.sleep(_SWEEP_S)

    async def rebuild(self) -> int:
        await self.database.clear(FACTS)
        await self._reconcile()
        async with self.database.transaction() as connection:
            return await connection.scalar(select(func.count(FACTS.c.fact))) or 0

    async def _reconcile(self) -> None:
        async with self.database.transaction() as connection:
            known = set(await connection.scalars(select(FACTS.c.user_key).distinct()))
        await self._copy_all(known | {row.key.partition(".")[0] async for row in self._bus.table(TABLE).changes()})

    async def _changed_after(self, sequence: int) -> set[str]:
        """Not the users whose rows an erasure of somebody else has only written again."""
        written = {row.key: _text_of(row) async for row in self._bus.table(TABLE).changes(after=sequence)}
        users = sorted({key.partition(".")[0] for key in written})
        async with self.database.transaction() as connection:
            for start in range(0, len(users), _AT_ONCE):
                theirs = select(FACTS).where(FACTS.c.user_key.in_(users[start : start + _AT_ONCE]))
                for user_key, fact_key, _, text in await connection.execute(theirs):
                    if written.get(key := f"{user_key}.{fact_key}", "") == text:
                        del written[key]
        return {key.partition(".")[0] for key in written}

    async def _copy_all(self, user_keys: set[str]) -> None:
        for user_key in user_keys:
            await self.copy(user_key)


def _text_of(row: Row) -> str | None:
    return row.value.decode(errors="replace").replace("\0", "") if row.value else None


async def rebuild(bus: Bus, data: DataFolder) -> int:
    """Empty the SQL copy and fill it from NATS; the service may be running. Returns the number of facts."""
    async with Projection.open(bus, data) as projection:
        return await projection.rebuild()
