"""Leaving no bytes of what was deleted in NATS's files."""

import asyncio

from nats.js.errors import APIError

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.reading import Stored, nats_errors
from moot_bus.table import CONFLICTS, MAX_VALUE_BYTES

_LARGEST_BLOCK_BYTES = 8 << 20
_GONE = (10037, 10043, 10057)
_DELETED = {"KV-Operation": "DEL"}


async def shred(bus: Bus, stream: str, position: int) -> None:
    """Delete a message, and have the server write random bytes over it: a purge leaves it in its block's file."""
    with nats_errors():
        try:
            await bus.js.delete_msg(stream, position)
        except APIError as error:
            # 10057 stands for any failure to delete, so look.
            page, _ = await bus.reader.page(stream, ">", position - 1, limit=1)
            if error.err_code not in _GONE or (page and page[0].position == position):
                raise


async def rewrite_table(bus: Bus, name: str) -> None:
    """Leave no earlier value of any key on disk. The table stays in use, and a crash loses nothing.

    An overwritten value can no longer be deleted by its position. So fill the block that is being written, write
    every row again after that, and let the server drop the blocks that hold nothing live.
    """
    stream, prefix = bus.table(name).stream, f"$KV.{streams.bucket(name)}."
    with nats_errors():
        if (await bus.js.stream_info(stream)).state.last_seq == 0:
            return
        for _ in range(_LARGEST_BLOCK_BYTES // MAX_VALUE_BYTES + 1):
            await bus.js.publish(f"{prefix}shredding.filler", bytes(MAX_VALUE_BYTES), headers=_DELETED)
        boundary = (await bus.js.publish(f"{prefix}shredding.filler", headers=_DELETED)).seq
        purged = 0
        while (first := (await bus.js.stream_info(stream)).state.first_seq) != purged:
            if first < boundary:
                page, _ = await bus.reader.page(stream, f"{prefix}>", first - 1, limit=200)
                await asyncio.gather(*(_write_again(bus, row) for row in page if row.position < boundary))
            else:
                # Up to the first live message, so this can remove no row. It does nothing if that one was replaced.
                await bus.js.purge_stream(stream, seq=(purged := first))


async def _write_again(bus: Bus, row: Stored) -> None:
    headers = _DELETED if "KV-Operation" in row.headers else {}
    try:
        await bus.js.publish(
            row.subject, row.data, headers=headers | {"Nats-Expected-Last-Subject-Sequence": str(row.position)}
        )
    except APIError as error:
        if error.err_code not in CONFLICTS:
            raise
