"""Approving or denying a tool call."""

from typing import Annotated

from fastapi import APIRouter, Path

from moot_contracts.http import Decided, Decision
from moot_gateway import chat
from moot_gateway.access import Anyone, Shared

router = APIRouter(prefix="/v1/conversations", tags=["people"])


@router.post("/{id}/decisions/{decisionId}", status_code=202)
async def decide(
    id: str, decision_id: Annotated[str, Path(alias="decisionId")], body: Decision, gateway: Shared, caller: Anyone
) -> Decided:
    """Only for the approver that the tool names. The first decision holds, and the answer says what it was."""
    return await chat.decide(gateway, caller, id, decision_id, body)
