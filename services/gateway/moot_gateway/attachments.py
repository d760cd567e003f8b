"""Files sent with a message. The bytes are one blob, `conversation/attachmentId`, and what is known of them another."""

import asyncio
import re

from moot_bus.errors import Refused
from moot_contracts.events import Attachment
from moot_gateway.problems import HttpProblem
from moot_log.store import Store

_ID = re.compile("[0-9a-f]{32}")


async def store_attachment(store: Store, conversation_id: str, name: str, data: bytes) -> Attachment:
    from moot_gateway.media import examine

    media_type, tokens = await asyncio.to_thread(examine, data)
    blob = await store.blobs.put(conversation_id, data)
    attachment = Attachment(
        attachment_id=blob.rpartition("/")[2], name=name, media_type=media_type, size=len(data), tokens=tokens
    )
    await store.blobs.put(conversation_id, attachment.encode(), name=f"{attachment.attachment_id}.json")
    return attachment


async def find_attachment(store: Store, conversation_id: str, attachment_id: str) -> Attachment:
    if _ID.fullmatch(attachment_id):
        try:
            return Attachment.model_validate_json(await store.blobs.get(f"{conversation_id}/{attachment_id}.json"))
        except Refused:
            pass
    raise HttpProblem(404, "unknown_attachment", "No such file was uploaded to this conversation: upload it first.")
