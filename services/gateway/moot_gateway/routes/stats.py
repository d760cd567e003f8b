"""Figures from the audit service."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Query

from moot_contracts.audit import DIMENSIONS, STATS, Dimension, Stats, StatsQuery, first_of_last
from moot_gateway.access import Admin, Shared

router = APIRouter(prefix="/v1", tags=["record"])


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
