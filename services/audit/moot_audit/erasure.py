"""Erasing a person, or what has grown too old.

The tombstone comes first. It stops every writer, and the copy keeps it as an unfinished erasure until the bytes
are gone from every store. So each step may be cut short, and done again."""

import contextlib
import sys
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select, union

from moot_audit import tables
from moot_audit.batching import batches
from moot_audit.figures import summing
from moot_audit.index.tables import listing
from moot_audit.projection import Copy, is_tombstone
from moot_audit.shredding import all_of, shred
from moot_audit.tables import to_record
from moot_bus.errors import MootError, Refused
from moot_contracts.audit import Erasure
from moot_contracts.base import now
from moot_contracts.events import ConversationErased, parse_event
from moot_contracts.requests import FORGET_FACTS, RECALL_FACTS, ForgetFacts, RecallFacts
from moot_contracts.subjects import is_name, is_sandbox, key_of
from moot_log.cursor import Progress, scan_one, silently
from moot_log.erasing import hold_off
from moot_log.listing import unlist

_BY_USER = ("conversations", "memory", "records")
_FORGET = replace(FORGET_FACTS, timeout_s=300)
_RECALL = replace(RECALL_FACTS, timeout_s=10)
_TOKEN_GRACE = timedelta(days=30)
"""Until then its owner is told that it has expired, rather than that it is unknown."""

_MOST_ROUNDS = 5
_LONGEST_ROUND = timedelta(minutes=10)
_TOKEN_CACHE = timedelta(seconds=3)
"""For so long, a gateway may still take a customer's token that was deleted."""


async def erase_user(copy: Copy, user_id: str, by: str, progress: Progress = silently) -> Erasure | None:
    """Returns None if nothing of the user was left to find."""
    bus, erasure = copy.bus, Erasure(at=now(), by=by, cause="request", conversations=0)
    buried: set[str] = set()
    found, may_return = False, now()
    try:
        # What was under way when one round began, such as a tool that saves a fact, is found by the next.
        for done in range(_MOST_ROUNDS):
            await hold_off(bus, user_id, now() + _LONGEST_ROUND)
            await copy.catch_up()
            fresh, had_tokens = (
                await _conversations_of(copy, user_id) - buried,
                await copy.whereabouts.has_tokens(user_id),
            )
            for conversation_id in fresh:
                await _bury(copy, conversation_id, ConversationErased(cause="request", by=by))
            buried |= fresh
            had_rows = await _delete_rows(copy, user_id, erasure.model_copy(update={"conversations": len(buried)}))
            may_return = now() + _TOKEN_CACHE if had_tokens else may_return
            if done and not (fresh or had_rows):
                await copy.whereabouts.wipe()  # A row may have come and gone.
                return erasure.model_copy(update={"conversations": len(buried)}) if found else None
            found = found or bool(fresh) or had_rows
            await finish_erasures(copy, progress, also=fresh)
            await bus.request(_FORGET, ForgetFacts(user_id=user_id, erase=True), user_id)
    finally:
        with contextlib.suppress(MootError):
            await hold_off(bus, user_id, may_return)
    raise MootError(f"something still writes for {user_id}, such as a gateway of 0.1.0: stop it, and erase them again")


async def erase_older_than(copy: Copy, age: timedelta) -> None:
    """Erase each conversation that has been inactive for so long, and with a user's last one all else of theirs."""
    await copy.catch_up()
    await summing.catch_up(copy.database)
    shares, owners = tables.shares.c, tables.conversations.c
    silent = (
        select(owners.user_id, owners.conversation_id, shares.last_seq)
        .join(tables.shares, shares.conversation_id == owners.conversation_id)
        .where(shares.last_at.between("", f"{now() - age:%Y-%m-%dT%H:%M:%S}"))
    )
    expired: dict[str, dict[str, int]] = {}
    async with copy.database.transaction() as connection:
        for user_id, conversation_id, seq in await connection.execute(silent):
            expired.setdefault(user_id, {})[conversation_id] = seq
    forgotten = None
    for user_id, silent_seqs in expired.items():
        seqs = {key: seq for key, seq in silent_seqs.items() if not await _holds_reminder(copy, key)}
        # Before the tombstones, after which nothing leads to this user any more.
        if seqs and await _has_only(copy, user_id, seqs):
            erasure = Erasure(at=now(), by="retention", cause="retention", conversations=len(seqs))
            # Memory first: while it is down, each try would record an erasure that did not happen.
            await copy.bus.request(_FORGET, ForgetFacts(user_id=(forgotten := user_id)), user_id)
            await _delete_rows(copy, user_id, erasure)
        for conversation_id, seq in seqs.items():
            await _bury(copy, conversation_id, ConversationErased(cause="retention"), unless_past=seq)
    if forgotten:
        # Memory's file is wiped once for all of them.
        await copy.bus.request(_FORGET, ForgetFacts(user_id=forgotten, keys=[], erase=True), forgotten)
    await finish_erasures(copy)


