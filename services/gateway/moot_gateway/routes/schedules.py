"""The teams' schedules: list, pause and resume them."""

from fastapi import APIRouter

from moot_contracts.base import now
from moot_contracts.http_console import ScheduleStatus, ScheduleStatuses
from moot_contracts.workers import ScheduleInfo
from moot_gateway.access import Shared, Staff
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.schedules import Schedules, find_schedule

router = APIRouter(prefix="/v1/schedules", tags=["waits"])


@router.get("", response_model_exclude_none=True)
async def list_schedules(gateway: Shared, caller: Staff) -> ScheduleStatuses:
    teams = [each for each in await gateway.teams.scheduling() if caller.may_inspect(each)]
    return ScheduleStatuses(schedules=await Schedules(gateway.bus).listed(teams, now()))


@router.post("/{team}/{name}/pause", response_model_exclude_none=True)
async def pause_schedule(team: str, name: str, gateway: Shared, caller: Staff) -> ScheduleStatus:
    """It fires no more until it is resumed. A turn that it has begun goes on."""
    return await Schedules(gateway.bus).pause(team, await _find(gateway, caller, team, name), caller.name, now())


@router.post("/{team}/{name}/resume", response_model_exclude_none=True)
async def resume_schedule(team: str, name: str, gateway: Shared, caller: Staff) -> ScheduleStatus:
    """The times that passed while it was paused do not fire."""
    return await Schedules(gateway.bus).resume(team, await _find(gateway, caller, team, name), now())


async def _find(gateway: Gateway, caller: Caller, team: str, name: str) -> ScheduleInfo:
    for each in await gateway.teams.scheduling():
        if each.name == team and caller.may_inspect(each):
            return find_schedule(each, name)
    raise HttpProblem(404, "not_found", "There is no such schedule. GET /v1/schedules lists them.")
