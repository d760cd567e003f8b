"""Reading a full export into an empty stack. Nothing is replaced, so it can be run again if it was cut short."""

import hashlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from moot_audit import archive
from moot_audit.caches import forget_positions
from moot_audit.exporting import TABLES
from moot_audit.projection import is_tombstone
from moot_audit.resuming import REFILLED, resume_refilled
from moot_audit.scan import Progress, scan_all, silently
from moot_bus.errors import MootError
from moot_contracts.audit import Restoration
from moot_contracts.base import Json
from moot_log.copying import write_copies
from moot_log.log import Log

_BATCH_EVENTS = 5000


@dataclass(slots=True)
class _Head:
    """Where a conversation ends in the log."""

    position: int = 0
    seq: int = 0
    event_id: object = None
    erased: bool = False


async def import_export(log: Log, path: Path, progress: Progress = silently) -> Restoration:
    heads = await _heads(log)
    total = _check(path, heads)
    await forget_positions(log.bus)
    done = Restoration()
    # Files first, which events and rows name. Rows last, since they show the conversations to their users.
    for item in archive.read(path):
        if isinstance(item, archive.File):
            owner, _, name = item.name.partition("/")
            if not heads.get(owner, _Head()).erased:
                await log.blobs.put(owner, item.base64, name)
                done.files += 1
    await _import_events(log, path, heads, done, lambda count: progress(count, total))
    await _import_rows(log, path, done)
    done.resumed = await resume_refilled(log)
    return done


async def _heads(log: Log) -> dict[str, _Head]:
    heads: dict[str, _Head] = {}
    async for key, position, records, _ in scan_all(log):
        if records:
            heads[key] = _Head(position, records[-1]["seq"], records[-1].get("id"), is_tombstone(records[-1]))
        elif key in heads:
            heads[key].position = position
    return heads


def _check(path: Path, heads: dict[str, _Head]) -> int:
    """Read the whole file before anything is written. Returns the number of its events."""
    seqs: dict[str, int] = {}
    count = 0
    for item in archive.read(path):
        if isinstance(item, archive.TableRow):
            if item.table not in TABLES:
                raise MootError(f"the export has the table {item.table!r}, which this Moot lacks: upgrade it")
        elif isinstance(item, archive.File):
            if item.sha256 != hashlib.sha256(item.base64).hexdigest():
                raise MootError(f"the file {item.name} in the export is damaged: copy the export again")
        else:
            key, seq = item["conversationId"], item["seq"]
            if not seqs.get(key, 0) < seq < 2**63:
                raise MootError(f"event {seq} of {key} is out of order or repeated: import the export as it was made")
            head = heads.get(key)
            if head and head.seq == seq and head.event_id != item.get("id") and not head.erased:
                raise MootError(f"this stack has another history of {key}: import into a new --data folder")
            seqs[key] = seq
            count += 1
    if others := [key for key, head in heads.items() if key not in seqs and not head.erased]:
        raise MootError(f"this stack is not empty (it has {others[0]}): import into a new --data folder")
    return count


async def _import_events(
    log: Log, path: Path, heads: dict[str, _Head], done: Restoration, advance: Callable[[int], None]
) -> None:
    events = (item for item in archive.read(path) if isinstance(item, dict))
    written: set[str] = set()
    count = 0
    while batch := list(itertools.islice(events, _BATCH_EVENTS)):
        missing: dict[str, list[Json]] = {}
        for record in batch:
            head = heads.setdefault(record["conversationId"], _Head())
            if record["seq"] > head.seq and not head.erased:
                missing.setdefault(record["conversationId"], []).append(record)
        for key, records in missing.items():
            heads[key].position = await write_copies(log, key, records, heads[key].position, REFILLED)
            done.events += len(records)
        written |= missing.keys()
        advance(count := count + len(batch))
    done.conversations = len(written)


async def _import_rows(log: Log, path: Path, done: Restoration) -> None:
    # A key that was deleted here counts as present: it may have been erased.
    present = {name: {row.key: hash(row.value) async for row in log.bus.table(name).changes()} for name in TABLES}
    for item in archive.read(path):
        if not isinstance(item, archive.TableRow):
            continue
        if item.key not in present[item.table]:
            await log.bus.table(item.table).put(item.key, item.value)
            done.rows += 1
        elif present[item.table][item.key] != hash(item.value) and item.table != "teams":
            done.left_alone.append(f"{item.table}: {item.key}")
