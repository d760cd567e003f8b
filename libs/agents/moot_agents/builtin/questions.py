"""Asking the user a question in the middle of some work."""

from typing import Annotated

from pydantic import Field

from moot_agents.runs.outcomes import call_of, run_of
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import ToolFailed, tool

_PATIENCE_S = 3 * 24 * 3600


@tool(idempotent=True)
async def ask_user(
    ctx: ToolContext,
    question: Annotated[str, Field(min_length=1, max_length=2000, description="In the user's language.")],
    choices: Annotated[list[str], Field(max_length=20, description="If only these answers will do.")] = [],  # noqa: B006
) -> str:
    """Ask the user for something that you need in order to go on, and wait for their answer."""
    # Only here: every team loads this module.
    from moot_agents.runs.call_context import call_key
    from moot_agents.runs.guarding import guard_text
    from moot_agents.runs.waits import Unanswered, answer_to
    from moot_log.decisions.authors import other_than_user
    from moot_log.history import not_the_users

    if not (run := run_of(ctx)).hooks.has_user:
        raise ToolFailed("You cannot reach the user. Ask the leader.")
    guards = run.team.guards_of("output", run.agent.name)
    choices = [each.text for each in [await guard_text(run, guards, each) for each in choices] if not each.is_blocked]
    call, schema = call_of(ctx), {"type": "string", "enum": choices} if choices else None
    wait_id = f"question_{call_key(run, call)[4:]}"
    try:
        answer = str(await answer_to(run, wait_id, question, schema, _PATIENCE_S, call.id))
    except Unanswered as unanswered:
        raise ToolFailed(f"There is no answer: {unanswered}") from None
    end = (state := run.conversation.state).waits[wait_id].end
    by = state.stranger(other_than_user(end, ctx.user_id)) if end else None
    return f"{not_the_users(by)} {answer}" if by else answer
