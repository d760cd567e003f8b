"""Compares the event log with its SQL copy."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass

from sqlalchemy import and_, or_, select

from moot_audit import tables
from moot_audit.projection import SPILLED, Copy, file_names, is_tombstone, tally
from moot_audit.tables import to_record, to_row
from moot_bus.errors import Refused
from moot_contracts.audit import Finding, Verification
from moot_contracts.base import Json
from moot_contracts.subjects import is_name
from moot_log.copying import files_named
from moot_log.cursor import Cursor, Position, Progress, Scanned, scan_one, silently

_CONVERSATIONS_PER_QUERY = 200
_BEGINNING_S = 2


@dataclass(frozen=True)
class Sides:
    """One conversation, as each side has it."""

    conversation_id: str
    commits: list[Scanned]
    logged: dict[int, Json]
    """By `seq`."""
    copied: dict[int, Json]
    copied_up_to: Position
    """The position in the log after which the copy cannot be expected to have anything."""
    logged_files: set[str]
    copied_files: set[str]

    @property
    def differing(self) -> list[int]:
        """Rows are compared rather than events, because NaN is not equal to itself."""
        key, both = self.conversation_id, sorted(self.logged.keys() & self.copied.keys())
        return [seq for seq in both if to_row(key, self.logged[seq]) != to_row(key, self.copied[seq])]

    def findings(self) -> Iterator[Finding]:
        seqs = [record["seq"] for commit in self.commits for record in commit.records]
        due = [record for commit in self.commits if self.copied_up_to.covers(commit) for record in commit.records]
        named = {name for record in (*due, *self.copied.values()) for name in files_named(record)}
        if any(map(is_tombstone, self.logged.values())):
            # Whatever else the log still has is about to be deleted.
            seqs, due, named = [], [*filter(is_tombstone, due)], set()
        gaps = [f"seq {seq} follows {last}" for last, seq in zip([0, *seqs], seqs, strict=False) if seq != last + 1]
        emptied = [seq for seq in seqs if seq in self.logged and self.logged[seq]["type"] == SPILLED]
        found = {
            "hole": [*gaps, *(f"seq {seq} has lost its content" for seq in emptied)],
            "not_in_log": [f"seq {seq}" for seq in sorted(self.copied.keys() - self.logged.keys())],
            "not_in_copy": [f"seq {record['seq']}" for record in due if record["seq"] not in self.copied],
            "differs": [f"seq {seq}" for seq in self.differing],
            "file_not_in_log": sorted(named - self.logged_files),
            "file_not_in_copy": sorted(named - self.copied_files),
        }
        for kind, cases in found.items():
            if cases:
                detail = cases[0] + (f" and {len(cases) - 1:,} more" if cases[1:] else "")
                yield Finding.model_validate({"conversation_id": self.conversation_id, "kind": kind, "detail": detail})


class Comparison:
    """One pass over both sides finds the conversations that may differ. Only those are then read whole."""

    def __init__(self, copy: Copy) -> None:
        self._copy = copy
        self.counts: Counter[str] = Counter()
        self.unreadable: list[int] = []

    async def suspects(self, progress: Progress = silently) -> AsyncIterator[Sides]:
        copy = self._copy
        end = await copy.catch_up()
        suspects: set[str] = set()
        named: set[tuple[str, str]] = set()
        async for page in Cursor(copy.log).pages(end, progress):
            rows = await self._rows_for(page)
            for key, position, records, _ in page:
                if not records:
                    self.unreadable.append(position)
                for record in records:
                    self.counts[key] += 1
                    in_place = record["seq"] == self.counts[key] and record["type"] != SPILLED
                    if not in_place or rows.get((key, record["seq"])) != to_row(key, record):
                        suspects.add(key)
                    named.update((key, name) for name in files_named(record))
        async with copy.database.transaction() as connection:
            suspects |= {key for key, count in (await tally(connection)).items() if count != self.counts[key]}
            copied_files = await file_names(connection)
        logged_files = {file for file in named | copied_files if await self._is_stored(*file)}
        suspects |= {key for key, _ in named - (logged_files & copied_files)}
        logged_by_owner, copied_by_owner = _by_owner(logged_files), _by_owner(copied_files)
        for key in sorted(suspects):
            # The copy first: the log, read later, cannot then be behind it.
            copied = await self._copied(key)
            commits = await scan_one(copy.log, key) if is_name(key) else []
            logged = {
                record["seq"]: record
                for commit in commits
                for record in commit.records
                if record["type"] != SPILLED or copied.get(record["seq"], record) == record
            }
            yield Sides(key, commits, logged, copied, end, logged_by_owner[key], copied_by_owner[key])

    async def _is_stored(self, conversation_id: str, name: str) -> bool:
        """It is read whole, because a file that has lost a chunk is still listed."""
        try:
            await self._copy.log.blobs.get(f"{conversation_id}/{name}")
        except Refused:
            return False
        return True

    async def _rows_for(self, page: list[Scanned]) -> dict[tuple[str, int], Json]:
        events = tables.events.c
        seqs: dict[str, list[int]] = {}
        for commit in page:
            for record in commit.records:
                seqs.setdefault(commit.conversation_id, []).append(record["seq"])
        spans = [and_(events.conversation_id == key, events.seq.between(min(s), max(s))) for key, s in seqs.items()]
        rows: dict[tuple[str, int], Json] = {}
        async with self._copy.database.transaction() as connection:
            for start in range(0, len(spans), _CONVERSATIONS_PER_QUERY):
                query = select(tables.events).where(or_(*spans[start : start + _CONVERSATIONS_PER_QUERY]))
                rows |= {(row[0], row[1]): row._asdict() for row in await connection.execute(query)}
        return rows

    async def _copied(self, conversation_id: str) -> dict[int, Json]:
        query = select(tables.events).where(tables.events.c.conversation_id == conversation_id)
        async with self._copy.database.transaction() as connection:
            return {row.seq: to_record(row) for row in await connection.execute(query)}


async def listed_without_events(copy: Copy) -> dict[str, str]:
    """The keys of the list's entries that neither side has a conversation for, by its id."""
    table = copy.bus.table("conversations")
    keys = {key.partition(".")[2]: key for key in await table.rows(to_end=True)}
    async with copy.database.transaction() as connection:
        copied = set(await connection.scalars(select(tables.events.c.conversation_id).distinct()))
    missing = {each: key for each, key in keys.items() if each not in copied and is_name(each)}
    # A conversation is listed a moment before its first event is stored.
    for pause_s in (0, _BEGINNING_S):
        await asyncio.sleep(pause_s if missing else 0)
        missing = {each: key for each, key in missing.items() if not await copy.log.last_position(each)}
    return {each: key for each, key in missing.items() if await table.get(key)}


async def verify(copy: Copy, progress: Progress = silently) -> Verification:
    comparison = Comparison(copy)
    findings = [finding async for sides in comparison.suspects(progress) for finding in sides.findings()]
    empty = sorted(await listed_without_events(copy))
    return Verification(
        ok=not (findings or empty),
        listed_without_events=empty,
        conversations=len(comparison.counts),
        events=comparison.counts.total(),
        findings=findings,
        unreadable=comparison.unreadable,
    )


def _by_owner(files: set[tuple[str, str]]) -> defaultdict[str, set[str]]:
    owners = defaultdict(set)
    for owner, name in files:
        owners[owner].add(name)
    return owners
