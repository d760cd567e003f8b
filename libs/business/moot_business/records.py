"""Leads, payments and the rest of each client's record, folded from the log.

The follow-up service keeps the result in the table `records`, where it outlives a conversation that retention has
erased. A reader takes those rows and folds what the log has gained since, so it never waits for that service.
"""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import TypeVar

from moot_bus.bus import Bus
from moot_bus.errors import MootError, Unavailable
from moot_bus.versions import read_version
from moot_business.contracts import (
    ClientChange,
    ClientNote,
    Contact,
    Filed,
    Payment,
    Payments,
    RefusedNotification,
    Reminder,
)
from moot_business.fold import EVENTS, Change, fold_row, is_folded, kind_of, merge_rows, row_key
from moot_contracts import subjects
from moot_contracts.base import Contract, now
from moot_contracts.events import is_unreadable, parse_event
from moot_log.copying import IMPORTED
from moot_log.cursor import START, Cursor, Position
from moot_log.forks import FORKED
from moot_log.projection import Checkpoint, Projection
from moot_log.store import Store

logger = logging.getLogger("moot.business")

_TABLE = "records"
_FORK = "conversation_forked"
_POLL_S = 1
Model = TypeVar("Model", bound=Contract)


@dataclass
class Records:
    """One user's, each oldest first."""

    contacts: list[Contact] = field(default_factory=list)
    payments: list[Payment] = field(default_factory=list)
    notes: list[ClientNote] = field(default_factory=list)
    changes: list[ClientChange] = field(default_factory=list)
    reminders: list[Reminder] = field(default_factory=list)
    refusals: list[RefusedNotification] = field(default_factory=list)


async def read_records(
    bus: Bus, kinds: Collection[str], user_ids: Collection[str] | None = None, teams: Collection[str] | None = None
) -> defaultdict[str, Records]:
    """These kinds of row, by user. Without `user_ids` everybody's, and without `teams` every team's."""
    rows = await _rows(bus, kinds, user_ids)

    def parsed(kind: str, model: type[Model]) -> list[Model]:
        return [model.model_validate_json(row) for key, row in rows.items() if kind_of(key) == kind]

    found: defaultdict[str, Records] = defaultdict(Records)
    lists: dict[str, tuple[Sequence[Contact | Payment | Filed], str]] = {
        "contacts": (parsed("lead", Contact), "recorded_at"),
        "payments": ([each for row in parsed("payments", Payments) for each in _as_of_now(row.payments)], "created_at"),
        "notes": ([each for each in parsed("note", ClientNote) if each.text], "at"),
        "changes": (parsed("change", ClientChange), "at"),
        "reminders": (parsed("reminder", Reminder), "at"),
        "refusals": ([each for each in parsed("refusal", RefusedNotification) if each.reason], "at"),
    }
    for name, (items, time) in lists.items():
        for item in sorted(items, key=attrgetter(time)):
            if teams is None or item.team in teams:
                getattr(found[item.user_id], name).append(item)
    return found


async def read_contacts(bus: Bus, user_id: str | None = None) -> list[Contact]:
    """A user's, or everybody's, newest first."""
    found = (await read_records(bus, ["lead"], [user_id] if user_id else None)).values()
    return sorted((each for one in found for each in one.contacts), key=attrgetter("recorded_at"), reverse=True)


async def read_payments(bus: Bus, user_id: str | None = None) -> list[Payment]:
    """A user's, or everybody's, newest first."""
    found = (await read_records(bus, ["payments"], [user_id] if user_id else None)).values()
    return sorted((each for one in found for each in one.payments), key=attrgetter("created_at"), reverse=True)


def _as_of_now(payments: list[Payment]) -> list[Payment]:
    """A user's payments for one product."""
    paid = sorted((each for each in payments if each.status == "paid"), key=lambda each: each.paid_at or now())
    for payment in paid:
        payment.repeats = None if payment is paid[0] else paid[0].payment_id
    for payment in payments:
        if payment.expires_at and payment.expires_at <= now():
            payment.status, payment.close_problem = "paid" if payment.status == "paid" else "expired", None
    return payments


