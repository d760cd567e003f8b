"""Where in NATS's tables and files each person's bytes may be, so that an erasure touches only those places.

A table is cut into sections that share no block. Every write is noted with its owner, and an erasure empties the
sections that hold any value which that owner ever had. With nothing noted, as in the store of an older release, a table
is one section. So it is in a cluster, where a server that has caught up from another has other blocks.

Tokens and files are written once, so they are overwritten where they are.
"""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import ColumnElement, Row, func, select

from moot_audit.batching import batches
from moot_audit.index.tables import micros
from moot_audit.shredding import FILLER, all_of, end_block, move_rows, rewrite_table, shred
from moot_audit.tables import cuts, writes
from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.reading import Stored, nats_errors, wait_for_replica
from moot_contracts.audit import StoredToken
from moot_contracts.base import Json
from moot_contracts.subjects import key_of
from moot_log import blobs
from moot_sql.database import Database, Overtaken, Position

SECTION_WRITES = 1000

_OWNERS: dict[str, Callable[[str], str]] = {
    "conversations": lambda key: key.rpartition(".")[2],
    "memory": lambda key: key.partition(".")[0],
    "records": lambda key: "" if key.startswith("erasures.") else key.partition(".")[0],
    "snapshots": lambda key: "" if "." in key else key,
}
"""From a table's key to its owner, if it has one: a conversation's id, or the hash of a user's."""
_TOKENS, _FILES = "tokens", "files"
_DESCRIPTIONS = f"$O.{streams.BLOBS}.M."
_ANYBODY = "*"
"""Owns the tokens that were replaced or deleted before they were seen, and all of a table that is distrusted."""
_ONE_SERVER = " x1"
"""Ends the mark of a store with one replica."""
_Write = Row[str, str, int, int, str, int | None, bool]


