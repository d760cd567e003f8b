"""The address that a platform calls. It takes no token: each adapter checks its platform's signature."""

import contextlib
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import PlainTextResponse

from moot_channels.adapter import Callback
from moot_channels.settings import open_channels
from moot_gateway.bodies import read_upload
from moot_gateway.problems import HttpProblem

if TYPE_CHECKING:
    from moot_channels.intake import Intake

_MAX_BYTES = 3 << 20
"""The largest webhook that Meta sends."""


@contextlib.asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    gateway, app.state.intakes = app.state.gateway, {}
    with contextlib.ExitStack() as running:
        for channel in open_channels():
            from moot_channels.intake import Intake

            app.state.intakes[channel.name] = intake = Intake(gateway, channel)
            running.callback(gateway.bus.spawn(intake.keep_up()).cancel)
        yield


router = APIRouter(prefix="/v1/channels", tags=["channels"], lifespan=_lifespan)


@router.get("/{channel}", response_class=PlainTextResponse)
async def verify_channel(channel: str, request: Request) -> PlainTextResponse:
    """The platform's test of this address. The channel is `whatsapp` or `wechat`."""
    answer = await _intake(request, channel).verify(Callback(request.query_params, request.headers))
    return PlainTextResponse(answer, headers={"X-Content-Type-Options": "nosniff"})


@router.post("/{channel}", response_class=PlainTextResponse)
async def receive_from_channel(channel: str, request: Request) -> str:
    """The platform's signed callback. 200 means that its messages are stored."""
    intake = _intake(request, channel)
    await intake.receive(Callback(request.query_params, request.headers, await read_upload(request, _MAX_BYTES)))
    return ""


def _intake(request: Request, channel: str) -> "Intake":
    intakes: dict[str, Intake] = request.app.state.intakes
    if channel not in intakes:
        raise HttpProblem(404, "not_found", "No such channel is set up on this gateway: see docs/channels.md.")
    return intakes[channel]
