"""Working with the record: forks, what a model was sent, and the audit service's figures."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Path, Query

from moot_contracts.audit import (
    DIMENSIONS,
    STATS,
    Dimension,
    NewFork,
    Stats,
    StatsQuery,
    first_of_last,
)
from moot_contracts.http import ConversationRef
from moot_contracts.http_console import ModelRequest
from moot_gateway.access import Admin, Shared
from moot_log.forks import fork

router = APIRouter(prefix="/v1", tags=["record"])


@router.post("/conversations/{id}/fork", status_code=201)
async def fork_conversation(id: str, body: NewFork, gateway: Shared, caller: Admin) -> ConversationRef:
    """The new conversation belongs to the same user. Whatever was open at that point is closed, and nothing reruns."""
    await gateway.check(caller, id)
    forked = await fork(gateway.log, id, body.at, caller.name, sandbox=body.sandbox, run_tools=body.run_tools)
    return ConversationRef(conversation_id=forked)


@router.get("/conversations/{id}/model-calls/{seq}")
async def get_model_request(id: str, seq: Annotated[int, Path(ge=1)], gateway: Shared, caller: Admin) -> ModelRequest:
    """The request of the `model_start` at `seq`, rebuilt from the log."""
    from moot_agents.replay import request_of

    await gateway.check(caller, id)
    return ModelRequest(request=await request_of(gateway.log, id, seq))


@router.get("/stats", response_model_exclude_none=True)
async def get_stats(
    gateway: Shared,
    caller: Admin,
    by: Annotated[list[Dimension] | None, Query(description="Absent: by each of them.")] = None,
    days: Annotated[int | None, Query(ge=1, le=36500, description="The last so many, today included.")] = None,
    since: date | None = None,
    until: date | None = None,
    team: Annotated[str | None, Query(max_length=200)] = None,
) -> Stats:
    """Cost, tokens, latency, errors, use of agents and tools, and the stage funnel. Days are UTC."""
    query = StatsQuery(by=by or list(DIMENSIONS), since=since or first_of_last(days), until=until, team=team)
    return await gateway.bus.request(STATS, query, caller.user_id)