class Whereabouts:
    def __init__(self, bus: Bus, database: Database) -> None:
        self._bus, self._database = bus, database
        self._noted: dict[str, Position] = {}
        self._cut_at: dict[str, int] = {}
        self._noting: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def keep_up(self) -> None:
        """Note what was written, and end the sections that are full."""
        for name in (_TOKENS, _FILES):
            await self._note(name)
        for name in _OWNERS:
            if (await self._note(name)).sequence >= self._cut_at.get(name, 0) + SECTION_WRITES:
                await self._cut_if_full(name)

    async def entries_of(self, conversation_ids: Collection[str]) -> set[str]:
        """Their keys in the table `conversations`."""
        return {each.key for each in await self._writes("conversations", conversation_ids)}

    async def has_tokens(self, user_id: str) -> bool:
        return bool(await self._writes(_TOKENS, [key_of(user_id)]))

    async def shred_tokens(self, user_id: str, expired_by: datetime | None = None) -> None:
        """A customer's. A named token belongs to the firm, whatever became of its conversations."""
        only = [writes.c.expires_at < micros(expired_by)] if expired_by else []
        await self._shred_tokens(writes.c.owner == key_of(user_id), *only)

    async def shred_expired_tokens(self, expired_by: datetime) -> None:
        await self._shred_tokens(writes.c.expires_at < micros(expired_by))

    async def shred_files(self, conversation_ids: Collection[str], name: str | None = None) -> None:
        """All of theirs, or the one with this name."""
        for each in await self._writes(_FILES, conversation_ids):
            there = await self._bus.reader.at(blobs.STREAM, each.last)
            file = blobs.object_in(there) if there and there.subject.startswith(_DESCRIPTIONS) else None
            if there and (file is None or file.chunks != each.key):  # NATS was put back, and has grown again unseen.
                await self.distrust()
                return await self.shred_files(conversation_ids, name)
            if name and file and file.name != name:
                continue
            async for chunk in self._bus.reader.read_to_end(blobs.STREAM, each.key):
                await shred(self._bus, blobs.STREAM, chunk.position)
            await shred(self._bus, blobs.STREAM, each.last)
            await self._drop(_FILES, writes.c.owner == each.owner, writes.c.first == each.first)
        return None

    async def condemn(self, owners: Collection[str], names: Collection[str] = (*_OWNERS,)) -> None:
        """After rows were deleted: the next `wipe` takes all that these owners have written so far off the disk."""
        for name in names:
            await self._note(name)
        for some in batches(owners):
            theirs = writes.c.owner.in_(some) & writes.c.store.in_(names)
            async with self._database.transaction() as connection:
                await connection.execute(writes.update().where(theirs).values(condemned=True))

    async def wipe(self) -> None:
        await all_of(*map(self._wipe, _OWNERS))
        if await self._writes(_TOKENS, [_ANYBODY]):
            boundary = await rewrite_table(self._bus, _TOKENS)
            await self._note(_TOKENS)
            await self._drop(_TOKENS, (writes.c.last < boundary) | (writes.c.owner == _ANYBODY))

    async def distrust(self) -> None:
        """Note everything afresh, and have the next `wipe` write every table again: something else has changed NATS."""
        insert, unknown = self._database.insert(self._database.positions), Position(0, "distrusted")._asdict()
        for name in (*_OWNERS, _TOKENS, _FILES):
            async with self._noting[name], self._database.transaction() as connection:
                forget = insert.values(name=f"writes.{name}", **unknown)
                await connection.execute(forget.on_conflict_do_update(index_elements=["name"], set_=unknown))
                self._noted.pop(name, None)
            await self._note(name)

    async def _wipe(self, name: str) -> None:
        await self._note(name)
        condemned = select(writes.c.first, writes.c.last).where(writes.c.store == name, writes.c.condemned)
        while True:
            async with self._database.transaction() as connection:
                if not (span := (await connection.execute(condemned.order_by(writes.c.first).limit(1))).first()):
                    return
                before = select(cuts.c.first, cuts.c.last).where(cuts.c.store == name, cuts.c.last < span.first)
                after = select(cuts.c.first, cuts.c.last).where(cuts.c.store == name, cuts.c.first > span.last)
                start = (await connection.execute(before.order_by(cuts.c.last.desc()).limit(1))).first() or (1, 0)
                end = (await connection.execute(after.order_by(cuts.c.last).limit(1))).first()
            (first, emptied_after), (emptied_before, last) = start, end or await self._cut(name)
            async for _ in move_rows(self._bus, name, first, last):
                await self._note(name)
                await self._cut_if_full(name)
            await self._note(name)
            # What was written amid a cut's filler may share a block with the next section.
            await self._drop(name, writes.c.last.between(emptied_after, emptied_before), writes.c.first > emptied_after)

    async def _cut_if_full(self, name: str) -> None:
        async with self._database.transaction() as connection:
            last = await connection.scalar(select(func.max(cuts.c.last)).where(cuts.c.store == name)) or 0
        self._cut_at[name], noted = last, self._noted.get(name, Position())
        if noted.sequence - last >= SECTION_WRITES and noted.mark.endswith(_ONE_SERVER):
            await self._cut(name)

    async def _cut(self, name: str) -> tuple[int, int]:
        first, last = await end_block(self._bus, name)
        if (await self._note(name)).mark.endswith(_ONE_SERVER):
            async with self._database.transaction() as connection:
                await connection.execute(cuts.insert().values(store=name, first=first, last=last))
        return first, last

    async def _shred_tokens(self, *chosen: ColumnElement[bool]) -> None:
        await self._note(_TOKENS)
        async with self._database.transaction() as connection:
            found = (await connection.execute(select(writes).where(writes.c.store == _TOKENS, *chosen))).all()
        for each in found:
            table = self._bus.table(_TOKENS)
            position = await table.last_position(each.key)
            if position != each.last:  # It was written again, so a copy may be left.
                await self._add(_write(_TOKENS, _ANYBODY, 0, each.last))
            while position:
                await shred(self._bus, table.stream, position)
                position = await table.last_position(each.key)
            await self._drop(_TOKENS, writes.c.owner == each.owner, writes.c.first == each.first)

    async def _writes(self, name: str, owners: Collection[str]) -> list[_Write]:
        await self._note(name)
        found: list[_Write] = []
        async with self._database.transaction() as connection:
            for some in batches(owners):
                found += await connection.execute(
                    select(writes).where(writes.c.owner.in_(some), writes.c.store == name)
                )
        return found

    async def _add(self, write: Json) -> None:
        insert = self._database.insert(writes).values(write)
        async with self._database.transaction() as connection:
            await connection.execute(insert.on_conflict_do_update(index_elements=writes.primary_key, set_=write))

    async def _drop(self, name: str, *chosen: ColumnElement[bool]) -> None:
        async with self._database.transaction() as connection:
            await connection.execute(writes.delete().where(writes.c.store == name, *chosen))

    async def _note(self, name: str) -> Position:
        """Note all that a store has now. Any number of processes may do so at once."""
        stream = blobs.STREAM if name == _FILES else self._bus.table(name).stream
        async with self._noting[name]:
            while True:
                with nats_errors():
                    info = await self._bus.js.stream_info(stream)
                end = Position(info.state.last_seq, f"{info.created} x{info.config.num_replicas}")
                if self._noted.get(name) == end:
                    return end
                saved = await self._database.position(f"writes.{name}")
                if saved.mark == end.mark and saved.sequence >= end.sequence:
                    with nats_errors():  # Another process is ahead, or NATS was put back to an older state.
                        if saved == end or (await self._bus.js.stream_info(stream)).state.last_seq >= saved.sequence:
                            self._noted[name] = saved
                            return saved
                goes_on = saved.mark == end.mark and saved.sequence < end.sequence
                after, starts_over = saved.sequence if goes_on else 0, bool(saved.mark) and not goes_on
                found, reached = await self._read(name, stream, after, end.sequence)
                end = Position(max(reached, end.sequence), end.mark)
                if starts_over and end.sequence and name != _FILES:
                    # The notes that are dropped may have been condemned.
                    found.append(_write(name, _ANYBODY, 1, end.sequence) | {"condemned": True})
                with contextlib.suppress(Overtaken):
                    async with self._database.advance(f"writes.{name}", saved, end) as connection:
                        for table in () if after else (writes, cuts):
                            await connection.execute(table.delete().where(table.c.store == name))
                        if found:
                            await connection.execute(self._database.insert(writes).on_conflict_do_nothing(), found)
                    self._noted[name], self._cut_at[name] = end, self._cut_at.get(name, 0) if after else 0
                    return end

    async def _read(self, name: str, stream: str, after: int, end: int) -> tuple[list[Json], int]:
        """A position that is missing held a value of some key that comes later. So each is noted from there."""
        prefix = _DESCRIPTIONS if name == _FILES else f"$KV.{streams.bucket(name)}."
        found: dict[tuple[str, int], Json] = {}
        first_missing, waits = 0, 0
        wanted = f"{prefix}>" if name == _FILES else ">"
        while after < end:
            async for stored in self._bus.reader.read(stream, wanted, after):
                first_missing = first_missing or (after + 1 if stored.position > after + 1 else 0)
                after, key = stored.position, stored.subject.removeprefix(prefix)
                if write := _write_of(name, key, stored, first_missing):
                    found[write["owner"], write["first"]] = write
            # Only if it must: to find the last message that lives, the server matches every key.
            if after < end and after < (end := min(end, await self._bus.reader.last_position(stream, f"{prefix}>"))):
                await wait_for_replica(waits := waits + 1)
        if name == _TOKENS and first_missing:
            found[_ANYBODY, 0] = _write(name, _ANYBODY, 0, after)
        return [*found.values()], after


def _write_of(name: str, key: str, stored: Stored, first_missing: int) -> Json | None:
    position, is_deletion = stored.position, "KV-Operation" in stored.headers
    if name == _FILES:
        file = blobs.object_in(stored)
        return _write(name, file.owner, position, position, file.chunks)
    if name == _TOKENS:
        if is_deletion or not key.startswith("customer."):
            return None
        token = StoredToken.model_validate_json(stored.data)
        expires_at = token.expires_at and micros(token.expires_at)
        return _write(name, key_of(token.user_id), position, position, key) | {"expires_at": expires_at}
    if key == FILLER or not (owner := _OWNERS[name](key)) or (is_deletion and not first_missing):
        return None
    return _write(name, owner, first_missing or position, position, key)


def _write(name: str, owner: str, first: int, last: int, key: str = "") -> Json:
    place = {"first": first, "last": last, "key": key}
    return {"owner": owner, "store": name, **place, "expires_at": None, "condemned": False}
