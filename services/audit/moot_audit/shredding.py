"""Leaving no bytes of what was deleted in NATS's files.

The server keeps a stream in blocks, a file each, and never joins two. It can overwrite a live message. A value that a
table has replaced or deleted is out of reach, and goes only with its block, which is dropped once nothing in it lives.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable

from nats.js.errors import APIError

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.reading import Stored, nats_errors, wait_for_replica
from moot_bus.table import CONFLICTS, MAX_VALUE_BYTES

FILLER = "shredding.filler"

_LARGEST_BLOCK_BYTES = 8 << 20
_GONE = (10037, 10043, 10057)
_DELETED = {"KV-Operation": "DEL"}


async def all_of(*steps: Awaitable[object]) -> None:
    """Run them at once. A failure is raised only when all have ended, so that none goes on unwatched."""
    for result in await asyncio.gather(*steps, return_exceptions=True):
        if isinstance(result, BaseException):
            raise result


async def shred(bus: Bus, stream: str, position: int) -> None:
    """Delete a message, and have the server write random bytes over it."""
    with nats_errors():
        try:
            await bus.js.delete_msg(stream, position)
        except APIError as error:
            # 10057 stands for any failure to delete, so look.
            if error.err_code not in _GONE or await bus.reader.at(stream, position):
                raise


async def end_block(bus: Bus, name: str) -> tuple[int, int]:
    """Write more filler than a block holds. No block has rows from both sides of the two positions."""
    subject = f"$KV.{streams.bucket(name)}.{FILLER}"
    sizes = [*[MAX_VALUE_BYTES] * (_LARGEST_BLOCK_BYTES // MAX_VALUE_BYTES + 1), 0]
    with nats_errors():
        positions = [(await bus.js.publish(subject, bytes(size), headers=_DELETED)).seq for size in sizes]
    return positions[0], positions[-1]


async def move_rows(bus: Bus, name: str, first: int, last: int) -> AsyncIterator[int]:
    """Write the rows between two positions again, at the table's end. Yields the number in each batch.

    The table stays in use, and a crash loses nothing.
    """
    stream, waits = bus.table(name).stream, 0
    with nats_errors():
        while True:
            # For any other pattern, the server would match every key of the table to count what follows.
            page, _ = await bus.reader.page(stream, ">", first - 1, limit=200)
            if rows := [row for row in page if row.position <= last]:
                await all_of(*(_write_again(bus, row) for row in rows))
                first = rows[-1].position + 1
                yield len(rows)
            elif page or await bus.table(name).last_position() < first:
                break
            else:
                await wait_for_replica(waits := waits + 1)
        # An empty block stays if it records a deletion in an earlier one. At the table's start, a purge drops it.
        purged = 0
        while (start := (await bus.js.stream_info(stream)).state.first_seq) > last and start != purged:
            # Up to the first live message, so this can remove no row. It does nothing if that one was replaced.
            await bus.js.purge_stream(stream, seq=(purged := start))


async def rewrite_table(bus: Bus, name: str) -> int:
    """Leave no earlier value of any key on disk. Returns a position that all rows now follow."""
    _, boundary = await end_block(bus, name)
    async for _ in move_rows(bus, name, 1, boundary):
        pass
    return boundary


async def _write_again(bus: Bus, row: Stored) -> None:
    headers = _DELETED if "KV-Operation" in row.headers else {}
    try:
        await bus.js.publish(
            row.subject, row.data, headers=headers | {"Nats-Expected-Last-Subject-Sequence": str(row.position)}
        )
    except APIError as error:
        if error.err_code not in CONFLICTS:
            raise
