"""A conversation's entry in its user's list, made from its events."""

import contextlib
from collections.abc import AsyncIterator, Collection

from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_contracts.events import ConversationCreated
from moot_contracts.http import ConversationSummary
from moot_contracts.requests import Fact
from moot_contracts.subjects import is_sandbox, key_of
from moot_log.erasing import check_not_erasing
from moot_log.store import Store

_TITLE_CHARS = 80


def summary_of(created: ConversationCreated) -> ConversationSummary:
    return ConversationSummary(
        conversation_id=created.conversation_id,
        user_id=created.user_id,
        team=created.team,
        created_at=created.at,
        created_by=created.created_by,
        sandbox=is_sandbox(created.conversation_id) or None,
    )


def entry_key(user_id: str, conversation_id: str) -> str:
    return f"{key_of(user_id)}.{conversation_id}"


def title_of(message: str) -> str:
    return " ".join(message.split())[:_TITLE_CHARS]


async def all_conversations(bus: Bus) -> list[ConversationSummary]:
    return [*map(ConversationSummary.model_validate_json, (await bus.table("conversations").rows()).values())]


async def conversations_of(bus: Bus, user_id: str, teams: Collection[str] | None = None) -> list[ConversationSummary]:
    """A user's own, newest first, with these teams or with any. An operator's sandbox is not theirs."""
    rows = await bus.table("conversations").rows(entry_key(user_id, "*"))
    found = (each for each in map(ConversationSummary.model_validate_json, rows.values()) if not each.sandbox)
    wanted = (each for each in found if teams is None or each.team in teams)
    return sorted(wanted, key=lambda each: each.created_at, reverse=True)


async def saved_with(bus: Bus, user_id: str, facts: list[Fact], teams: Collection[str] | None) -> list[Fact]:
    """Those of a user's facts that were saved in a conversation with one of these teams. None: all of them."""
    if teams is None:
        return facts
    ids = {each.conversation_id for each in await conversations_of(bus, user_id, teams)}
    return [fact for fact in facts if fact.conversation_id in ids]


async def list_conversation(bus: Bus, summary: ConversationSummary) -> None:
    """Add the entry, unless there is one."""
    key = entry_key(summary.user_id, summary.conversation_id)
    await bus.table("conversations").update(key, lambda stored: stored or summary.encode())


@contextlib.asynccontextmanager
async def listed_first(store: Store, summary: ConversationSummary, *, is_listed: bool = False) -> AsyncIterator[None]:
    """Write a conversation's first events in here. An erasure finds conversations by their entries, so none may exist
    without one. If the events are refused, the entry goes again."""
    if not is_listed:
        await list_conversation(store.bus, summary)
    try:
        await check_not_erasing(store.bus, summary.user_id)
        yield
    except MootError:
        with contextlib.suppress(MootError):
            if not await store.last_position(summary.conversation_id):
                await unlist(store.bus, summary.user_id, summary.conversation_id)
        raise


async def unlist(bus: Bus, user_id: str, conversation_id: str) -> None:
    await bus.table("conversations").delete(entry_key(user_id, conversation_id))
