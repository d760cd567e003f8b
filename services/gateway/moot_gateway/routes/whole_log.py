"""The events of all conversations, for an auditor or a program that keeps a copy."""

import asyncio
import contextlib
import difflib
import time
from collections.abc import AsyncGenerator
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic_core import to_json

from moot_bus.errors import Refused
from moot_contracts.events import EVENT_TYPES
from moot_contracts.http import LogPage
from moot_gateway import sse
from moot_gateway.access import Admin, Shared, bearer_token
from moot_gateway.gateway import Gateway
from moot_log.whole_log import END, WholeLog

router = APIRouter(prefix="/v1", tags=["record"])

_POLL_S, _KEEP_ALIVE_S, _BATCH = 0.2, 10, 1000


@router.get("/events", response_model=LogPage, responses={200: {"content": {sse.MEDIA_TYPE: {}}}})
async def get_log(
    request: Request,
    gateway: Shared,
    caller: Admin,
    after: Annotated[str | None, Query(max_length=2000)] = None,
    team: Annotated[list[str] | None, Query()] = None,
    type: Annotated[list[str] | None, Query()] = None,
    limit: Annotated[int, Query(ge=1, le=5000)] = 1000,
) -> Response:
    """`after` is a cursor, or `end`. Repeat `team` and `type`, or separate their values with commas.

    With `Accept: text/event-stream`, a stream in which `id` is the cursor; `Last-Event-ID` then replaces `after`.

    Go on while `more` is true, even after an empty page. A `conversation_erased` passes any `team`. After a lost log
    was restored, an old cursor gets 410 `cursor_expired`: start again, and skip the events whose `id` you have.
    """
    _check_spelling(types := _names(type))
    log = WholeLog(gateway.log, _names(team), types)
    if sse.MEDIA_TYPE in request.headers.get("accept", ""):
        await log.seek(request.headers.get("last-event-id") or after)
        return sse.EventStream(gateway.streams, caller, _frames(gateway, bearer_token(request), log))
    await log.seek(after)
    events = [] if after == END else await log.read(limit)
    page = LogPage.model_construct(events=events, next=log.cursor, more=log.has_more)
    return Response(page.model_dump_json(), media_type="application/json")


def _names(values: list[str] | None) -> set[str]:
    return {name for value in values or () for name in value.replace(",", " ").split()}


def _check_spelling(types: set[str]) -> None:
    """Any other unknown type may be a plug-in's, or a later release's."""
    for name in sorted(types - EVENT_TYPES.keys()):
        if near := difflib.get_close_matches(name.lower(), EVENT_TYPES, 1, 0.9):
            raise Refused("invalid_request", f"type: there is no {name!r}. Did you mean {near[0]}?")


async def _frames(gateway: Gateway, token: str | None, log: WholeLog) -> AsyncGenerator[bytes]:
    sent_at = -float("inf")
    # The client connects again, and is told then that its cursor has expired.
    with contextlib.suppress(Refused):
        while True:
            if time.monotonic() - sent_at > _KEEP_ALIVE_S:
                yield b"id: %b\n\n" % log.cursor.encode()
                sent_at = time.monotonic()
            events = await log.read(_BATCH)
            await gateway.identify(token)
            if events:
                yield b"".join(b"id: %b\ndata: %b\n\n" % (each["cursor"].encode(), to_json(each)) for each in events)
            if not log.has_more:
                await asyncio.sleep(_POLL_S)
