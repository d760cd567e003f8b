"""Releases and routes, for the console."""

from fastapi import APIRouter

from moot_bus.route_canaries import list_canaries, start_canary, stop_canary
from moot_bus.route_changes import roll_back, set_route
from moot_contracts.canaries import CanaryPlan, CanaryStatuses, CanaryStop, NewCanary
from moot_contracts.http_console import NewRoute, RouteRollback, Workers
from moot_contracts.workers import Route, RouteTable
from moot_gateway.access import Admin, Shared

router = APIRouter(prefix="/v1", tags=["routes"])


@router.get("/workers", response_model_exclude_none=True)
async def list_workers(gateway: Shared, _: Admin) -> Workers:
    """The live processes."""
    return Workers(workers=sorted(gateway.roster.workers(), key=lambda each: (each.service, each.release, each.pid)))


@router.get("/routes", response_model_exclude_none=True)
async def list_routes(gateway: Shared, _: Admin) -> RouteTable:
    """Each target's latest changes, oldest first. The last one applies."""
    await gateway.bus.routes.refresh()
    return gateway.bus.routes.table


@router.post("/routes", response_model_exclude_none=True)
async def change_route(body: NewRoute, gateway: Shared, caller: Admin) -> Route:
    """Answers once every process has had time to see the change."""
    workers = gateway.roster.workers()
    return await set_route(gateway.bus, workers, body.target, body.weights, caller.name, force=body.force)


@router.post("/routes/rollback", response_model_exclude_none=True)
async def roll_back_route(body: RouteRollback, gateway: Shared, caller: Admin) -> Route:
    """Return to the target's previous route. Again goes further back."""
    return await roll_back(gateway.bus, gateway.roster.workers(), body.target, caller.name, force=body.force)


@router.get("/routes/canaries", response_model_exclude_none=True)
async def get_canaries(gateway: Shared, _: Admin) -> CanaryStatuses:
    """Those that run, with their progress, and earlier ones with the figures that decided them."""
    await gateway.bus.routes.refresh()
    return CanaryStatuses(canaries=await list_canaries(gateway.bus, gateway.bus.routes.table))


@router.post("/routes/canaries", response_model_exclude_none=True)
async def begin_canary(body: NewCanary, gateway: Shared, caller: Admin) -> Route:
    """Raises the release's share in steps, and promotes it or rolls it back. The same request again adds nothing."""
    plan, workers = CanaryPlan.model_validate(body.as_json()), gateway.roster.workers()
    return await start_canary(gateway.bus, workers, body.target, body.release, plan, caller.name, force=body.force)


@router.post("/routes/canaries/stop", response_model_exclude_none=True)
async def end_canary(body: CanaryStop, gateway: Shared, caller: Admin) -> Route:
    """Returns to the route before the canary. 409 if it no longer runs."""
    return await stop_canary(gateway.bus, body.target, caller.name, body.id)
