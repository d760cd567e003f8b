"""A conversation's events: as a page, as server-sent events, over a WebSocket, or as AG-UI 1.0."""

import contextlib
from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response, WebSocket
from pydantic_core import to_json

from moot_contracts.base import Json
from moot_contracts.http import EventPage
from moot_gateway import chat, feed, sse
from moot_gateway.access import Anyone, Shared, bearer_token
from moot_gateway.agui.run import Run, parse, take_in
from moot_gateway.bodies import read_upload
from moot_gateway.problems import HttpProblem
from moot_gateway.websocket import Connection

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


@router.get("/conversations/{id}/events", response_model=EventPage, responses={200: {"content": {sse.MEDIA_TYPE: {}}}})
async def get_events(
    id: str,
    request: Request,
    gateway: Shared,
    caller: Anyone,
    after: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
) -> Response:
    """With `Accept: text/event-stream`, a stream in which `id` is the `seq`; `Last-Event-ID` then replaces `after`.

    A stream sends a comment at least every 15 s. A page's `next` is the next page's `after`, or null.
    """
    await gateway.check(caller, id)
    if sse.MEDIA_TYPE not in request.headers.get("accept", ""):
        page = await feed.page(gateway, caller, id, after, limit)
        return Response(page.model_dump_json(), media_type="application/json")
    if last := request.headers.get("last-event-id"):
        if not (last.isascii() and last.isdigit() and len(last) < 20):
            raise HttpProblem(422, "invalid_request", "Last-Event-ID: must be the `seq` of an event")
        after = int(last)
    batches = feed.follow(gateway, caller, lambda: bearer_token(request), id, after)
    return sse.EventStream(gateway.streams, caller, _frames(batches))


async def _frames(batches: AsyncGenerator[list[Json]]) -> AsyncGenerator[bytes]:
    async with contextlib.aclosing(batches):
        async for batch in batches:
            yield (
                b"".join([b"id: %d\ndata: %b\n\n" % (each["seq"], to_json(each)) for each in batch]) or sse.KEEP_ALIVE
            )


@router.websocket("/ws")
async def connect(socket: WebSocket, gateway: Shared) -> None:
    await Connection(gateway, socket).serve()


@router.post(
    "/agui/{team}",
    response_class=Response,
    responses={200: {"content": {sse.MEDIA_TYPE: {}}}},
    openapi_extra={"requestBody": {"content": {"application/json": {"schema": _INPUT}}, "required": True}},
)
async def run_agui(team: str, request: Request, gateway: Shared, caller: Anyone) -> Response:
    """A thread is one conversation of this user with this team. A run with no new message resumes the stream.

    The custom event `conversation` gives its id. Every run begins with snapshots of the messages and the state. Resume
    an approval with the payload `{"approved": true}`, and a question with its answer. While the firm decides, a flow
    waits or a person has the conversation, the run ends, and what follows comes with the next. Files come as base64
    `data`: no URL is fetched.
    """
    given = parse(await read_upload(request, _MAX_BYTES))
    gateway.streams.admit(caller)
    conversation_id = await chat.create(gateway, caller, team, chat.conversation_named(caller, team, given.thread_id))
    run = Run(caller, conversation_id, given, await take_in(gateway, caller, conversation_id, given))
    async with gateway.open(caller, conversation_id) as conversation:
        until = conversation.state.seq
    batches = feed.follow_stored(gateway, lambda: bearer_token(request), conversation_id, 0)
    return sse.EventStream(gateway.streams, caller, run.chunks(batches, until), run.last_chunk)
