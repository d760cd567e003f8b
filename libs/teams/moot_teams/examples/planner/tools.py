"""What the team's agents can do."""

from decimal import Decimal

from pydantic import BaseModel

from moot_agents import tool


class Item(BaseModel):
    price: Decimal
    quantity: Decimal = Decimal(1)


@tool(concurrency_safe=True, idempotent=True, sandbox_safe=True)
def total(items: list[Item]) -> str:
    """The exact sum of price times quantity."""
    return str(sum(item.price * item.quantity for item in items))
