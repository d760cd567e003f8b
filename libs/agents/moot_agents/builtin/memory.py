"""What is known about the user. Who that is comes from the conversation."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from moot_agents import ToolContext, tool
from moot_contracts.base import Json


class Told(BaseModel):
    key: str = Field(min_length=1, max_length=200, description="What the fact is about. The same key replaces it.")
    value: Any
    # A model may not write the other kinds: assessments and orders are computed.
    kind: Literal["profile", "goal", "preference", "note"] = "note"


@tool(concurrency_safe=True, idempotent=True)
async def get_user_context(
    ctx: ToolContext, query: Annotated[str | None, Field(description="Leave out to get everything.")] = None
) -> list[Json]:
    """Read what is remembered about this user, from this conversation and earlier ones."""
    return [{"key": fact.key, "value": fact.value, "kind": fact.kind} for fact in await ctx.recall(query or None)]


@tool(idempotent=True)
async def save_user_memory(ctx: ToolContext, facts: Annotated[list[Told], Field(min_length=1, max_length=100)]) -> Json:
    """Remember facts that the user stated about themselves. To correct one, save its key again."""
    await ctx.remember(fact.model_dump() for fact in facts)
    return {"saved": [fact.key for fact in facts]}