async def finish_erasures(copy: Copy, progress: Progress = silently, *, also: set[str] | None = None) -> None:
    """Remove all but the tombstone of each erased conversation, and every trace of what was deleted.

    With `also`, even if none is unfinished: an audit service of 0.1.0 calls one finished without knowing the index.
    """
    await copy.catch_up()
    bus, erasures = copy.bus, tables.erasures
    async with copy.database.transaction() as connection:
        pending = set(await connection.scalars(select(erasures.c.conversation_id).where(~erasures.c.finished)))
    if not pending and also is None:
        return
    pending |= also or set()
    begun = {*pending}

    async def clear_log() -> None:
        for done, conversation_id in enumerate(begun, 1):
            pending.update(await shred_conversation(copy, conversation_id, pending))
            progress(done, len(begun) + 1)

    # At once, because NATS does the work of one and SQLite that of the other.
    await all_of(clear_log(), _scrub_copy(copy, begun))
    await copy.whereabouts.shred_files(pending)
    entries = await copy.whereabouts.entries_of(pending)
    for name, keys in ("conversations", entries), ("snapshots", pending):
        for key in keys:
            await bus.table(name).update(key, lambda _: None)
    # Whoever deleted such a user's rows may have left no note of it: release 0.1.0, or a machine that lost power.
    users = {key.partition(".")[0] for key in entries}
    gone = [user for user in users if not await bus.table("conversations").rows(f"{user}.*", to_end=True)]
    await copy.whereabouts.condemn({*pending, *gone, *map(key_of, filter(is_sandbox, pending))})
    await copy.whereabouts.wipe()
    await copy.catch_up()
    if sandboxes := pending - begun:
        await _scrub_copy(copy, sandboxes)
    await _scrub_memory(copy, pending)
    async with copy.database.transaction() as connection:
        for conversation_id in pending:
            finished = erasures.update().where(erasures.c.conversation_id == conversation_id).values(finished=True)
            await connection.execute(finished)


async def _scrub_copy(copy: Copy, erased: set[str]) -> None:
    for some in batches(erased):  # Their tombstones may have been copied by release 0.1.0.
        async with copy.database.transaction() as connection:
            await copy.index.forget(connection, some)
    await summing.catch_up(copy.database, erased)
    await copy.scrub()


async def _scrub_memory(copy: Copy, erased: set[str]) -> None:
    """Its database may hold traces of a sandbox's facts, or of a deleted conversation's. It is wiped once."""
    owners = [each for each in erased if is_sandbox(each) or (await copy.log.last_event(each)).get("alone")]
    for each in owners:
        await copy.bus.request(_FORGET, ForgetFacts(user_id=each, erase=each == owners[-1]), each)


async def prune_tokens(copy: Copy) -> None:
    """Remove customers' tokens long after they expired. A gateway could only mark them, and the marks would stay."""
    await copy.whereabouts.shred_expired_tokens(now() - _TOKEN_GRACE)


async def _conversations_of(copy: Copy, user_id: str) -> set[str]:
    """The copy knows those that were never listed or that the log has lost, and the index those that 0.1.0 erased."""
    theirs = (
        select(each.c.conversation_id).where(each.c.user_id == user_id) for each in (tables.conversations, listing)
    )
    listed = await _listed(copy, user_id)
    async with copy.database.transaction() as connection:
        copied = await connection.scalars(union(*theirs))
    return {*copied, *filter(is_name, listed)}


async def _listed(copy: Copy, user_id: str) -> list[str]:
    entries = await copy.bus.table("conversations").rows(f"{key_of(user_id)}.*", to_end=True)
    return [key.partition(".")[2] for key in entries]


async def _has_only(copy: Copy, user_id: str, seqs: dict[str, int]) -> bool:
    """Whether the user has no other conversation, and has not just come back to one of these."""
    for conversation_id in await _conversations_of(copy, user_id):
        async with copy.log.open(conversation_id) as conversation:
            if not conversation.state.erased and conversation.state.seq > seqs.get(conversation_id, -1):
                return False
    return True


async def _holds_reminder(copy: Copy, conversation_id: str) -> bool:
    """One that the user asked for, perhaps years ahead."""
    async with copy.log.open(conversation_id) as conversation:
        return any(getattr(wait, "consent", None) for wait in conversation.state.open_waits())


async def _bury(
    copy: Copy, conversation_id: str, tombstone: ConversationErased, unless_past: int | None = None
) -> None:
    async with copy.log.open(conversation_id) as conversation:
        try:
            await conversation.append(lambda state: [] if state.seq > (unless_past or state.seq) else [tombstone])
        except Refused:
            if not conversation.state.erased:
                raise


