"""From terms to the conversations that have them, latest first. Here alone SQLite and PostgreSQL differ."""

import abc
import struct
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.batching import batches
from moot_audit.index.tables import shelves, terms

Condition = Sequence[Sequence[Collection[int]]]
"""All of: any of: all of these terms."""

_BATCH = 60
_RECENT = 500
SHELF_CONVERSATIONS = 10_000
_MOST_SHELVES = 256


class Entry(NamedTuple):
    place: int
    terms: frozenset[int]
    shelf: int = 0


class Postings(abc.ABC):
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def open_shelf(self) -> int:
        """The one for new conversations. They stay on it."""
        return 0

    async def take(self, conversation_ids: Collection[str], *, for_good: bool = False) -> dict[str, Entry]:
        """Remove their entries, and return them. With `for_good`, `compact` leaves nothing of them."""
        taken = terms.delete().where(terms.c.conversation_id.in_(conversation_ids)).returning(terms)
        rows = await self._connection.execute(taken)
        return {key: Entry(place, self._unpack(packed), shelf) for key, place, packed, shelf in rows}

    async def put(self, entries: Mapping[str, Entry]) -> None:
        rows = [
            {"conversation_id": key, "place": each.place, "shelf": each.shelf, "terms": self._pack(sorted(each.terms))}
            for key, each in entries.items()
        ]
        if rows:
            await self._connection.execute(terms.insert(), rows)

    async def clear(self) -> None:
        await self._connection.execute(terms.delete())

    @abc.abstractmethod
    async def compact(self) -> None:
        """Leave nothing of the entries that were removed for good."""

    @abc.abstractmethod
    def places(self, condition: Condition) -> AsyncIterator[list[int]]:
        """In batches, so that a search reads no further than its page."""

    def _pack(self, numbers: list[int]) -> Any:
        return numbers

    def _unpack(self, packed: Any) -> frozenset[int]:
        return frozenset(packed)


def postings(connection: AsyncConnection) -> Postings:
    return _Fts5(connection) if connection.dialect.name == "sqlite" else _Gin(connection)


class _Fts5(Postings):
    """A row's id is its place, so matches come in the order that is wanted.

    A removed entry stays in the file until its whole table is merged, so there are several tables: shelves.
    """

    async def open_shelf(self) -> int:
        listed = (await self._connection.exec_driver_sql("SELECT max(rowid) FROM audit_listing")).scalar() or 0
        return listed // SHELF_CONVERSATIONS % _MOST_SHELVES

    async def take(self, conversation_ids: Collection[str], *, for_good: bool = False) -> dict[str, Entry]:
        entries = await super().take(conversation_ids)
        await self._write("({table}, rowid, terms) VALUES ('delete', ?, ?)", entries)
        if for_good:
            theirs = shelves.c.shelf.in_({each.shelf for each in entries.values()})
            await self._connection.execute(shelves.update().where(theirs).values(has_erased=True))
        return entries

    async def put(self, entries: Mapping[str, Entry]) -> None:
        await super().put(entries)
        for shelf in {each.shelf for each in entries.values()}.difference(await self._shelves()):
            await self._connection.execute(shelves.insert().values(shelf=shelf, has_erased=False))
            await self._connection.exec_driver_sql(
                f"CREATE VIRTUAL TABLE {_table(shelf)} USING fts5(terms, content='', detail=none, columnsize=0)"
            )
        await self._write("(rowid, terms) VALUES (?, ?)", entries)

    async def clear(self) -> None:
        await super().clear()
        for shelf in await self._shelves():
            await self._command(shelf, "delete-all")

    async def compact(self) -> None:
        due = shelves.update().where(shelves.c.has_erased).values(has_erased=False).returning(shelves.c.shelf)
        for shelf in await self._connection.scalars(due):
            await self._command(shelf, "optimize")

    async def places(self, condition: Condition) -> AsyncIterator[list[int]]:
        match = " AND ".join(f"({' OR '.join(f'({_tokens(way)})' for way in need)})" for need in condition)
        each = [f"SELECT rowid FROM {_table(shelf)}(:match) WHERE rowid < :before" for shelf in await self._shelves()]
        query, given = text(f"{' UNION ALL '.join(each)} ORDER BY 1 DESC LIMIT {_BATCH}"), {"match": match}
        before = 2**63 - 1
        while each and (found := [*await self._connection.scalars(query, given | {"before": before})]):
            yield found
            if len(found) < _BATCH:
                return
            before = found[-1]

    async def _shelves(self) -> list[int]:
        return [*await self._connection.scalars(select(shelves.c.shelf))]

    async def _command(self, shelf: int, command: str) -> None:
        await self._connection.exec_driver_sql(f"INSERT INTO {_table(shelf)} ({_table(shelf)}) VALUES ('{command}')")

    async def _write(self, values: str, entries: Mapping[str, Entry]) -> None:
        for shelf in {each.shelf for each in entries.values()}:
            # FTS5 starts a new segment whenever an id is lower than the last.
            rows = sorted((each.place, _tokens(each.terms)) for each in entries.values() if each.shelf == shelf)
            table = _table(shelf)
            await self._connection.exec_driver_sql(f"INSERT INTO {table} {values.format(table=table)}", rows)

    def _pack(self, numbers: list[int]) -> bytes:
        return struct.pack(f"<{len(numbers)}i", *numbers)

    def _unpack(self, packed: bytes) -> frozenset[int]:
        return frozenset(struct.unpack(f"<{len(packed) // 4}i", packed))


def _table(shelf: int) -> str:
    return f"audit_postings_{shelf}"


def _tokens(numbers: Collection[int]) -> str:
    return " ".join(map("{:x}".format, numbers))


class _Gin(Postings):
    """GIN finds all matches, in no order. For a common word, the latest conversations fill the page without it."""

    async def compact(self) -> None:
        """PostgreSQL reuses the space in its own time."""

    async def places(self, condition: Condition) -> AsyncIterator[list[int]]:
        ways = ([f"terms @> ARRAY[{','.join(map(str, way))}]" for way in need] for need in condition)
        fits = " AND ".join(f"({' OR '.join(need)})" for need in ways)
        latest = select(terms.c.place, text(fits)).order_by(terms.c.place.desc()).limit(_RECENT)
        recent = (await self._connection.execute(latest)).all()
        for batch in batches([place for place, matches in recent if matches], _BATCH):
            yield batch
        if len(recent) == _RECENT:
            # The planner does not know that reading a row's terms costs far more than reading the row.
            await self._connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            found = await self._connection.exec_driver_sql(f"SELECT array_agg(place) FROM audit_terms WHERE {fits}")
            older = [place for place in found.scalar() or () if place < recent[-1][0]]
            for batch in batches(sorted(older, reverse=True), _BATCH):
                yield batch
