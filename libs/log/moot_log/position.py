"""Points in the whole log, and how far each consumer has got."""

import asyncio
import json
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import nats.errors

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.reading import nats_errors
from moot_contracts import subjects
from moot_contracts.base import Json
from moot_log.store import Store


class Scanned(NamedTuple):
    conversation_id: str
    position: int
    """Comparable only with those of the same conversation."""
    records: list[Json]
    """Empty for a malformed message."""
    headers: dict[str, str]

    @property
    def stream(self) -> str:
        return streams.log_of(self.conversation_id)


class Point(NamedTuple):
    """A point in one partition."""

    sequence: int = 0
    created: str = ""
    """Says when the stream was made: one that was wiped counts from 1 again. Blank if that was not asked."""


@dataclass(frozen=True)
class Position:
    """A point in the whole log. Outside this package it is opaque: `Position(*position.saved)` is the same point."""

    _sequence: int = 0
    _mark: str = ""
    """The first partition's `created`, which is all that 0.1.0 saved, and then the other partitions' points."""

    @classmethod
    def of(cls, points: Iterable[Point]) -> Self:
        first, *others = points
        while others and others[-1] == Point():
            others.pop()
        return cls(first.sequence, ";".join([first.created, *(f"{each.sequence}@{each.created}" for each in others)]))

    @cached_property
    def points(self) -> Sequence[Point]:
        created, *others = self._mark.split(";")
        pairs = (each.split("@") for each in others)
        return [Point(self._sequence, created), *(Point(int(sequence), mark) for sequence, mark in pairs)]

    @property
    def saved(self) -> tuple[int, str]:
        return self._sequence, self._mark

    @property
    def commits(self) -> int:
        """How many were stored before it."""
        return sum(each.sequence for each in self.points)

    def at(self, partition: int) -> Point:
        """One that was added since is at its start."""
        return self.points[partition] if partition < len(self.points) else Point()

    def covers(self, commit: Scanned) -> bool:
        return commit.position <= self.at(subjects.partition_of(commit.conversation_id)).sequence

    def is_within(self, end: "Position") -> bool:
        """False if it is from a log that is gone, or from before one of its partitions was wiped."""
        return self.at(0).created == end.at(0).created and all(
            own.created in ("", end.at(partition).created) and own.sequence <= end.at(partition).sequence
            for partition, own in enumerate(self.points)
        )


START = Position()


async def end_of_log(store: Store, partitions: int = 1) -> Position:
    """`partitions` is how many a saved position has: whoever saved it may have heard of a new one first."""

    async def end_of(partition: int) -> Point:
        info = await store.bus.js.stream_info(streams.log(partition))
        created = f"{info.created:%Y-%m-%dT%H:%M:%S.%f}"
        # Short, because each event of the feed carries a whole position.
        return Point(info.state.last_seq, f"{zlib.crc32(created.encode()):x}" if partition else created)

    with nats_errors():
        await store.bus.partitions.has(partitions - 1)
        return Position.of(await asyncio.gather(*map(end_of, range(store.bus.partitions.count))))


class ConsumerProgress(NamedTuple):
    floor: Position
    """Every order up to this position is acknowledged."""
    unacknowledged: int
    created: str
    """In ISO 8601."""
    is_pulled: bool
    waiting: int
    """The orders that no worker has been given yet."""
    is_in_every_partition: bool


async def consumer_progress(bus: Bus) -> dict[str, ConsumerProgress]:
    """By consumer name, over all partitions."""
    listed = await asyncio.gather(*(_consumers(bus, streams.log(each)) for each in range(bus.partitions.count)))
    found = {}
    for name in {name: None for partition in listed for name in partition}:
        own = [partition[name] for partition in listed if name in partition]
        floors = (partition[name]["ack_floor"]["stream_seq"] if name in partition else 0 for partition in listed)
        waiting = sum(each["num_pending"] for each in own)
        found[name] = ConsumerProgress(
            floor=Position.of(map(Point, floors)),
            unacknowledged=waiting + sum(each["num_ack_pending"] for each in own),
            created=own[0]["created"],
            is_pulled=any(each["num_waiting"] for each in own),
            waiting=waiting,
            is_in_every_partition=len(own) == len(listed),
        )
    return found


async def _consumers(bus: Bus, stream: str) -> dict[str, Json]:
    """Not through nats-py, whose parsing of the list costs too much to do every second."""
    found: dict[str, Json] = {}
    while True:
        request = json.dumps({"offset": len(found)}).encode()
        try:
            reply = json.loads((await bus.client.request(f"$JS.API.CONSUMER.LIST.{stream}", request, 5)).data)
        except nats.errors.Error as error:
            raise Unavailable("NATS") from error
        if "error" in reply:
            raise Unavailable("NATS", reply["error"]["description"])
        known = len(found)
        found |= {each["name"]: each for each in reply["consumers"] or ()}
        if len(found) >= reply["total"] or len(found) == known:
            return found
