"""The memory service: what is known about each user."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial

from moot_bus.bus import Bus
from moot_bus.service import Offer, Options
from moot_contracts.requests import COPY_FACTS, FORGET_FACTS, RECALL_FACTS, SAVE_FACTS
from moot_memory.copying import copy_facts
from moot_memory.memory import Memory
from moot_memory.projection import Projection
from moot_sql.waiting import once_reachable


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    async with once_reachable(lambda: Projection.open(bus, options.data)) as projection:
        memory = Memory(bus, projection)
        await bus.answer(SAVE_FACTS, options.release, memory.save)
        await bus.answer(RECALL_FACTS, options.release, memory.recall)
        await bus.answer(FORGET_FACTS, options.release, memory.forget)
        await bus.answer(COPY_FACTS, options.release, partial(copy_facts, bus))
        bus.spawn(memory.prepare_once_there_are_facts())
        sweeping = bus.spawn(projection.keep_sweeping())
        try:
            yield Offer()
        finally:
            sweeping.cancel()
            await asyncio.wait([sweeping])
