"""Large payloads and attachments, kept in the Object Store and named in events."""

import contextlib
import hashlib
import json
from collections.abc import AsyncIterator
from typing import NamedTuple

import nats.errors
from nats.js.errors import NotFoundError
from nats.js.object_store import ObjectStore

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_bus.reading import Stored, nats_errors

_LONGEST_NAME = 300

STREAM = f"OBJ_{streams.BLOBS}"


class Blobs:
    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._store = ObjectStore(streams.BLOBS, STREAM, bus.js)

    async def put(self, owner: str, data: bytes, name: str | None = None) -> str:
        """Store bytes and return their name, `owner/hash` or `owner/name`: storing them again changes nothing."""
        name = f"{owner}/{name or hashlib.sha256(data).hexdigest()[:32]}"
        with nats_errors():
            try:
                await self._store.get_info(name)
            except NotFoundError:
                await self._store.put(name, data)
        return name

    async def get(self, name: str) -> bytes:
        missing = Refused("not_found", f"there is no stored file {json.dumps(name[:_LONGEST_NAME])}")
        if not 0 < len(name) <= _LONGEST_NAME:
            raise missing
        with nats_errors():
            try:
                info = await self._store.get_info(name)
            except NotFoundError as error:
                raise missing from error
        # Not ObjectStore.get: its consumer can wait for ever when NATS restarts in the middle.
        subject = f"$O.{streams.BLOBS}.C.{info.nuid}"
        data = b"".join([chunk.data async for chunk in self._bus.reader.read(STREAM, subject)])
        if len(data) != info.size:
            # A replica that lags is worth waiting for. Chunks that the leader lacks too are not.
            with contextlib.suppress(nats.errors.Error):
                held = (await self._bus.js.stream_info(STREAM, subject)).state.subjects or {}
                if held.get(subject, 0) < (info.chunks or 0):
                    raise missing
            raise Unavailable("NATS", f"only part of {name} could be read")
        return data

    async def delete(self, name: str) -> None:
        """Deleting what is not there changes nothing."""
        with nats_errors(), contextlib.suppress(NotFoundError):
            await self._store.delete(name)


class Object(NamedTuple):
    name: str
    position: int
    """Of the message that describes it."""
    chunks: str
    """The subject of its content."""
    deleted: bool

    @property
    def owner(self) -> str:
        return self.name.rpartition("/")[0]


async def list_objects(bus: Bus) -> AsyncIterator[Object]:
    async for stored in bus.reader.read_to_end(STREAM, f"$O.{streams.BLOBS}.M.>"):
        yield object_in(stored)


def object_in(stored: Stored) -> Object:
    info = json.loads(stored.data)
    return Object(info["name"], stored.position, f"$O.{streams.BLOBS}.C.{info['nuid']}", bool(info.get("deleted")))
