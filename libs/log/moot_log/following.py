"""Keeping up with one conversation.

Live messages are only a short cut. After a gap, a reconnection or a silence, the stream itself is read; a slow reader's
backlog is dropped for the same reason.
"""

import asyncio
from collections.abc import Awaitable, Callable

from nats.aio.msg import Msg

from moot_bus.errors import Unavailable
from moot_log.blobs import Blobs
from moot_log.commits import Commit, decode

BACKLOG_BYTES = 256 * 1024

_QUIET_S, _VERY_QUIET_S = 2, 15
_RETRY_S = 0.25


class Follower:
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
        """The commits that follow the reader's position and `seq`. Empty if all has been quiet for a while."""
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
