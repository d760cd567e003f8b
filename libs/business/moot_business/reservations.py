"""One open link for a user and a product, even when two of their conversations ask for it at once.

They may be in different partitions of the log, which cannot say who came first. A row of `records` can.
"""

from collections.abc import Collection

from moot_bus.bus import Bus
from moot_business.contracts import Payment, Payments
from moot_contracts.base import now
from moot_contracts.subjects import key_of


async def reserve_link(bus: Bus, ours: Payment, closed: Collection[str]) -> Payment:
    """The link to show: ours, unless another came first. `closed` has the ids of links that take no money any more."""

    def first(stored: bytes | None) -> bytes:
        earlier = Payments.model_validate_json(stored).payments if stored else []
        usable = (each for each in earlier if each.payment_id not in closed and (each.expires_at or now()) > now())
        return Payments(payments=[next(usable, ours)]).encode()

    row = await bus.table("records").update(f"{key_of(ours.user_id)}.reservation.{key_of(ours.product)}", first)
    assert row
    return Payments.model_validate_json(row).payments[0]
