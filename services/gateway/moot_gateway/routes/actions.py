"""Tools that a team offers as forms."""

import logging
from typing import Annotated

from fastapi import APIRouter, Body, Query

from moot_bus.errors import Refused
from moot_contracts.base import Json
from moot_contracts.requests import RUN_ACTION, ActionResult, RunAction
from moot_gateway import chat
from moot_gateway.access import Anyone, Shared
from moot_gateway.problems import HttpProblem

logger = logging.getLogger("moot.gateway")

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])

_MAX_INPUT_BYTES = 64_000


@router.post("/{id}/actions/{tool}")
async def run_action(
    id: str,
    tool: str,
    gateway: Shared,
    caller: Anyone,
    body: Annotated[Json | None, Body()] = None,
    language: Annotated[str | None, Query(max_length=35)] = None,
) -> ActionResult:
    """The body is the tool's input. The result is recorded in the log, and the team hears of it in the next turn."""
    gateway.check_room()
    async with gateway.open(caller, id) as conversation:
        team = await chat.speak_as_user(gateway, caller, conversation)
    if tool not in (names := [action.name for action in team.actions]):
        raise HttpProblem(404, "unknown_action", f"This team has no such form. It has: {', '.join(names) or 'none'}.")
    action = RunAction(conversation_id=id, tool=tool, input=body or {}, language=language)
    if len(action.encode()) > _MAX_INPUT_BYTES:
        raise HttpProblem(413, "too_large", f"The input is over {_MAX_INPUT_BYTES:,} bytes.")
    if caller.is_customer:
        gateway.limits.requests.take(caller.user_id)
    release = gateway.bus.routes.release("coordinator", id, team.name)
    try:
        return await gateway.bus.request(RUN_ACTION.for_team(team.name), action, id, release)
    except Refused as error:
        if error.code != "tool_crashed":
            raise
        # An exception's text is not written for customers, and can hold an address or a key.
        logger.error("%s", error, extra={"conversation_id": id})
        detail = f"{tool} failed. The gateway's log has the cause." if caller.is_customer else str(error)
        raise HttpProblem(422, error.code, detail) from None
