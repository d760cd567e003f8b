"""The context service: each team's knowledge, and the blocks that a turn starts with."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial

from moot_agents.teams.files import find_teams
from moot_bus.bus import Bus
from moot_bus.roster import roll_call
from moot_bus.service import Offer, Options
from moot_context.injection import Recall, build_context
from moot_context.knowledge import Knowledge
from moot_context.parser_process import Parser
from moot_contracts.requests import ADD_DOCUMENT, BUILD_CONTEXT, LIST_DOCUMENTS, REMOVE_DOCUMENT, SEARCH_KNOWLEDGE
from moot_contracts.search import DOCUMENT_TITLES

_INDEXING_S = 45


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    parser = Parser()
    knowledge = Knowledge(bus, parser, find_teams(f for f in options.team_folders if any(f.rglob("team.y*ml"))))
    indexing = bus.spawn(knowledge.keep_fresh())
    # Beside a worker that can already answer, as in a rolling restart, take no request before the index is built.
    if (await roll_call(bus, 0.2)).workers("context", options.release):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_INDEXING_S):
                await knowledge.indexed.wait()
    await bus.answer(SEARCH_KNOWLEDGE, options.release, knowledge.search)
    await bus.answer(ADD_DOCUMENT, options.release, knowledge.add)
    await bus.answer(LIST_DOCUMENTS, options.release, knowledge.list)
    await bus.answer(REMOVE_DOCUMENT, options.release, knowledge.remove)
    await bus.answer(DOCUMENT_TITLES, options.release, knowledge.titles)
    await bus.answer(BUILD_CONTEXT, options.release, partial(build_context, Recall(bus), knowledge))
    try:
        yield Offer()
    finally:
        indexing.cancel()
        await asyncio.wait([indexing])
        await parser.close()
