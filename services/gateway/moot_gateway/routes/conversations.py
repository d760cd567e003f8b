"""Conversations: start, read and list them; send messages, files and forms; cancel a turn."""

import logging
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Path, Query, Request, Response

from moot_bus.errors import Refused
from moot_contracts.base import Json
from moot_contracts.events import Attachment
from moot_contracts.http import (
    Accepted,
    Cancelled,
    ConversationRef,
    Conversations,
    NewConversation,
    NewMessage,
    Transcript,
)
from moot_contracts.requests import RUN_ACTION, ActionResult, RunAction
from moot_contracts.search import ConversationQuery
from moot_gateway import attachments, chat, feed
from moot_gateway.access import Anyone, Shared
from moot_gateway.bodies import read_upload
from moot_gateway.gateway import has_new_claims
from moot_gateway.problems import HttpProblem
from moot_gateway.staff_list import staff_list

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])

_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_FILE: Json = {"content": {"image/*": {}, "application/pdf": {}}}
_DOWNLOAD_ONLY = {
    "Content-Disposition": "attachment",
    "Content-Security-Policy": "sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

logger = logging.getLogger("moot.gateway")


_MAX_INPUT_BYTES = 64_000
_SEARCHED = "Words in the title, the team or an id. For staff, also in the messages, a name or a contact."


@router.post("/{id}/messages", status_code=202)
async def send_message(id: str, body: NewMessage, gateway: Shared, caller: Anyone) -> Accepted:
    """202 means that the message is stored and will be answered. A repeated `messageId` gets the first answer."""
    return await chat.send(gateway, caller, id, body)


@router.post("", status_code=201)
async def create_conversation(gateway: Shared, caller: Anyone, body: NewConversation | None = None) -> ConversationRef:
    """Starts a conversation with a team.

    `metadata` has up to 16,000 bytes and never changes. From a service's or an admin's token it is the team's
    `ctx.metadata`, and from any other its `ctx.client_metadata`. Only those two may name a `userId`. The same `key`,
    from the same caller for the same team and user, gives the same conversation until that is erased.
    """
    return ConversationRef(conversation_id=await chat.create_as_asked(gateway, caller, body or NewConversation()))


@router.post("/{id}/cancel", status_code=202)
async def cancel_turn(id: str, gateway: Shared, caller: Anyone, only: Literal["turn"] | None = None) -> Cancelled:
    """Stops the running turn. With none, it ends the flow that waits, unless `only=turn`."""
    return await chat.cancel(gateway, caller, id, flow_too=only is None)


@router.get("/{id}", response_model_exclude_none=True)
async def get_conversation(
    id: str, gateway: Shared, caller: Anyone, at: Annotated[int | None, Query(ge=0)] = None
) -> Transcript:
    """The conversation rebuilt from its log: all of it, or as of the event `at`."""
    await gateway.check(caller, id)
    return await feed.transcript(gateway, caller, id, at)


@router.get("", response_model_exclude_none=True)
async def list_conversations(
    gateway: Shared,
    caller: Anyone,
    q: Annotated[str, Query(max_length=200, description=_SEARCHED)] = "",
    user_id: Annotated[str | None, Query(alias="userId", max_length=200)] = None,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=500)] = 100,
) -> Conversations:
    """Those that the caller may reach. Any token but a customer's can ask for one user's, with `userId`."""
    if caller.is_staff:
        query = ConversationQuery(q=q, user_id=user_id, teams=caller.teams, offset=min(offset, 10**9), limit=limit)
        return await staff_list(gateway, query)
    listed = await gateway.directory.listed(
        caller.user_id if caller.is_customer else user_id,
        q,
        keep=lambda each: caller.may_reach(each.user_id, each.team, each.created_by),
        most=min(offset, 10**9) + limit + 1,
    )
    page = listed[offset : offset + limit]
    if caller.is_customer:
        unread = await gateway.waiting.with_unseen_replies(each.conversation_id for each in page)
        page = [
            each.model_copy(update={"created_by": None, "unread": each.conversation_id in unread or None})
            for each in page
        ]
    return Conversations(conversations=page, next=offset + limit if offset + limit < len(listed) else None)


@router.post("/{id}/attachments", status_code=201, openapi_extra={"requestBody": _BYTES | {"required": True}})
async def upload_attachment(
    id: str, request: Request, gateway: Shared, caller: Anyone, name: Annotated[str, Query(max_length=255)] = ""
) -> Attachment:
    """The body is the file. Its content decides its type, whatever its name or `Content-Type` says.

    An image is a JPEG, PNG, GIF or WebP of up to 7.5 MB and 8,000 px a side. A PDF is unencrypted, with up to 10 MB and
    40 pages. A message's attachments may have 100,000 estimated tokens together.
    """
    gateway.check_room()
    async with gateway.open(caller, id) as conversation:
        await chat.speak_as_user(gateway, caller, conversation)
    if caller.is_customer:
        await gateway.limits.uploads.take(caller.user_id)
    return await gateway.attachments.add(id, name, await read_upload(request, attachments.MAX_BYTES))


@router.get("/{id}/attachments/{attachmentId}", response_class=Response, responses={200: _FILE})
async def get_attachment(
    id: str, attachment_id: Annotated[str, Path(alias="attachmentId")], gateway: Shared, caller: Anyone
) -> Response:
    await gateway.check(caller, id)
    data, media_type = await gateway.attachments.content(id, attachment_id)
    return Response(data, media_type=media_type, headers=_DOWNLOAD_ONLY)


@router.post("/{id}/actions/{tool}")
async def run_action(
    id: str,
    tool: str,
    gateway: Shared,
    caller: Anyone,
    body: Annotated[Json | None, Body()] = None,
    language: Annotated[str | None, Query(max_length=35)] = None,
) -> ActionResult:
    """The body is the tool's input. The result is recorded in the log, and the team sees it in the next turn."""
    gateway.check_room()
    async with gateway.open(caller, id) as conversation:
        team = await chat.speak_as_user(gateway, caller, conversation)
    if tool not in (names := [action.name for action in team.actions]):
        raise HttpProblem(404, "unknown_action", f"This team has no such form. It has: {', '.join(names) or 'none'}.")
    by = chat.author(caller, conversation.state)
    action = RunAction(conversation_id=id, tool=tool, input=body or {}, language=language, by=by)
    if len(action.encode()) > _MAX_INPUT_BYTES:
        raise HttpProblem(413, "too_large", f"The input is over {_MAX_INPUT_BYTES:,} bytes.")
    if caller.is_customer:
        await gateway.limits.requests.take(caller.user_id)
    if has_new_claims(caller, conversation.state):
        async with gateway.open(caller, id) as conversation:
            await gateway.write(conversation, lambda *_: None, caller)
    release = gateway.bus.routes.release("coordinator", id, team.name)
    try:
        return await gateway.bus.request(RUN_ACTION.for_team(team.name), action, id, release)
    except Refused as error:
        if error.code != "tool_crashed":
            raise
        # An exception's text is not written for customers, and can hold an address or a key.
        logger.error("%s", error, extra={"conversation_id": id})
        detail = f"{tool} failed. The diagnostics have the cause." if caller.is_customer else str(error)
        raise HttpProblem(422, error.code, detail) from None
