"""Writing the record out: as a backup, or as a sheet."""

import csv
import io
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from datetime import date

from pydantic_core import to_json

from moot_audit import archive
from moot_audit.projection import is_tombstone
from moot_bus import streams
from moot_bus.errors import Refused
from moot_contracts.base import Contract, Json, now
from moot_contracts.subjects import is_sandbox, key_of
from moot_contracts.text import as_text, clean
from moot_log.blobs import list_objects
from moot_log.cursor import Cursor, Progress, end_of_log, scan_all, silently
from moot_log.forks import FORKED
from moot_log.store import Store

Warn = Callable[[str], None]

TABLES = tuple(name for name in streams.TABLES if name != "snapshots")
_CACHES = {("tokens", "spending")}
"""A gateway of 0.1.0 keeps a position in this log there, which would mislead whoever reads another."""
_COLUMNS = ("id", "conversationId", "seq", "at", "type", "turnId", "runId", "agentName", "toolName", "content")


@dataclass(frozen=True)
class Selection:
    conversation_id: str | None = None
    user_id: str | None = None
    team: str | None = None
    since: date | None = None

    def takes(self, conversation_id: str, first: Json) -> bool:
        wanted = (
            (self.conversation_id, conversation_id),
            (self.user_id, first.get("userId")),
            (self.team, first.get("team")),
        )
        return all(one in (None, other) for one, other in wanted)


async def as_json_lines(
    store: Store, selection: Selection, progress: Progress = silently, warn: Warn = lambda _: None
) -> AsyncIterator[bytes]:
    lines = 0
    async for item in _everything(store, selection, progress, warn):
        lines += 1
        yield archive.encode(item)
    yield archive.encode(archive.Finish(lines=lines))


async def as_csv(
    store: Store, selection: Selection, progress: Progress = silently, warn: Warn = lambda _: None
) -> AsyncIterator[bytes]:
    """One event a row. Without the byte order mark, Excel would not read it as UTF-8."""
    yield "\ufeff".encode() + _csv_line([*_COLUMNS, "data"])
    async for record, _ in selected_events(store, selection, progress, warn):
        cells = [record.pop(name, "") for name in _COLUMNS]
        yield _csv_line([*cells, record])


async def _everything(
    store: Store, selection: Selection, progress: Progress, warn: Warn
) -> AsyncIterator[Contract | Json]:
    # In this order, every file that an event or a row names has been stored by the time that files are listed.
    full = selection == Selection()
    yield archive.Start(full=full, at=now())
    began = await end_of_log(store)
    exported: dict[str, int] = {}
    async for record, _ in selected_events(store, selection, progress, warn):
        exported[record["conversationId"]] = record["seq"]
        yield record
    if not full:
        return
    for table in TABLES:
        rows = await store.bus.table(table).rows(to_end=True)
        # Conversations go on being started while this runs. Their entries and sandboxes' facts would lead to nothing.
        later = await _later_sandboxes(store, {*exported}) if table == "memory" else set()
        for key, value in rows.items():
            is_ghost = table == "conversations" and key.partition(".")[2] not in exported
            if (table, key) not in _CACHES and not is_ghost and key.partition(".")[0] not in later:
                yield archive.TableRow.of(table, key, value)
    async for found in list_objects(store.bus):
        try:
            yield archive.File.of(found.name, await store.blobs.get(found.name))
        except Refused:
            if not found.deleted:
                warn(f"the file {found.name} cannot be read, and is left out: run `moot audit verify`")
    # One that was erased meanwhile may lack any of its events and files, and an import would take it up half-way.
    async for commit in Cursor(store, began, of=("conversation_erased",)).commits(await end_of_log(store)):
        for record in filter(is_tombstone, commit.records):
            if 0 < exported.get(commit.conversation_id, 0) < record["seq"]:
                yield record | {"conversationId": commit.conversation_id}


async def _later_sandboxes(store: Store, exported: set[str]) -> set[str]:
    """As the keys of their facts begin."""
    listed = {key.partition(".")[2] for key in await store.bus.table("conversations").rows(to_end=True)}
    return {key_of(each) for each in listed - exported if is_sandbox(each)}


async def selected_events(
    store: Store, selection: Selection, progress: Progress, warn: Warn
) -> AsyncIterator[tuple[Json, Json]]:
    """Each with its conversation's `userId` and `team`, and whether a fork `copied` it."""
    owners: dict[str, Json] = {}
    matched = False
    since = str(selection.since or "")
    async for key, _, records, headers in scan_all(store, progress):
        if records and key not in owners:
            owners[key] = {name: records[0].get(name) for name in ("userId", "team")}
        for record in records:
            if selection.takes(key, owners[key]) and str(record.get("at")) >= since:
                matched = True
                yield record | {"conversationId": key}, owners[key] | {"copied": FORKED in headers}
    if not matched and selection != Selection():
        warn("no event matches the filters")


def _csv_line(cells: list[object]) -> bytes:
    line = io.StringIO()
    texts = (cell if isinstance(cell, str) else to_json(cell).decode() for cell in cells)
    csv.writer(line).writerow(
        cell if type(cell) is int else as_text(clean(text)) for cell, text in zip(cells, texts, strict=True)
    )
    return line.getvalue().encode()
