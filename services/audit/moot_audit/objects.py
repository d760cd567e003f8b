"""What the Object Store holds."""

import json
from collections.abc import AsyncIterator
from typing import NamedTuple

from moot_bus import streams
from moot_bus.bus import Bus

STREAM = f"OBJ_{streams.BLOBS}"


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
    async for stored in bus.reader.read(STREAM, f"$O.{streams.BLOBS}.M.>"):
        info = json.loads(stored.data)
        yield Object(info["name"], stored.position, f"$O.{streams.BLOBS}.C.{info['nuid']}", bool(info.get("deleted")))
