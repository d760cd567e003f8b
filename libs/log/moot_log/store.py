"""A conversation in its partition of the log: read it, follow it, and write a commit if nobody else has."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable

import nats.errors
from nats.aio.msg import Msg
from nats.js.errors import APIError

from moot_bus import kill_points, streams
from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_bus.reading import nats_errors, wait_for_replica
from moot_bus.table import CONFLICTS
from moot_contracts import subjects
from moot_contracts.base import Json
from moot_log.blobs import Blobs
from moot_log.commits import Commit, decode

_CATCHING_UP_AT_ONCE = 32
_NEAR_START = 300
_STORAGE_FULL = (10047, 10077)

BACKLOG_BYTES = 256 * 1024

_QUIET_S, _VERY_QUIET_S = 2, 15
_RETRY_S = 0.25


class Store:
    def __init__(self, bus: Bus) -> None:
        self.bus = bus
        self.blobs = Blobs(bus)
        # NATS drops a connection with too much pending data, which would affect this whole process.
        self._catching_up = asyncio.Semaphore(_CATCHING_UP_AT_ONCE)

    async def stream_of(self, conversation_id: str) -> str | None:
        """None if the id names a partition that the log lacks."""
        if (partition := subjects.partition_of(conversation_id)) >= self.bus.partitions.count:
            with nats_errors():
                if not await self.bus.partitions.has(partition):
                    return None
        return streams.log(partition)

    async def page(
        self, conversation_id: str, position: int, limit: int = 500, size: int | None = None
    ) -> tuple[list[Commit], bool]:
        """The commits after a position in the stream, and whether more follow."""
        if not (stream := await self.stream_of(conversation_id)):
            return [], False
        page, more = await self.bus.reader.page(stream, subjects.conversation(conversation_id), position, limit, size)
        return [await decode(stored.position, stored.data, self.blobs) for stored in page], more

    async def commits(self, conversation_id: str, position: int = 0, *, to_end: bool = True) -> AsyncIterator[Commit]:
        """Without `to_end` it saves a request, and in a cluster may lack the latest."""
        read = self.bus.reader.read_to_end if to_end else self.bus.reader.read
        if stream := await self.stream_of(conversation_id):
            async for stored in read(stream, subjects.conversation(conversation_id), position):
                yield await decode(stored.position, stored.data, self.blobs)

    async def read(self, conversation_id: str, after: int = 0, until: int | None = None) -> AsyncGenerator[Json]:
        """The stored events after a `seq`, up to and including `until`."""
        async for commit in self.commits(conversation_id, await self.locate(conversation_id, after)):
            for record in commit.records:
                if until is not None and record["seq"] > until:
                    return
                if record["seq"] > after:
                    yield record
                if record["seq"] == until:
                    return

    async def last_position(self, conversation_id: str) -> int:
        stream = await self.stream_of(conversation_id)
        return await self.bus.reader.last_position(stream, subjects.conversation(conversation_id)) if stream else 0

    async def first_event(self, conversation_id: str) -> Json:
        """Which names the user and the team, unless it is empty or a tombstone."""
        attempt = 0
        while not (page := (await self.page(conversation_id, 0, limit=1))[0]):
            if not await self.last_position(conversation_id):
                return {}
            await wait_for_replica(attempt := attempt + 1)
        return next(iter(page[0].records), {})

    async def last_event(self, conversation_id: str) -> Json:
        stream = await self.stream_of(conversation_id)
        last = await self.bus.reader.last(stream, subjects.conversation(conversation_id)) if stream else None
        return next(reversed((await decode(*last, self.blobs)).records), {}) if last else {}

    async def locate(self, conversation_id: str, seq: int) -> int:
        """A position to read from that misses no event after `seq`, and is not far before it."""
        low, low_seq = 0, 0
        high = await self.last_position(conversation_id) if seq > _NEAR_START else 0
        while low < high and seq - low_seq > _NEAR_START:
            middle = (low + high) // 2
            page, _ = await self.page(conversation_id, middle, limit=1)
            if page and page[0].records and page[0].records[-1]["seq"] <= seq:
                low, low_seq = page[0].position, page[0].records[-1]["seq"]
            else:
                high = middle
        return low

    async def follow(
        self, conversation_id: str, position: int = 0, seq: int = 0, known: Callable[[], tuple[int, int]] | None = None
    ) -> AsyncGenerator[list[Commit]]:
        """Every commit after a position (whose last event is `seq`), then new ones, each once and in order.

        An empty list means that nothing is new. `known` gives the position and `seq` that a reader has come to by other
        means, such as its own writes.
        """

        async def read(after: int) -> tuple[list[Commit], bool]:
            async with self._catching_up:
                return await self.page(conversation_id, after, size=BACKLOG_BYTES // 2)

        def reached() -> tuple[int, int]:
            return max((position, seq), known()) if known else (position, seq)

        follower = Follower(self.blobs, read)
        subscription = await self.bus.client.subscribe(subjects.live(conversation_id), cb=follower.hear)
        self.bus.on_reconnect.add(follower.fall_behind)
        try:
            while True:
                if fresh := await follower.after(reached):
                    seq = next((each.records[-1]["seq"] for each in reversed(fresh) if each.records), reached()[1])
                    position = fresh[-1].position
                yield fresh
        finally:
            self.bus.on_reconnect.discard(follower.fall_behind)
            with contextlib.suppress(nats.errors.Error):
                await subscription.unsubscribe()

    async def write(self, subject: str, data: bytes, expected: int, headers: dict[str, str]) -> int | None:
        """Store a commit if the conversation's last is at `expected`. Its position, or None if it is not."""
        conversation_id = subjects.conversation_of(subject)
        headers = headers | {
            "Nats-Expected-Last-Subject-Sequence": str(expected),
            "Nats-Expected-Last-Subject-Sequence-Subject": subjects.conversation(conversation_id),
        }
        if not self.bus.client.is_connected:
            raise Unavailable("NATS", "the connection is down")
        kill_points.reach("before_append")
        try:
            if (partition := subjects.partition_of(conversation_id)) >= self.bus.partitions.count:
                # An import or a restore brings conversations from a log with more partitions.
                await self.bus.partitions.grow_to(partition + 1)
            stored = await self.bus.js.publish(subject, data, headers=headers, timeout=2)
        except nats.errors.Error as error:
            code = error.err_code if isinstance(error, APIError) else None
            if code in CONFLICTS:
                return None
            if code in _STORAGE_FULL:
                raise Refused("storage_full", "the log has no room: free some disk space on the NATS server") from error
            raise Unavailable("NATS", str(error)) from error
        kill_points.reach("after_append")
        return stored.seq


