"""Erasing a person, or what has grown too old.

The tombstone comes first. It stops every writer, and the copy keeps it as an unfinished erasure until the bytes
are gone from every store. So each step may be cut short, and done again."""

import contextlib
import sys
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import func, select

from moot_audit import tables
from moot_audit.projection import Copy, is_tombstone
from moot_audit.shredding import rewrite_table, shred
from moot_audit.tables import to_record
from moot_bus.bus import Bus
from moot_bus.errors import MootError, Refused
from moot_contracts.audit import Erasure, StoredToken
from moot_contracts.base import now
from moot_contracts.events import ConversationErased, parse_event
from moot_contracts.requests import FORGET_FACTS, RECALL_FACTS, ForgetFacts, RecallFacts
from moot_contracts.subjects import is_name, is_sandbox, key_of
from moot_log import blobs
from moot_log.cursor import Progress, scan_one, silently
from moot_log.erasing import hold_off
from moot_log.listing import unlist

_BY_USER = ("conversations", "memory", "records")
_PERSONAL = (*_BY_USER, "snapshots", "tokens")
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
            fresh, tokens = await _conversations_of(copy, user_id) - buried, await _customer_tokens(bus)
            for conversation_id in fresh:
                await _bury(copy, conversation_id, ConversationErased(cause="request", by=by))
            buried |= fresh
            had_rows = await _delete_rows(
                bus, user_id, erasure.model_copy(update={"conversations": len(buried)}), tokens
            )
            may_return = now() + _TOKEN_CACHE if user_id in tokens else may_return
            if done and not (fresh or had_rows):
                return erasure.model_copy(update={"conversations": len(buried)}) if found else None
            found = found or bool(fresh) or had_rows
            await finish_erasures(copy, progress, always=True)
            await bus.request(_FORGET, ForgetFacts(user_id=user_id, erase=True), user_id)
    finally:
        with contextlib.suppress(MootError):
            await hold_off(bus, user_id, may_return)
    raise MootError(f"something still writes for {user_id}, such as a gateway of 0.1.0: stop it, and erase them again")


async def erase_older_than(copy: Copy, age: timedelta) -> None:
    """Erase each conversation that has been inactive for so long, and with a user's last one all else of theirs."""
    await copy.catch_up()
    events, owners = tables.events.c, tables.conversations.c
    silent = (
        select(owners.user_id, owners.conversation_id, func.max(events.seq))
        .join(tables.events, events.conversation_id == owners.conversation_id)
        .group_by(owners.user_id, owners.conversation_id)
        .having(func.max(events.at) < f"{now() - age:%Y-%m-%dT%H:%M:%S}")
    )
    expired: dict[str, dict[str, int]] = {}
    async with copy.database.transaction() as connection:
        for user_id, conversation_id, seq in await connection.execute(silent):
            expired.setdefault(user_id, {})[conversation_id] = seq
    forgotten = None
    tokens = await _customer_tokens(copy.bus, only_expired=True) if expired else {}
    for user_id, silent_seqs in expired.items():
        seqs = {key: seq for key, seq in silent_seqs.items() if not await _holds_reminder(copy, key)}
        # Before the tombstones, after which nothing leads to this user any more.
        if seqs and await _has_only(copy, user_id, seqs):
            erasure = Erasure(at=now(), by="retention", cause="retention", conversations=len(seqs))
            # Memory first: while it is down, each try would record an erasure that did not happen.
            await copy.bus.request(_FORGET, ForgetFacts(user_id=(forgotten := user_id)), user_id)
            await _delete_rows(copy.bus, user_id, erasure, tokens)
        for conversation_id, seq in seqs.items():
            await _bury(copy, conversation_id, ConversationErased(cause="retention"), unless_past=seq)
    if forgotten:
        # Memory's file is rewritten once for all of them.
        await copy.bus.request(_FORGET, ForgetFacts(user_id=forgotten, keys=[], erase=True), forgotten)
    await finish_erasures(copy)


async def finish_erasures(copy: Copy, progress: Progress = silently, *, always: bool = False) -> None:
    """Remove all but the tombstone of each erased conversation, and every trace of what was deleted."""
    await copy.catch_up()
    bus, erasures = copy.bus, tables.erasures
    async with copy.database.transaction() as connection:
        pending = set(await connection.scalars(select(erasures.c.conversation_id).where(~erasures.c.finished)))
    if not (pending or always):
        return
    steps = len(pending) + len(_PERSONAL)
    for done, conversation_id in enumerate([*pending], 1):
        pending |= await shred_conversation(copy, conversation_id, pending)
        progress(done, steps)
    steps = len(pending) + len(_PERSONAL)
    async for found in blobs.list_objects(bus):
        if found.owner in pending:
            async for chunk in bus.reader.read(blobs.STREAM, found.chunks):
                await shred(bus, blobs.STREAM, chunk.position)
            await shred(bus, blobs.STREAM, found.position)
    for name in ("conversations", "snapshots"):
        for key in [row.key async for row in bus.table(name).changes() if row.value is not None]:
            if key.rpartition(".")[2] in pending:
                await bus.table(name).delete(key)
    for done, name in enumerate(_PERSONAL, len(pending) + 1):
        await rewrite_table(bus, name)
        progress(done, steps)
    await copy.catch_up()
    await _scrub_memory(copy, pending)
    await copy.scrub()
    async with copy.database.transaction() as connection:
        for conversation_id in pending:
            finished = erasures.update().where(erasures.c.conversation_id == conversation_id).values(finished=True)
            await connection.execute(finished)


