"""Starting a conversation from a point in another."""

from fastapi import APIRouter

from moot_contracts.audit import NewFork
from moot_contracts.http import ConversationRef
from moot_gateway.access import Admin, Shared
from moot_log.forks import fork

router = APIRouter(prefix="/v1/conversations", tags=["record"])


@router.post("/{id}/fork", status_code=201)
async def fork_conversation(id: str, body: NewFork, gateway: Shared, caller: Admin) -> ConversationRef:
    """The new conversation belongs to the same user. Whatever was open at that point is closed, and nothing reruns."""
    await gateway.check(caller, id)
    return ConversationRef(conversation_id=await fork(gateway.log, id, body.at, caller.name))
