"""Notifying the firm while the gateway runs, and how far that has got."""

import contextlib
from collections.abc import AsyncIterator

from fastapi import APIRouter, FastAPI

from moot_contracts.business import Channels
from moot_gateway.access import Shared, Staff
from moot_gateway.business.notifications import channel_status, configured_channels, notifying


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    async with notifying(app.state.gateway.log, configured_channels()):
        yield


router = APIRouter(prefix="/v1", tags=["business"], lifespan=_lifespan)


@router.get("/notifications")
async def list_notification_channels(gateway: Shared, caller: Staff) -> Channels:
    """The channels that are set up. A `waiting` that stays above zero means that deliveries are failing."""
    return Channels(channels=await channel_status(gateway.bus, configured_channels()))
