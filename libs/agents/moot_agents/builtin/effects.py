"""Recording what a built-in tool did."""

from typing import TYPE_CHECKING

from moot_agents import ToolContext, ToolFailed
from moot_contracts.events import Event, StepComplete

if TYPE_CHECKING:
    from moot_log.draft import Draft


def require_conversation(ctx: ToolContext) -> None:
    if not ctx.conversation_id:
        raise ToolFailed("It works only in a conversation.")


async def record_once(ctx: ToolContext, event: Event) -> None:
    """A call that is run again after a crash finds its own mark, stored with the event, and adds nothing."""
    step = f"effect:{ctx.idempotency_key}"

    def add(draft: "Draft") -> None:
        if (turn := draft.state.turn_of(ctx.runtime.run.id if ctx.runtime.run else None)) is None:
            draft.add(event)
        elif step not in turn.own_run.steps:
            draft.add(event, StepComplete(step=step), run_id=turn.id)

    await ctx.runtime.write(add)
