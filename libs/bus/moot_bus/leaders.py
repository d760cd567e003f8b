"""Spreading the partitions' leaders over a cluster. NATS elects each by chance, and never evens them out."""

import asyncio
import contextlib
import json
import logging
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import nats.errors

from moot_bus import streams
from moot_bus.bus import Bus

logger = logging.getLogger("moot.bus")

_INTERVAL_S, _SETTLE_S = 15, 2


class Seats(NamedTuple):
    """The servers that hold one partition."""

    leader: str
    current: Sequence[str]
    """The others that have all of it."""


def next_move(partitions: Sequence[Seats]) -> tuple[int, str] | None:
    """A partition and its new leader, or None if no move would even them out."""
    led = Counter(each.leader for each in partitions)
    moves = [(led[each.leader] - led[to], number, to) for number, each in enumerate(partitions) for to in each.current]
    gain, number, to = max(moves, default=(0, 0, ""))
    return (number, to) if gain > 1 else None


async def seats(bus: Bus) -> list[Seats]:
    """By partition. The leader is blank on a single server, and during an election."""
    infos = await asyncio.gather(*(bus.js.stream_info(streams.log(each)) for each in range(bus.partitions.count)))
    found = []
    for cluster in (each.cluster for each in infos):
        others = (cluster.replicas if cluster else None) or ()
        current = [each.name for each in others if each.name and each.current and not each.offline]
        found.append(Seats((cluster.leader if cluster else None) or "", current))
    return found


async def move_one(bus: Bus) -> bool:
    """Whether a leader was asked to hand over. Writers try again during the moment that this takes."""
    found = await seats(bus)
    if not all(each.leader for each in found) or not (move := next_move(found)):
        return False
    stream, request = streams.log(move[0]), json.dumps({"placement": {"preferred": move[1]}}).encode()
    reply = json.loads((await bus.client.request(f"$JS.API.STREAM.LEADER.STEPDOWN.{stream}", request, 3)).data)
    if "error" not in reply:
        logger.info("%s is asked to lead %s", move[1], stream)
    return "error" not in reply


async def keep_spread(bus: Bus) -> None:
    await bus.partitions.more_than(1)
    while True:
        has_moved = False
        with contextlib.suppress(nats.errors.Error):
            has_moved = await move_one(bus)
        await asyncio.sleep(_SETTLE_S if has_moved else _INTERVAL_S)
