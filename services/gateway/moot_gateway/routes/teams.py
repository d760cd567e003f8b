"""Teams, and the workers that run them."""

from fastapi import APIRouter

from moot_contracts.http import Teams
from moot_contracts.http_console import Workers
from moot_gateway.access import Admin, Anyone, Shared

router = APIRouter(prefix="/v1", tags=["teams"])


@router.get("/teams", response_model_exclude_none=True)
async def list_teams(gateway: Shared, caller: Anyone) -> Teams:
    """The teams that this token may use."""
    return Teams(teams=[team for team in await gateway.teams.offered() if caller.may_use(team)])


@router.get("/workers", response_model_exclude_none=True)
async def list_workers(gateway: Shared, _: Admin) -> Workers:
    """Every live process."""
    return Workers(workers=sorted(gateway.roster.workers(), key=lambda each: (each.service, each.release, each.pid)))
