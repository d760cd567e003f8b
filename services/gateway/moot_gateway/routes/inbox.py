"""The inbox, and the alarms that end what stays in it too long."""

import contextlib
from collections.abc import AsyncIterator

from fastapi import APIRouter, FastAPI, Request

from moot_contracts.http_console import Inbox
from moot_gateway import alarms
from moot_gateway.access import Staff
from moot_gateway.inbox import Waiting


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.waiting = Waiting(app.state.gateway.log)
    await app.state.waiting.start()
    async with alarms.ringing(app.state.gateway):
        yield


router = APIRouter(prefix="/v1", tags=["people"], lifespan=_lifespan)


@router.get("/inbox", response_model_exclude_none=True)
async def get_inbox(request: Request, _: Staff) -> Inbox:
    """The approvals that wait for the firm, and the handovers that are asked for or taken."""
    waiting: Waiting = request.app.state.waiting
    return await waiting.inbox()
