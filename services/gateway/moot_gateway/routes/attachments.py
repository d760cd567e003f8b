"""Images and PDFs."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response

from moot_contracts.base import Json
from moot_contracts.events import Attachment
from moot_gateway import attachments, chat
from moot_gateway.access import Anyone, Shared
from moot_gateway.bodies import read_upload

router = APIRouter(prefix="/v1/conversations", tags=["conversations"])

_BYTES = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
_FILE: Json = {"content": {"image/*": {}, "application/pdf": {}}}
_INERT = {
    "Content-Disposition": "attachment",
    "Content-Security-Policy": "sandbox",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@router.post("/{id}/attachments", status_code=201, openapi_extra={"requestBody": _BYTES | {"required": True}})
async def upload_attachment(
    id: str, request: Request, gateway: Shared, caller: Anyone, name: Annotated[str, Query(max_length=255)] = ""
) -> Attachment:
    """The body is the file. Its content decides its type, whatever its name or `Content-Type` says."""
    gateway.check_room()
    async with gateway.open(caller, id) as conversation:
        await chat.speak_as_user(gateway, caller, conversation)
    if caller.is_customer:
        gateway.limits.uploads.take(caller.user_id)
    return await gateway.attachments.add(id, name, await read_upload(request, attachments.MAX_BYTES))


@router.get("/{id}/attachments/{attachmentId}", response_class=Response, responses={200: _FILE})
async def get_attachment(
    id: str, attachment_id: Annotated[str, Path(alias="attachmentId")], gateway: Shared, caller: Anyone
) -> Response:
    await gateway.check(caller, id)
    data, media_type = await gateway.attachments.content(id, attachment_id)
    return Response(data, media_type=media_type, headers=_INERT)
