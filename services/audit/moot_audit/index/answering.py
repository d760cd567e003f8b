"""The requests that the index answers."""

import asyncio
from collections.abc import Awaitable, Callable

from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index.impact import find_impact, list_sources
from moot_audit.index.listing import list_conversations
from moot_audit.index.projection import Index
from moot_audit.index.questions import list_questions
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_contracts.requests import Q, R, Verb
from moot_contracts.search import FIND_IMPACT, LIST_CONVERSATIONS, LIST_QUESTIONS, LIST_SOURCES

_STALE_S = 30
"""Well over the pause between two batches, or the first query of a busy stack would be refused."""


async def answer_from(index: Index, bus: Bus, release: str) -> None:
    async def answer(
        verb: Verb[Q, R], find: Callable[[AsyncConnection, Q], Awaitable[R]], patience_s: float, stale_s: float
    ) -> None:
        async def handle(query: Q) -> R:
            await index.be_current(patience_s, stale_s)
            try:
                async with asyncio.timeout(verb.timeout_s), index.database.transaction() as connection:
                    return await find(connection, query)
            except TimeoutError:
                raise Unavailable("the index", "the query took too long") from None

        await bus.answer(verb, release, handle)

    await answer(LIST_CONVERSATIONS, list_conversations, 1.5, _STALE_S)
    await answer(LIST_QUESTIONS, list_questions, 10, _STALE_S)
    await answer(LIST_SOURCES, list_sources, 2, _STALE_S)
    # A list of whom to call is complete, or it is refused.
    await answer(FIND_IMPACT, find_impact, 60, 0)
