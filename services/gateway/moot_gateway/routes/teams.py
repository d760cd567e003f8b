"""Teams."""

from fastapi import APIRouter

from moot_contracts.http import Teams
from moot_gateway.access import Anyone, Shared

router = APIRouter(prefix="/v1", tags=["teams"])


@router.get("/teams", response_model_exclude_none=True)
async def list_teams(gateway: Shared, caller: Anyone) -> Teams:
    """The teams that this token may use."""
    return Teams(teams=[team for team in await gateway.teams.offered() if caller.may_use(team)])
