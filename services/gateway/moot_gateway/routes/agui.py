"""AG-UI 1.0, for existing agent front ends."""

from fastapi import APIRouter, Request, Response

from moot_gateway import chat, feed, sse
from moot_gateway.access import Anyone, Shared, bearer_token
from moot_gateway.agui import intake
from moot_gateway.agui.run import Run
from moot_gateway.bodies import read_upload

router = APIRouter(prefix="/v1", tags=["conversations"])

# A front end sends the whole thread with every run, and its files in base64.
_MAX_BYTES = 16 << 20
_INPUT = {
    "type": "object",
    "description": "AG-UI's RunAgentInput.",
    "properties": {
        "threadId": {"type": "string"},
        "runId": {"type": "string"},
        "messages": {"type": "array", "items": {"type": "object"}},
        "resume": {"type": "array", "items": {"type": "object"}},
    },
    "required": ["threadId", "runId", "messages"],
}


@router.post(
    "/agui/{team}",
    response_class=Response,
    responses={200: {"content": {sse.MEDIA_TYPE: {}}}},
    openapi_extra={"requestBody": {"content": {"application/json": {"schema": _INPUT}}, "required": True}},
)
async def run_agui(team: str, request: Request, gateway: Shared, caller: Anyone) -> Response:
    """A thread is one conversation of this user with this team. A run with no new message takes up where it stands."""
    given = intake.parse(await read_upload(request, _MAX_BYTES))
    gateway.streams.admit(caller)
    conversation_id = await chat.create(gateway, caller, team, chat.conversation_named(caller, team, given.thread_id))
    run = Run(caller, conversation_id, given, await intake.take_in(gateway, caller, conversation_id, given))
    async with gateway.open(caller, conversation_id) as conversation:
        until = conversation.state.seq
    batches = feed.follow_stored(gateway, lambda: bearer_token(request), conversation_id, 0)
    return sse.EventStream(gateway.streams, caller, run.chunks(batches, until), run.farewell)
