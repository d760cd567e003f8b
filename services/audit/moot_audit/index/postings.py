"""From terms to the conversations that have them, latest first. Here alone SQLite and PostgreSQL differ."""

import abc
import struct
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index.tables import terms

Condition = Sequence[Sequence[Collection[int]]]
"""All of: any of: all of these terms."""

_BATCH = 60
_RECENT = 500


class Entry(NamedTuple):
    place: int
    terms: frozenset[int]


class Postings(abc.ABC):
    def __init__(self, connection: AsyncConnection) -> None:
        self._connection = connection

    async def take(self, conversation_ids: Collection[str]) -> dict[str, Entry]:
        """Remove their entries, and return them."""
        taken = terms.delete().where(terms.c.conversation_id.in_(conversation_ids)).returning(terms)
        return {key: Entry(place, self._unpack(packed)) for key, place, packed in await self._connection.execute(taken)}

    async def put(self, entries: Mapping[str, Entry]) -> None:
        rows = [
            {"conversation_id": key, "place": each.place, "terms": self._pack(sorted(each.terms))}
            for key, each in entries.items()
        ]
        if rows:
            await self._connection.execute(terms.insert(), rows)

    async def clear(self) -> None:
        await self._connection.execute(terms.delete())

    @abc.abstractmethod
    async def compact(self) -> None:
        """Leave nothing of the entries that were removed."""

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
    """A row's id is its place, so matches come in the order that is wanted."""

    async def take(self, conversation_ids: Collection[str]) -> dict[str, Entry]:
        entries = await super().take(conversation_ids)
        await self._write("(audit_postings, rowid, terms) VALUES ('delete', ?, ?)", entries)
        return entries

    async def put(self, entries: Mapping[str, Entry]) -> None:
        await super().put(entries)
        await self._write("(rowid, terms) VALUES (?, ?)", entries)

    async def clear(self) -> None:
        await super().clear()
        await self._connection.exec_driver_sql("INSERT INTO audit_postings (audit_postings) VALUES ('delete-all')")

    async def compact(self) -> None:
        await self._connection.exec_driver_sql("INSERT INTO audit_postings (audit_postings) VALUES ('optimize')")

    async def places(self, condition: Condition) -> AsyncIterator[list[int]]:
        match = " AND ".join(f"({' OR '.join(f'({_tokens(way)})' for way in need)})" for need in condition)
        query = "SELECT rowid FROM audit_postings(?) WHERE rowid < ? ORDER BY rowid DESC LIMIT ?"
        before = 2**63 - 1
        while found := [*(await self._connection.exec_driver_sql(query, (match, before, _BATCH))).scalars()]:
            yield found
            if len(found) < _BATCH:
                return
            before = found[-1]

    async def _write(self, values: str, entries: Mapping[str, Entry]) -> None:
        # FTS5 starts a new segment whenever an id is lower than the last.
        if rows := sorted((each.place, _tokens(each.terms)) for each in entries.values()):
            await self._connection.exec_driver_sql(f"INSERT INTO audit_postings {values}", rows)

    def _pack(self, numbers: list[int]) -> bytes:
        return struct.pack(f"<{len(numbers)}i", *numbers)

    def _unpack(self, packed: bytes) -> frozenset[int]:
        return frozenset(struct.unpack(f"<{len(packed) // 4}i", packed))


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
        for batch in _batches([place for place, matches in recent if matches]):
            yield batch
        if len(recent) == _RECENT:
            # The planner does not know that reading a row's terms costs far more than reading the row.
            await self._connection.exec_driver_sql("SET LOCAL enable_seqscan = off")
            found = await self._connection.exec_driver_sql(f"SELECT array_agg(place) FROM audit_terms WHERE {fits}")
            older = [place for place in found.scalar() or () if place < recent[-1][0]]
            for batch in _batches(sorted(older, reverse=True)):
                yield batch


def _batches(places: list[int]) -> list[list[int]]:
    return [places[start : start + _BATCH] for start in range(0, len(places), _BATCH)]