async def _scrub_memory(copy: Copy, erased: set[str]) -> None:
    """Its database may hold traces of a sandbox's facts, or of a deleted conversation's. It is rewritten once."""
    owners = [each for each in erased if is_sandbox(each) or (await copy.log.last_event(each)).get("alone")]
    for each in owners:
        await copy.bus.request(_FORGET, ForgetFacts(user_id=each, erase=each == owners[-1]), each)


async def prune_tokens(bus: Bus) -> None:
    """Remove customers' tokens long after they expired. A gateway could only mark them, and the marks would stay."""
    table, limit = bus.table("tokens"), now() - _TOKEN_GRACE
    async for row in table.changes("customer.*"):
        if row.value and (expires_at := StoredToken.model_validate_json(row.value).expires_at) and expires_at < limit:
            await shred(bus, table.stream, row.position)


async def _conversations_of(copy: Copy, user_id: str) -> set[str]:
    """The copy knows those that were never listed, or that the log has lost."""
    owners = tables.conversations.c
    listed = await copy.bus.table("conversations").rows(f"{key_of(user_id)}.*")
    async with copy.database.transaction() as connection:
        copied = await connection.scalars(select(owners.conversation_id).where(owners.user_id == user_id))
    return {*copied, *filter(is_name, (key.partition(".")[2] for key in listed))}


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
        tokens = await _customer_tokens(copy.bus, only_expired=first.cause == "retention")
        await _delete_rows(copy.bus, user_id, erasure, tokens)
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
        for key in await copy.bus.table("memory").rows(f"{key_of(conversation_id)}.>"):
            await copy.bus.table("memory").delete(key)
    # Before its first event goes, after which nothing leads to its user any more.
    if tombstone and tombstone.get("alone") and records[0]["type"] == "conversation_created":
        if not is_sandbox(conversation_id):
            await _forget_saved_in(copy.bus, records[0]["userId"], conversation_id)
        for each in await _sandboxes_of(copy, records[0]["userId"], conversation_id):
            await _bury(copy, each, ConversationErased(cause="request", alone=True, by=tombstone.get("by")))
            sandboxes |= {each, *await shred_conversation(copy, each, pending)}
        await unlist(copy.bus, records[0]["userId"], conversation_id)
    for commit in commits:
        if not any(map(is_tombstone, commit.records)):
            await shred(copy.bus, commit.stream, commit.position)
    return sandboxes


async def _forget_saved_in(bus: Bus, user_id: str, conversation_id: str) -> None:
    """Also from the copies that sandboxes have. An order stays, as its payment does."""
    listed = (key.partition(".")[2] for key in await bus.table("conversations").rows(f"{key_of(user_id)}.*"))
    for owner in (user_id, *filter(is_sandbox, listed)):
        facts = (await bus.request(_RECALL, RecallFacts(user_id=owner, with_outdated=True), owner)).facts
        if keys := [fact.key for fact in facts if fact.conversation_id == conversation_id and fact.kind != "order"]:
            await bus.request(_FORGET, ForgetFacts(user_id=owner, keys=keys), owner)


async def _sandboxes_of(copy: Copy, user_id: str, conversation_id: str) -> set[str]:
    """They hold copies of its events, and the user cannot see them to delete them."""
    return {
        each
        for each in filter(is_sandbox, await _conversations_of(copy, user_id))
        if conversation_id in [record.get("fromConversationId") async for record in copy.log.read(each)]
        and (await copy.log.last_event(each))["type"] != "conversation_erased"
    }


async def _customer_tokens(bus: Bus, *, only_expired: bool = False) -> dict[str, list[str]]:
    """Their keys, by user. A named token belongs to the firm, whatever became of its conversations."""
    keys: dict[str, list[str]] = {}
    for key, value in (await bus.table("tokens").rows("customer.*")).items():
        token = StoredToken.model_validate_json(value)
        if not only_expired or (token.expires_at and token.expires_at < now()):
            keys.setdefault(token.user_id, []).append(key)
    return keys


async def _delete_rows(bus: Bus, user_id: str, erasure: Erasure, tokens: dict[str, list[str]]) -> bool:
    """Delete what the tables hold of a user. Returns whether they held anything. `records` keeps a receipt."""
    user = key_of(user_id)
    keys = [(name, key) for name in _BY_USER for key in await bus.table(name).rows(f"{user}.>")]
    keys += [("tokens", key) for key in tokens.get(user_id, ())]
    if keys or erasure.conversations:
        await bus.table("records").put(f"erasures.{user}.{erasure.at:%Y%m%dT%H%M%S}", erasure.encode())
    for name, key in keys:
        await bus.table(name).delete(key)
    return bool(keys)
