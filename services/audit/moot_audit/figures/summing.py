"""Keeps the sums up with the copy, by folding again each conversation that has changed.

A trigger on the events' table says which those are. So it does not matter who changed them: this release, an older one,
a rebuild or an erasure.
"""

import asyncio
import contextlib
import json
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC
from typing import Any
from weakref import WeakKeyDictionary

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit import tables
from moot_audit.figures import shares
from moot_audit.figures.attribution import TYPES
from moot_audit.figures.shares import Cell, Share, Sums
from moot_contracts import events as e
from moot_contracts.base import Json, new_id
from moot_contracts.subjects import is_sandbox, key_of
from moot_sql.database import Database, Overtaken, Position

_NAME, _FORK = "figures", "conversation_forked"
_AT_ONCE = 200
_locks: WeakKeyDictionary[Database, asyncio.Lock] = WeakKeyDictionary()


async def catch_up(database: Database, only: Collection[str] | None = None) -> None:
    """Of all conversations, or only of these. Any number of processes may do so at once."""
    changed, after = tables.changed.c, ""
    waiting = select(changed.conversation_id, changed.times).order_by(changed.conversation_id)
    chosen = sorted(only or ())
    while only is None or chosen:
        page = changed.conversation_id > after if only is None else changed.conversation_id.in_(chosen[:_AT_ONCE])
        async with _locks.setdefault(database, asyncio.Lock()):
            saved = await database.position(_NAME)
            async with database.transaction() as connection:
                times: dict[str, int] = dict([*await connection.execute(waiting.where(page).limit(_AT_ONCE))])
                folded = await _fold(connection, times) if times else {}
            with contextlib.suppress(Overtaken):
                if times:
                    async with database.advance(_NAME, saved, Position(0, new_id("sums"))) as connection:
                        await _save(connection, times, folded)
                if only is None and len(times) < _AT_ONCE:
                    return
                after, chosen = next(reversed(times), ""), chosen[_AT_ONCE:]


async def clear(database: Database, connection: AsyncConnection) -> None:
    """For a rebuild, before it changes the events."""
    insert = database.insert(database.positions).values(name=_NAME, sequence=0, mark=(mark := new_id("sums")))
    await connection.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"mark": mark}))
    for table in tables.shares, tables.sums:
        await connection.execute(table.delete())


async def _fold(connection: AsyncConnection, keys: Collection[str]) -> dict[str, tuple[Json, Share]]:
    """Each with its row. One that was erased has neither."""
    events, owners = tables.events.c, tables.conversations.c
    theirs = events.conversation_id.in_(keys)
    teams = select(owners.conversation_id, owners.team).where(owners.conversation_id.in_(keys))
    ends = select(events.conversation_id, func.max(events.seq), func.max(events.at)).where(theirs)
    last = {key: (seq, at) for key, seq, at in await connection.execute(ends.group_by(events.conversation_id))}
    rows = defaultdict(list)
    wanted = select(tables.events).where(theirs, events.type.in_([*TYPES, _FORK]))
    for row in await connection.execute(wanted.order_by(events.conversation_id, events.seq)):
        rows[row[0]].append(row)
        if row[2] == _FORK:  # What a fork copied has been paid for once, and is counted where it happened.
            rows[row[0]].clear()
    folded = {}
    for key, team in await connection.execute(teams):
        if key in last:
            share = {} if is_sandbox(key) else shares.share_of(team, _events(rows[key]))
            end = {"last_seq": last[key][0], "last_at": last[key][1]}
            folded[key] = {"conversation_id": key, **end, "data": shares.encode(share)}, share
            await asyncio.sleep(0)
    return folded


def _events(rows: Sequence[Sequence[Any]]) -> Iterator[e.Event]:
    for row in rows:
        if type(event := e.parse_event(tables.to_record(row))) is not e.Event:
            if not event.at.tzinfo:
                event.at = event.at.replace(tzinfo=UTC)
            yield event


async def _save(connection: AsyncConnection, times: dict[str, int], folded: dict[str, tuple[Json, Share]]) -> None:
    taken = tables.shares.delete().where(tables.shares.c.conversation_id.in_(times)).returning(tables.shares.c.data)
    removed = _together([shares.decode(each) for each in await connection.scalars(taken)])
    added = _together([share for _, share in folded.values()])
    if folded:
        await connection.execute(tables.shares.insert(), [row for row, _ in folded.values()])

    cells, columns = {key_of(json.dumps(cell)): cell for cell in added.keys() | removed.keys()}, tables.sums.c
    old = tables.sums.delete().where(columns.cell.in_(cells)).returning(columns.cell, columns.data, columns.latencies)
    before: dict[str, Sums] = {row.cell: read(row.data, row.latencies)[1] for row in await connection.execute(old)}
    rows = []
    for key, cell in cells.items():
        (sums := before.get(key) or Sums()).change(added[cell], removed[cell])
        if sums.counts:
            place = {"cell": key, "team": cell.team, "day": cell.day, "dimension": cell.dimension}
            rows.append(place | {"data": json.dumps([cell.key, sums.counts]), "latencies": sums.latencies.tobytes()})
    if rows:
        await connection.execute(tables.sums.insert(), rows)

    # One that has changed since, or that a transaction is changing, is folded again next time.
    changed = tables.changed.c
    current = select(changed.conversation_id, changed.times).where(changed.conversation_id.in_(times))
    done = [
        key for key, now in await connection.execute(current.with_for_update(skip_locked=True)) if now == times[key]
    ]
    await connection.execute(tables.changed.delete().where(changed.conversation_id.in_(done)))


def read(data: str, latencies: bytes) -> tuple[str, Sums]:
    """A row of the sums, with the name of its agent or release."""
    key, counts = json.loads(data)
    return key, Sums(counts, array("f", latencies))


def _together(each: list[Share]) -> defaultdict[Cell, Sums]:
    found = defaultdict[Cell, Sums](Sums)
    for share in each:
        for cell, sums in share.items():
            total = found[cell]
            total.latencies += sums.latencies
            for name, count in sums.counts.items():
                total.counts[name] += count
    return found
