"""What the team's agents can do."""

from moot_agents import Desk, ToolFailed, tool, without_model

SAMPLE_ORDERS = {"A100": "shipped", "A101": "being packed"}


@tool(
    concurrency_safe=True,
    idempotent=True,
    sandbox_safe=True,
    max_calls=3,
    when_to_use="The user has given an order number.",
)
def order_status(order_id: str) -> str:
    """Where an order is."""
    if (status := SAMPLE_ORDERS.get(order_id.strip().upper())) is None:
        raise ToolFailed(f"There is no order {order_id}. Ask the user to check the number.")
    return status


@without_model("helper")
async def quote_the_knowledge(desk: Desk) -> str:
    """What the team answers while it has no model."""
    passages = await desk.call("search_knowledge", query=desk.task, limit=2)
    return "\n\n".join(each["text"] for each in passages if each.get("relevant", True)) or "I found nothing on that."
