"""Giving a sandbox its own copy of a user's facts."""

import asyncio

from moot_bus.bus import Bus
from moot_bus.versions import read_version
from moot_contracts.requests import CopiedFacts, CopyFacts
from moot_contracts.subjects import key_of
from moot_memory.projection import TABLE


async def copy_facts(bus: Bus, request: CopyFacts) -> CopiedFacts:
    """The rows go unread and in their order, so the facts keep their dates and what they depend on."""
    _, rows = await read_version(bus, TABLE, f"{key_of(request.user_id)}.*")
    values = {f"{key_of(request.to)}.{row.key.partition('.')[2]}": row.value for row in rows if row.value}
    await asyncio.gather(*(bus.table(TABLE).put(key, value) for key, value in values.items()))
    return CopiedFacts(count=len(values))
