"""Probes."""

from fastapi import APIRouter

from moot_contracts.http import Health
from moot_gateway.access import Shared
from moot_gateway.problems import HttpProblem

router = APIRouter(tags=["health"])


@router.get("/healthz")
async def health() -> Health:
    """The process is up."""
    return Health()


@router.get("/readyz")
async def readiness(gateway: Shared) -> Health:
    """200 once a turn can be served."""
    missing = [service for service in ("coordinator", "specialists") if not gateway.roster.workers(service)]
    if not gateway.bus.client.is_connected:
        missing = ["NATS"]
    if missing:
        raise HttpProblem(503, "not_ready", f"Waiting for: {', '.join(missing)}.")
    return Health()
