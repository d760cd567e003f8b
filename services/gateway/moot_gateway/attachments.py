"""Files sent with a message. The bytes are one blob, `conversation/attachmentId`, and what is known of them another."""

import asyncio
import contextlib
import json
import re
import sys
from subprocess import DEVNULL, PIPE

from moot_bus.errors import Refused
from moot_contracts.base import Json
from moot_contracts.events import Attachment
from moot_contracts.text import clean
from moot_gateway import media
from moot_gateway.problems import HttpProblem
from moot_log.store import Store

MAX_BYTES = 10_000_000
MAX_TOKENS = 100_000
"""For the files of one message. More would leave no room, in a model's window or a turn's budget, for an answer."""

_ID = re.compile("[0-9a-f]{32}")
_EXAMINED_AT_ONCE, _HELD_AT_ONCE = 2, 32


class Attachments:
    def __init__(self, store: Store) -> None:
        self._blobs = store.blobs
        self._examining = asyncio.Semaphore(_EXAMINED_AT_ONCE)
        self._held = 0

    async def add(self, conversation_id: str, name: str, data: bytes) -> Attachment:
        """The same bytes again are the same attachment, under its first name."""
        facts = await self._examine(data)
        _check_tokens(facts["tokens"])
        attachment_id = (await self._blobs.put(conversation_id, data)).rpartition("/")[2]
        name = " ".join(re.split(r"[/\\]", clean(name))[-1].split()) or "file"
        attachment = Attachment(attachment_id=attachment_id, name=name, size=len(data), **facts)
        await self._blobs.put(conversation_id, attachment.encode(), name=f"{attachment_id}.json")
        return (await self.find(conversation_id, [attachment_id]))[0]

    async def find(self, conversation_id: str, attachment_ids: list[str]) -> list[Attachment]:
        found = [
            Attachment.model_validate_json(await self._read(conversation_id, each, ".json"))
            for each in dict.fromkeys(attachment_ids)
        ]
        _check_tokens(sum(each.tokens for each in found))
        return found

    async def content(self, conversation_id: str, attachment_id: str) -> tuple[bytes, str]:
        """With its media type."""
        data = await self._read(conversation_id, attachment_id)
        if (media_type := media.media_type_of(data)) is None:
            raise _unknown()
        return data, media_type

    async def _read(self, conversation_id: str, attachment_id: str, suffix: str = "") -> bytes:
        if _ID.fullmatch(attachment_id):
            with contextlib.suppress(Refused):
                return await self._blobs.get(f"{conversation_id}/{attachment_id}{suffix}")
        raise _unknown()

    async def _examine(self, data: bytes) -> Json:
        if not data:
            raise HttpProblem(422, "empty_file", "The file is empty: send its bytes as the body.")
        if len(data) > MAX_BYTES:
            raise HttpProblem(413, "too_large", f"The file is over {MAX_BYTES:,} bytes: send a smaller one.")
        if data.startswith(b"--") or media.media_type_of(data) is None:
            detail = "Only JPEG, PNG, GIF, WebP and PDF can be attached, as the raw body and not as a form."
            raise HttpProblem(415, "unsupported_file", f"{detail} Save a HEIC photo as JPEG, and a document as PDF.")
        if self._held >= _HELD_AT_ONCE:
            raise HttpProblem(503, "overloaded", "The gateway has too many files to examine just now. Try again.")
        self._held += 1
        try:
            async with self._examining:
                program = await asyncio.create_subprocess_exec(
                    sys.executable, "-P", "-m", media.__name__, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
                )
                output, _ = await program.communicate(data)
        finally:
            self._held -= 1
        if program.returncode:
            raise HttpProblem(422, "damaged_file", "The file is damaged or cut short: save it again, and send that.")
        facts: Json = json.loads(output)
        if code := facts.get("code"):
            raise HttpProblem(413 if code == "too_large" else 422, code, facts["detail"])
        return facts


def _check_tokens(tokens: int) -> None:
    if tokens > MAX_TOKENS:
        raise HttpProblem(413, "too_large", "This is more than a model can read at once: send fewer pages.")


def _unknown() -> HttpProblem:
    return HttpProblem(404, "unknown_attachment", "No such file was uploaded to this conversation: upload it first.")
