"""A conversation's events as one caller may see them. Every transport reads through here."""

import contextlib
import time
from collections.abc import AsyncGenerator, Callable

from moot_bus.errors import Unavailable
from moot_contracts.base import Json
from moot_contracts.events import parse_event
from moot_contracts.http import EventPage, Transcript
from moot_contracts.visibility import for_customer
from moot_gateway.gateway import Gateway
from moot_gateway.tokens import Caller
from moot_log.transcript import Transcriber

CurrentToken = Callable[[], str | None]
"""A client may renew its token while it follows."""

_RECHECK_S = 2


def visible(caller: Caller, records: list[Json]) -> list[Json]:
    if caller.is_customer:
        return [seen for record in records if (seen := for_customer(record))]
    # An application may pass on all that it reads.
    return records if caller.is_staff else [record for record in records if record.get("visibility") != "staff"]


async def follow(
    gateway: Gateway, caller: Caller, token: CurrentToken, conversation_id: str, after: int
) -> AsyncGenerator[list[Json]]:
    """Batches of the events after a `seq`, old and then new. An empty one means that nothing is new."""
    async with contextlib.aclosing(follow_stored(gateway, token, conversation_id, after)) as batches:
        async for records in batches:
            if (seen := visible(caller, records)) or not records:
                yield seen


async def follow_stored(
    gateway: Gateway, token: CurrentToken, conversation_id: str, after: int
) -> AsyncGenerator[list[Json]]:
    """The same, not yet cut down to what the caller may see.

    It ends when the conversation is erased, and raises 401 once the token is invalid or has expired.
    """
    position, checked_at = await gateway.log.locate(conversation_id, after), time.monotonic()
    async with contextlib.aclosing(gateway.log.follow(conversation_id, position, after if position else 0)) as batches:
        async for commits in batches:
            if time.monotonic() - checked_at > _RECHECK_S:
                checked_at = time.monotonic()
                with contextlib.suppress(Unavailable):
                    await gateway.identify(token())
            yield (records := [record for commit in commits for record in commit.records if record["seq"] > after])
            if records and records[-1]["type"] == "conversation_erased":
                return


async def page(gateway: Gateway, caller: Caller, conversation_id: str, after: int, limit: int) -> EventPage:
    events: list[Json] = []
    async with contextlib.aclosing(gateway.log.read(conversation_id, after)) as records:
        async for record in records:
            if seen := visible(caller, [record]):
                if len(events) == limit:
                    return EventPage.model_construct(events=events, next=events[-1]["seq"])
                events += seen
    return EventPage.model_construct(events=events, next=None)


async def transcript(gateway: Gateway, caller: Caller, conversation_id: str, at: int | None = None) -> Transcript:
    transcriber = Transcriber(conversation_id, for_customer=caller.is_customer)
    async for record in gateway.log.read(conversation_id, until=at):
        transcriber.add([parse_event(record)])
    return transcriber.result()