class Follower:
    """Live messages are only a short cut: after a gap, a reconnection, a silence or a backlog, it reads the stream."""

    def __init__(self, blobs: Blobs, read: Callable[[int], Awaitable[tuple[list[Commit], bool]]]) -> None:
        """`read` gives the commits after a position, and whether more follow."""
        self._blobs, self._read = blobs, read
        self._backlog: list[tuple[int, bytes]] = []
        self._held, self._behind, self._quiet_s = 0, True, _QUIET_S
        self._news: asyncio.Future[None] | None = None

    async def hear(self, message: Msg) -> None:
        if self._held > BACKLOG_BYTES:
            self._behind = True
        else:
            self._held += len(message.data)
            self._backlog.append((int((message.headers or {}).get("Nats-Sequence", 0)), message.data))
        self._wake()

    def fall_behind(self) -> None:
        self._behind = True
        self._wake()

    async def after(self, reached: Callable[[], tuple[int, int]]) -> list[Commit]:
        """The commits that follow the reader's position and `seq`. Empty if none has come for a while."""
        fresh: list[Commit] = []
        try:
            while not (fresh or self._behind):
                if self._backlog:
                    fresh = await self._from_backlog(*reached())
                else:
                    await self._wait()
            fresh = fresh or await self._from_stream(reached()[0])
        except Unavailable:
            self._behind = True
            await asyncio.sleep(_RETRY_S)
        self._quiet_s = _QUIET_S if fresh else min(self._quiet_s * 2, _VERY_QUIET_S)
        return fresh

    async def _from_backlog(self, position: int, seq: int) -> list[Commit]:
        heard, self._backlog, self._held = self._backlog, [], 0
        fresh = []
        for heard_at, data in heard:
            if heard_at > position:
                commit = await decode(heard_at, data, self._blobs)
                if not commit.records or commit.records[0]["seq"] != seq + 1:
                    self._behind = True
                    break
                fresh.append(commit)
                position, seq = heard_at, commit.records[-1]["seq"]
        return fresh

    async def _from_stream(self, position: int) -> list[Commit]:
        self._backlog, self._held, self._behind = [], 0, False
        fresh, more = await self._read(position)
        self._behind |= more
        return fresh

    async def _wait(self) -> None:
        loop = asyncio.get_running_loop()
        self._news, timer = loop.create_future(), loop.call_later(self._quiet_s, self.fall_behind)
        try:
            await self._news
        finally:
            timer.cancel()

    def _wake(self) -> None:
        if self._news and not self._news.done():
            self._news.set_result(None)
