"""Removing customers' tokens long after they expired. Every visit by a stranger adds one.

It is not the gateway's job because a gateway can only mark a key as deleted, and the mark stays.
"""

from datetime import datetime, timedelta

from moot_audit.shredding import shred
from moot_bus.bus import Bus
from moot_contracts.base import Contract, now

_GRACE = timedelta(days=30)
"""Until then its holder is told that it has expired, rather than that it is unknown."""


class _Token(Contract):
    expires_at: datetime | None = None


async def prune_tokens(bus: Bus) -> None:
    table, limit = bus.table("tokens"), now() - _GRACE
    async for row in table.changes("customer.*"):
        if row.value and (expires_at := _Token.model_validate_json(row.value).expires_at) and expires_at < limit:
            await shred(bus, table.stream, row.position)
