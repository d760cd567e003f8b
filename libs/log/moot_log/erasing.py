"""Keeping a user from starting a conversation while they are being erased.

Whoever starts one lists it and then looks for the mark. An erasure sets the mark and then reads the list. So one of the
two always sees the other.
"""

from datetime import datetime

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_contracts.base import now
from moot_contracts.subjects import key_of


async def hold_off(bus: Bus, user_id: str, until: datetime) -> None:
    """The mark lapses by itself, so an erasure that is cut short shuts nobody out for good."""
    table = bus.table("snapshots")
    await (table.put(_key(user_id), until.isoformat().encode()) if until > now() else table.delete(_key(user_id)))


async def check_not_erasing(bus: Bus, user_id: str) -> None:
    if (until := await bus.table("snapshots").get(_key(user_id))) and datetime.fromisoformat(until.decode()) > now():
        raise Unavailable("this user's record", "it is being erased")


def _key(user_id: str) -> str:
    return f"erasing.{key_of(user_id)}"
