"""Reading a full export into an empty stack. Nothing is replaced, so it can be run again if it was cut short."""

import contextlib
import hashlib
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from moot_audit import archive
from moot_audit.exporting import TABLES
from moot_audit.projection import is_tombstone
from moot_audit.restoring import forget_positions, resume_refilled
from moot_bus.errors import MootError
from moot_contracts.audit import Restoration, StoredToken
from moot_contracts.base import VERSION, Json
from moot_contracts.events import ConversationCreated, is_unreadable, parse_event
from moot_contracts.requests import Fact
from moot_contracts.subjects import is_sandbox, key_of
from moot_log.copying import IMPORTED, REFILLED, write_copies
from moot_log.cursor import Progress, scan_all, silently
from moot_log.log import Log

_BATCH_EVENTS = 5000


@dataclass(slots=True)
class _Head:
    """Where a conversation ends in the log."""

    position: int = 0
    seq: int = 0
    event_id: object = None
    erased: str | None = None
    """The cause, or `alone` for a conversation that was deleted by itself."""


@dataclass
class _Survey:
    """What an export holds."""

    events: int = 0
    owners: dict[str, str] = field(default_factory=dict)
    """Users, by conversation."""
    unreadable: list[str] = field(default_factory=list)


async def import_export(log: Log, path: Path, progress: Progress = silently, *, merge: bool = False) -> Restoration:
    """With `merge`, the stack may have conversations that the export lacks."""
    heads = await _heads(log)
    survey = _check(path, heads, merge)
    await forget_positions(log.bus)
    done = Restoration(unreadable=survey.unreadable)
    # Files first, which events and rows name. Rows last, since they show the conversations to their users.
    for item in archive.read(path):
        if isinstance(item, archive.File):
            owner, _, name = item.name.partition("/")
            if not heads.get(owner, _Head()).erased:
                await log.blobs.put(owner, item.base64, name)
                done.files += 1
    await _import_events(log, path, heads, done, lambda count: progress(count, survey.events))
    await _import_rows(log, path, done, heads, _erased(heads, survey.owners), merge)
    done.resumed = await resume_refilled(log)
    return done


async def _heads(log: Log) -> dict[str, _Head]:
    heads: dict[str, _Head] = {}
    async for key, position, records, _ in scan_all(log):
        if records:
            last = records[-1]
            heads[key] = _Head(position, last["seq"], last.get("id"), _cause(last) if is_tombstone(last) else None)
        elif key in heads:
            heads[key].position = position
    return heads


def _cause(tombstone: Json) -> str:
    return "alone" if tombstone.get("alone") else str(tombstone["cause"])


def _check(path: Path, heads: dict[str, _Head], merge: bool) -> _Survey:
    """Read the whole file before anything is written."""
    seqs: dict[str, int] = {}
    survey = _Survey()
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
            survey.events += 1
            if isinstance(event := parse_event(item), ConversationCreated):
                survey.owners[key] = event.user_id
            elif is_unreadable(event) and item.get("v") == VERSION:
                survey.unreadable.append(f"event {seq} of {key}")
    if not merge and (others := [key for key, head in heads.items() if key not in seqs and not head.erased]):
        raise MootError(f"this stack is not empty (it has {others[0]}): use a new --data folder, or pass --merge")
    return survey


def _erased(heads: dict[str, _Head], owners: dict[str, str]) -> set[str]:
    """The conversations that were erased since the export, and the keys of the users who went with them."""
    causes: dict[str, set[str | None]] = {}
    for key, user_id in owners.items():
        causes.setdefault(key_of(user_id), set()).add(heads[key].erased)
    users = {
        user for user, found in causes.items() if "request" in found or ("retention" in found and None not in found)
    }
    conversations = {key for key, head in heads.items() if head.erased}
    return users | conversations | {key_of(key) for key in conversations if is_sandbox(key)}


def _is_of(row: archive.TableRow, erased: set[str]) -> bool:
    if row.table == "tokens" and row.key.startswith("customer."):
        return key_of(StoredToken.model_validate_json(row.value).user_id) in erased
    return not row.key.startswith("erasures.") and not erased.isdisjoint(row.key.split("."))


def _is_orphan(row: archive.TableRow, heads: dict[str, _Head]) -> bool:
    """An entry of a conversation that began while an older release made the export, or a fact of a deleted one."""
    if row.table == "conversations":
        return row.key.partition(".")[2] not in heads
    if row.table == "memory":
        with contextlib.suppress(ValidationError):
            fact = Fact.model_validate_json(row.value)
            return fact.kind != "order" and heads.get(fact.conversation_id or "", _Head()).erased == "alone"
    return False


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
            heads[key].erased = _cause(records[-1]) if is_tombstone(records[-1]) else None
            done.events += len(records)
        written |= missing.keys()
        advance(count := count + len(batch))
    done.conversations = len(written)


async def _import_rows(
    log: Log, path: Path, done: Restoration, heads: dict[str, _Head], erased: set[str], merge: bool
) -> None:
    # A key that was deleted here counts as present: it may have been erased.
    present = {
        name: {row.key: hash(row.value) async for row in log.bus.table(name).changes(to_end=True)} for name in TABLES
    }
    if not merge:
        present["schedules"] = {}  # A new stack makes these rows as it starts, and they lack the pauses.
    for item in archive.read(path):
        if not isinstance(item, archive.TableRow) or (erased and _is_of(item, erased)) or _is_orphan(item, heads):
            continue
        if item.key not in present[item.table]:
            await log.bus.table(item.table).put(item.key, item.value)
            done.rows += 1
        elif item.table == "records" and present[item.table][item.key] not in (hash(item.value), hash(None)):
            await log.bus.table(item.table).put(f"{item.key}.{IMPORTED}", item.value)
            done.rows += 1
        elif present[item.table][item.key] != hash(item.value) and item.table not in ("conversations", "teams"):
            done.left_alone.append(f"{item.table}: {item.key}")
