"""Reading across conversations, in the order in which commits were stored.

Between partitions that order goes by the servers' clocks, and two readers may differ about commits of the same moment.
So no rule may rest on which of two conversations wrote first.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from datetime import datetime

from moot_bus import streams
from moot_bus.reading import Reader, Stored, wait_for_replica
from moot_contracts import subjects
from moot_log.commits import decode
from moot_log.position import START as START
from moot_log.position import ConsumerProgress as ConsumerProgress
from moot_log.position import Point
from moot_log.position import Position as Position
from moot_log.position import Scanned as Scanned
from moot_log.position import consumer_progress as consumer_progress
from moot_log.position import end_of_log as end_of_log
from moot_log.store import Store

Progress = Callable[[int, int], None]
"""Told how much is done, and of how much."""

_PAGE_COMMITS = 1000


def silently(done: int, total: int) -> None:
    """Ignores progress."""


class Cursor:
    def __init__(
        self, store: Store, position: Position = START, *, to: subjects.Address | None = None, of: tuple[str, ...] = ()
    ) -> None:
        """With `to`, it reads only the orders to an address. With `of`, it skips commits without these event types."""
        self._store, self.position, self._to = store, position, to
        self._words = [f'"{each}"'.encode() for each in (*of, "spilled")] if of else []

    async def check(self) -> Position:
        """Go back to the start if the position is from a log that is gone. Returns the log's present end."""
        if not self.position.is_within(end := await end_of_log(self._store, len(self.position.points))):
            self.position = Position.of(Point(0, each.created) for each in end.points)
        return end

    async def skip_to(self, time: datetime) -> None:
        """Start with the first commit that was stored since then."""
        points = []
        for partition, end in enumerate((await end_of_log(self._store)).points):
            subject = subjects.commits(partition, self._to)
            first = await self._store.bus.reader.first_since(streams.log(partition), subject, time)
            points.append(Point(first - 1, end.created) if first else end)
        self.position = Position.of(points)

    async def pages(self, end: Position | None = None, progress: Progress = silently) -> AsyncIterator[list[Scanned]]:
        """Every commit up to `end`, or those that a replica has now. `position` is after the page just yielded."""
        bus = self._store.bus
        count = max(len(end.points) if end else bus.partitions.count, len(self.position.points))
        queues = [
            _Queue(bus.reader, each, self._to, self.position.at(each), end.at(each) if end else None)
            for each in range(count)
        ]
        while stored := await _next_in_time(queues):
            wanted = [each for each in stored if not self._words or any(word in each.data for word in self._words)]
            page = [await _read(self._store, each) for each in wanted]
            self.position = Position.of(each.point for each in queues)
            if page:
                yield page
            progress(self.position.commits, end.commits if end else 0)

    async def commits(self, end: Position | None = None, progress: Progress = silently) -> AsyncIterator[Scanned]:
        async for page in self.pages(end, progress):
            for commit in page:
                yield commit


class _Queue:
    """The commits of one partition that have been fetched and not yet taken."""

    def __init__(
        self, reader: Reader, partition: int, to: subjects.Address | None, start: Point, end: Point | None
    ) -> None:
        self._reader, self._stream, self._subject = reader, streams.log(partition), subjects.commits(partition, to)
        self._taken, self._created = start.sequence, start.created or (end.created if end else "")
        self._end, self._waits = end.sequence if end else None, 0
        self.fetched: deque[Stored] = deque()
        self.has_more = self._end is None or self._taken < self._end

    @property
    def point(self) -> Point:
        return Point(self._taken, self._created)

    def next_time(self) -> str:
        # Without its zone, which would make .5 sort after .55.
        return self.fetched[0].headers["Nats-Time-Stamp"].removesuffix("Z")

    def take(self) -> Stored:
        self._taken = self.fetched[0].position
        return self.fetched.popleft()

    async def fetch(self, limit: int) -> None:
        while self.has_more and not self.fetched:
            found, more = await self._reader.page(self._stream, self._subject, self._taken, limit)
            self.fetched.extend(each for each in found if self._end is None or each.position <= self._end)
            reached = found[-1].position if found else self._taken
            self.has_more = more if self._end is None else reached < self._end and (more or await self._lags(reached))

    async def _lags(self, reached: int) -> bool:
        if await self._reader.last_position(self._stream, self._subject) <= reached:
            return False
        self._waits = 1 if self.fetched else self._waits + 1
        await wait_for_replica(self._waits)
        return True


async def _next_in_time(queues: list[_Queue]) -> list[Stored]:
    """Until some partition must be asked again, since its next commit may be the earliest. Empty at the end."""
    limit = _PAGE_COMMITS // len(queues)
    await asyncio.gather(*(each.fetch(limit) for each in queues if each.has_more and not each.fetched))
    ready, taken = [each for each in queues if each.fetched], []
    while ready:
        earliest = min(ready, key=_Queue.next_time) if len(ready) > 1 else ready[0]
        taken.append(earliest.take())
        if not earliest.fetched:
            if earliest.has_more:
                break
            ready.remove(earliest)
    return taken


def scan(store: Store, after: int, end: int, progress: Progress = silently) -> AsyncIterator[list[Scanned]]:
    """The pages between two commits' positions, in the first partition."""
    return Cursor(store, Position(after)).pages(Position(end), progress)


async def scan_all(store: Store, progress: Progress = silently) -> AsyncIterator[Scanned]:
    async for commit in Cursor(store).commits(await end_of_log(store), progress):
        yield commit


async def scan_one(store: Store, conversation_id: str) -> list[Scanned]:
    if not (stream := await store.stream_of(conversation_id)):
        return []
    messages = store.bus.reader.read_to_end(stream, subjects.conversation(conversation_id))
    return [await _read(store, stored) async for stored in messages]


async def _read(store: Store, stored: Stored) -> Scanned:
    conversation_id = subjects.conversation_of(stored.subject)
    records = (await decode(stored.position, stored.data, store.blobs)).records
    if not subjects.is_name(conversation_id) or not all(0 < record["seq"] < 2**63 for record in records):
        records = []
    return Scanned(conversation_id, stored.position, records, stored.headers)
