"""A key-value bucket: where everything that is not a conversation lives."""

from collections.abc import AsyncIterator, Callable
from typing import NamedTuple

import nats.errors
from nats.js import JetStreamContext
from nats.js.errors import APIError

from moot_bus import streams
from moot_bus.errors import Refused, Unavailable
from moot_bus.reading import Reader, Stored

MAX_VALUE_BYTES = 900_000
"""Under the server's limit of 1 MiB. Going over that closes the connection permanently."""

CONFLICTS = (10071, 10164)
"""JetStream's codes for a wrong expected sequence: a cluster gives either."""


class Row(NamedTuple):
    key: str
    value: bytes | None
    """None for a key that was deleted."""
    position: int


class Table:
    """Keys are subject tokens joined by dots; `pattern` may hold wildcards."""

    def __init__(self, js: JetStreamContext, reader: Reader, name: str) -> None:
        self._js, self._reader = js, reader
        self.stream = f"KV_{streams.bucket(name)}"
        self._prefix = f"$KV.{streams.bucket(name)}."

    async def get(self, key: str) -> bytes | None:
        return (await self._row(key)).value

    async def put(self, key: str, value: bytes) -> int:
        return await self._write(key, value, {})

    async def delete(self, key: str) -> int:
        return await self._write(key, None, {})

    async def update(
        self, key: str, change: Callable[[bytes | None], bytes | None], last_seen: Row | None = None
    ) -> bytes | None:
        """Replace a value with `change(value)`, trying again if someone else wrote meanwhile. None deletes.

        `last_seen` saves the first read.
        """
        while True:
            row, last_seen = last_seen or await self._row(key), None
            if (value := change(row.value)) == row.value:
                return value
            if await self._write(key, value, {"Nats-Expected-Last-Subject-Sequence": str(row.position)}):
                return value

    async def rows(self, pattern: str = ">", *, to_end: bool = False) -> dict[str, bytes]:
        """The present values, least recently written first."""
        latest = {row.key: row.value async for row in self.changes(pattern, to_end=to_end)}
        return {key: value for key, value in latest.items() if value is not None}

    async def changes(self, pattern: str = ">", after: int = 0, *, to_end: bool = False) -> AsyncIterator[Row]:
        """Without `to_end` it saves a request, and in a cluster may lack the latest."""
        read = self._reader.read_to_end if to_end else self._reader.read
        async for stored in read(self.stream, self._prefix + pattern, after):
            yield self._as_row(stored)

    async def last_position(self, pattern: str = ">") -> int:
        return await self._reader.last_position(self.stream, self._prefix + pattern)

    async def _row(self, key: str) -> Row:
        page, _ = await self._reader.page(self.stream, self._prefix + key, 0, limit=1)
        return self._as_row(page[0]) if page else Row(key, None, 0)

    def _as_row(self, stored: Stored) -> Row:
        value = None if "KV-Operation" in stored.headers else stored.data
        return Row(stored.subject.removeprefix(self._prefix), value, stored.position)

    async def _write(self, key: str, value: bytes | None, headers: dict[str, str]) -> int:
        """The new position, or 0 if the expected one was wrong."""
        if value is None:
            headers["KV-Operation"] = "DEL"
        elif len(value) > MAX_VALUE_BYTES:
            raise Refused("too_large", f"a value of {len(value):,} bytes is over the limit of {MAX_VALUE_BYTES:,}")
        try:
            return (await self._js.publish(self._prefix + key, value or b"", headers=headers or None)).seq
        except nats.errors.Error as error:
            if isinstance(error, APIError) and error.err_code in CONFLICTS:
                return 0
            raise Unavailable("NATS", str(error)) from error