async def _erase_again(copy: Copy, conversation_id: str, pending: set[str]) -> ConversationErased:
    """An older log has brought a conversation back, and probably the rest of what was known of its user."""
    query = select(tables.events).where(tables.events.c.conversation_id == conversation_id)
    async with copy.database.transaction() as connection:
        copied = [parse_event(to_record(row)) for row in await connection.execute(query)]
    first = next((each for each in copied if isinstance(each, ConversationErased)), ConversationErased(cause="request"))
    async with copy.log.open(conversation_id) as conversation:
        user_id = conversation.state.user_id
    is_last = first.cause == "retention" and await _has_only(copy, user_id, dict.fromkeys(pending, sys.maxsize))
    if is_last or (first.cause == "request" and not first.alone):
        erasure = Erasure(at=first.at, by=first.by or first.cause, cause=first.cause, conversations=0)
        await _delete_rows(copy, user_id, erasure)
    await _bury(copy, conversation_id, again := ConversationErased(cause=first.cause, by=first.by, alone=first.alone))
    return again


async def shred_conversation(copy: Copy, conversation_id: str, pending: set[str]) -> set[str]:
    """Remove an erased conversation's events from the log. Returns the sandboxes that went with it."""
    commits = await scan_one(copy.log, conversation_id)
    records = [record for commit in commits for record in commit.records]
    tombstone = next(filter(is_tombstone, records), None)
    if commits and not tombstone:
        tombstone = (await _erase_again(copy, conversation_id, pending)).as_json()
    sandboxes: set[str] = set()
    if is_sandbox(conversation_id):
        for key in await copy.bus.table("memory").rows(f"{key_of(conversation_id)}.>", to_end=True):
            await copy.bus.table("memory").delete(key)
    # Before its first event goes, after which nothing leads to its user any more.
    if tombstone and tombstone.get("alone") and records[0]["type"] == "conversation_created":
        if not is_sandbox(conversation_id):
            await _forget_saved_in(copy, records[0]["userId"], conversation_id)
        for each in await _sandboxes_of(copy, records[0]["userId"], conversation_id):
            await _bury(copy, each, ConversationErased(cause="request", alone=True, by=tombstone.get("by")))
            sandboxes |= {each, *await shred_conversation(copy, each, pending)}
        await unlist(copy.bus, records[0]["userId"], conversation_id)
    for commit in commits:
        if not any(map(is_tombstone, commit.records)):
            await shred(copy.bus, commit.stream, commit.position)
    return sandboxes


async def _forget_saved_in(copy: Copy, user_id: str, conversation_id: str) -> None:
    """Also from the copies that sandboxes have. An order stays, as its payment does."""
    bus = copy.bus
    for owner in (user_id, *filter(is_sandbox, await _listed(copy, user_id))):
        facts = (await bus.request(_RECALL, RecallFacts(user_id=owner, with_outdated=True), owner)).facts
        if keys := [fact.key for fact in facts if fact.conversation_id == conversation_id and fact.kind != "order"]:
            await bus.request(_FORGET, ForgetFacts(user_id=owner, keys=keys), owner)
        # Also if there were none: the conversation may have saved a value that was replaced since.
        await copy.whereabouts.condemn([key_of(owner)], ["memory"])


async def _sandboxes_of(copy: Copy, user_id: str, conversation_id: str) -> set[str]:
    """They hold copies of its events, and the user cannot see them to delete them."""
    return {
        each
        for each in filter(is_sandbox, await _conversations_of(copy, user_id))
        if conversation_id in [record.get("fromConversationId") async for record in copy.log.read(each)]
        and (await copy.log.last_event(each))["type"] != "conversation_erased"
    }


async def _delete_rows(copy: Copy, user_id: str, erasure: Erasure) -> bool:
    """Delete what the tables hold of a user. Returns whether they held anything. `records` keeps a receipt."""
    bus, user, by_request = copy.bus, key_of(user_id), erasure.cause == "request"
    rows = [(name, row) for name in _BY_USER async for row in bus.table(name).changes(f"{user}.>", to_end=True)]
    keys = [(name, row.key) for name, row in rows if row.value is not None]
    had_any = bool(keys) or (by_request and await copy.whereabouts.has_tokens(user_id))
    if had_any or erasure.conversations:
        await bus.table("records").put(f"erasures.{user}.{erasure.at:%Y%m%dT%H%M%S}", erasure.encode())
    for name, key in keys:
        await bus.table(name).delete(key)
    await copy.whereabouts.shred_tokens(user_id, None if by_request else now())
    await copy.whereabouts.condemn(
        {user, *(row.key.partition(".")[2] for name, row in rows if name == "conversations")}
    )
    return had_any