async def _rows(bus: Bus, kinds: Collection[str], user_ids: Collection[str] | None) -> dict[str, bytes]:
    # The checkpoint first: the rows are then at least as new, and to fold an event again changes nothing.
    store, (position, _) = Store(bus), await Checkpoint(bus, _TABLE).load()
    users = ["*"] if user_ids is None else map(subjects.key_of, user_ids)
    stored = await asyncio.gather(*(read_version(bus, _TABLE, f"{user}.{kind}.*") for user in users for kind in kinds))
    rows = {row.key: row.value for _, found in stored for row in found if row.value}
    for key, changes in (await _changes(store, position))[0].items():
        if kind_of(key) in kinds and (user_ids is None or changes[0].user_id in user_ids):
            rows[key] = fold_row(changes, rows.get(key))
    return rows


async def _changes(store: Store, after: Position) -> tuple[dict[str, list[Change]], Position]:
    """By the key of their row."""
    # Each change is first stored in a commit for the follow-up service. Restored and imported ones are plain commits,
    # so without a checkpoint, which a restore drops, the whole log is read.
    cursor = Cursor(store, after, to=None if after == START else subjects.FOLLOW_UP, of=(*EVENTS, _FORK))
    found: list[Change] = []
    async for key, _, records, headers in cursor.commits(await cursor.check()):
        events = [parse_event(record) for record in records if is_folded(record) and FORKED not in headers]
        if fork_seq := max((record["seq"] for record in records if record["type"] == _FORK), default=0):
            # What came before is a copy, which a restored commit no longer says in a header.
            found = [each for each in found if each.event.conversation_id != key]
        events = [each for each in events if each.seq > fork_seq and not is_unreadable(each)]
        if events and not await _erasure(store, key) and "userId" in (first := await store.first_event(key)):
            found += [Change(each, first["userId"], first["team"]) for each in events]
    changes: dict[str, list[Change]] = {}
    for change in found:
        changes.setdefault(row_key(change), []).append(change)
    return changes, cursor.position


async def _erasure(store: Store, conversation_id: str) -> str | None:
    """Its cause, if the conversation was erased: `request` only if its user went with it."""
    last = await store.last_event(conversation_id)
    if last.get("type") != "conversation_erased":
        return None
    return "alone" if last.get("alone") else str(last.get("cause"))


class _Rows(Projection):
    """The only writer of the rows. Its place in the log is the stored checkpoint, so several may run at once."""

    def __init__(self, store: Store) -> None:
        super().__init__(store.bus)
        self._store, self._table, self._checkpoint = store, store.bus.table(_TABLE), Checkpoint(store.bus, _TABLE)

    async def keep_up(self) -> None:
        while True:
            try:
                await self.catch_up()
            except Exception as error:
                if not isinstance(error, Unavailable):
                    logger.exception("leads and payments could not be stored; trying again")
            await asyncio.sleep(_POLL_S)

    async def _read(self) -> None:
        position, _ = await self._checkpoint.load()
        if position == START:
            for key, imported in (await self._table.rows(f"*.*.*.{IMPORTED}")).items():
                await self._table.update(key.rpartition(".")[0], partial(merge_rows, key, imported))
                await self._table.delete(key)
        by_row, reached = await _changes(self._store, position)
        for key, changes in by_row.items():
            is_new = await self._table.get(key) is None
            await self._table.update(key, partial(fold_row, changes))
            # An erasure that began meanwhile may already have deleted the row, or looked for it.
            causes = {await _erasure(self._store, each.event.conversation_id) for each in changes}
            if "request" in causes or (is_new and None not in causes):
                await self._table.delete(key)
        if reached != position:
            await self._checkpoint.save(reached)

    async def _reset(self) -> None:
        await self._checkpoint.save(START)


@contextlib.asynccontextmanager
async def job(store: Store) -> AsyncIterator[None]:
    await (rows := _Rows(store)).start()
    running = store.bus.spawn(rows.keep_up())
    try:
        yield
    finally:
        running.cancel()
        # Release 0.1.0 reads the rows alone, so leave them whole for a rollback.
        with contextlib.suppress(MootError, TimeoutError):
            async with asyncio.timeout(2):
                await rows.catch_up()
