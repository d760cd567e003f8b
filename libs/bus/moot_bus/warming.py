"""Keeping NATS's index of the log's subjects in its memory, so that an old conversation opens as fast as a new one.

To read one conversation, the server looks up its subjects in each later block of the stream. It drops a block's index
after two idle minutes, and reads the whole block to make it again. Writers wait meanwhile, about 2 s for a gigabyte.
"""

import asyncio
import contextlib
import random

import nats.errors

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable

_INTERVAL_S = 20
"""In a cluster, each question reaches only one of the replicas."""
_STEP_BYTES, _MOST_STEPS = 16 << 20, 16
_NO_SUBJECTS = "warming.>"


async def warm(bus: Bus, stream: str) -> None:
    """To find a wildcard's messages after a position, the server looks in each block from there to the nearer end.

    So the positions go from each end to the middle, which also spreads out the reading after a restart. They shift each
    time, so that few blocks in the middle stay cold.
    """
    state, shift = (await bus.js.stream_info(stream)).state, random.random()
    steps = min(state.bytes // _STEP_BYTES, _MOST_STEPS)
    for step in (*reversed(range(steps // 2, steps)), *range(steps // 2)):
        position = state.first_seq + int((state.last_seq - state.first_seq) * (step + shift) / steps)
        await bus.reader.page(stream, _NO_SUBJECTS, position, limit=1)


async def keep_warm(bus: Bus) -> None:
    while True:
        for partition in range(bus.partitions.count):
            with contextlib.suppress(Unavailable, nats.errors.Error):
                await warm(bus, streams.log(partition))
        await asyncio.sleep(_INTERVAL_S)
