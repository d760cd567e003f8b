"""The handles that a process keeps: one per conversation, shared by all its work on that conversation."""

import asyncio
import contextlib
import functools
import hashlib
import time
import zlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from importlib import resources

from nats.aio.msg import Msg
from pydantic import TypeAdapter, ValidationError

from moot_bus.bus import Bus
from moot_bus.errors import Refused, Unavailable
from moot_bus.table import MAX_VALUE_BYTES
from moot_contracts import subjects
from moot_log.conversation import Conversation
from moot_log.state import State
from moot_log.store import Store

FOLD_MODULES = ("state", "fold", "history", "crew_fold", "flow_fold", "people_fold")

_IDLE_S = 60
_IDLE_HANDLES = 250
_EVENTS_PER_SNAPSHOT = 300


@functools.cache
def _codec() -> tuple[bytes, TypeAdapter[State]]:
    # Marked with the code that made it: another release's fold may know more, or less.
    code = b"".join((resources.files("moot_log") / f"{name}.py").read_bytes() for name in FOLD_MODULES)
    return hashlib.sha256(code).digest()[:8], TypeAdapter(State)


class Snapshots:
    """Saved states, so that a long log is not read from its start. Only a cache: any of them may be lost."""

    def __init__(self, bus: Bus) -> None:
        self._table = bus.table("snapshots")

    @staticmethod
    def prepare() -> None:
        """Build the codec now, rather than during the first long conversation."""
        _codec()

    async def load(self, conversation_id: str) -> State | None:
        if (stored := await self._table.get(conversation_id)) is None:
            return None
        mark, adapter = _codec()
        try:
            return adapter.validate_json(zlib.decompress(stored[len(mark) :])) if stored.startswith(mark) else None
        except (zlib.error, ValidationError):
            return None

    async def save(self, conversation_id: str, state: State) -> None:
        mark, adapter = _codec()
        packed = await asyncio.to_thread(zlib.compress, adapter.dump_json(state, exclude_none=True), 3)
        if len(packed) < MAX_VALUE_BYTES - len(mark):
            await self._table.put(conversation_id, mark + packed)


@dataclass
class _Handle:
    conversation: Conversation
    whole: bool
    """Folded from the conversation's start, rather than from a turn's."""
    snapshot_seq: int
    users: int = 0
    follower: asyncio.Task[None] | None = None


class Log(Store):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self.snapshots = Snapshots(bus)
        self._handles: dict[str, _Handle] = {}
        self._idle_since: dict[str, float] = {}
        bus.spawn(self._drop_idle())

    @contextlib.asynccontextmanager
    async def open(self, conversation_id: str) -> AsyncIterator[Conversation]:
        """A conversation as it is now. One that does not exist has the `seq` 0."""
        async with self._use(conversation_id, None) as handle:
            # A caller may refuse a request by what it finds, such as an answer to a question that a replica lacks.
            await handle.conversation.read_tail(to_end=True)
            yield handle.conversation

    @contextlib.asynccontextmanager
    async def open_new(self, conversation_id: str) -> AsyncIterator[Conversation]:
        """One that is thought not to exist, so nothing is read. An append finds out if it does."""
        async with self._use(conversation_id, None, is_short=True) as handle:
            yield handle.conversation

    def last_known(self, conversation_id: str) -> State | None:
        """The state cached in this process, which may be out of date."""
        handle = self._handles.get(conversation_id)
        return handle.conversation.state if handle and handle.whole and handle.conversation.state.user_id else None

    @contextlib.asynccontextmanager
    async def watch(
        self, conversation_id: str, position: int, turn_position: int | None = None, seq: int | None = None
    ) -> AsyncIterator[Conversation]:
        """A conversation that has reached a position, and keeps up with other writers.

        With `turn_position`, nothing before that turn is read. `seq`, of an event there, may save a read.
        """
        is_short = seq is not None and seq < _EVENTS_PER_SNAPSHOT
        async with self._use(conversation_id, turn_position, is_short=is_short) as handle:
            handle.follower = handle.follower or self.bus.spawn(handle.conversation.follow())
            try:
                async with asyncio.timeout(30):
                    await handle.conversation.until(lambda state: state.position >= position)
            except TimeoutError as error:
                raise Unavailable("NATS", "the conversation could not be read") from error
            yield handle.conversation

    async def snapshot_if_due(self, conversation: Conversation) -> None:
        handle = self._handles[conversation.id]
        is_due = conversation.state.seq - handle.snapshot_seq >= _EVENTS_PER_SNAPSHOT
        if is_due and handle.whole and not conversation.unreadable:
            handle.snapshot_seq = conversation.state.seq
            with contextlib.suppress(Unavailable, Refused):
                await self.snapshots.save(conversation.id, conversation.state)

    @contextlib.asynccontextmanager
    async def _use(
        self, conversation_id: str, turn_position: int | None, *, is_short: bool = False
    ) -> AsyncIterator[_Handle]:
        if (handle := self._handles.get(conversation_id)) is None:
            if turn_position:
                state = State(position=turn_position - 1)
            elif is_short:
                state = State()
            else:
                state = await self.snapshots.load(conversation_id) or State()
            fresh = _Handle(Conversation(self, conversation_id, state), not turn_position, state.seq)
            handle = self._handles.setdefault(conversation_id, fresh)
        handle.users += 1
        self._idle_since.pop(conversation_id, None)
        try:
            yield handle
        finally:
            handle.users -= 1
            if handle.users == 0:
                if handle.follower:
                    handle.follower.cancel()
                    handle.follower = None
                if handle.whole:
                    self._idle_since[conversation_id] = time.monotonic()
                    self._trim()
                else:
                    del self._handles[conversation_id]

    def _trim(self) -> None:
        while self._idle_since:
            conversation_id, since = next(iter(self._idle_since.items()))
            if len(self._idle_since) <= _IDLE_HANDLES and time.monotonic() - since < _IDLE_S:
                return
            del self._idle_since[conversation_id], self._handles[conversation_id]

    async def _forget(self, _: Msg) -> None:
        for conversation_id in self._idle_since:
            del self._handles[conversation_id]
        self._idle_since.clear()

    async def _drop_idle(self) -> None:
        await self.bus.client.subscribe(subjects.FORGET, cb=self._forget)
        while True:
            await asyncio.sleep(_IDLE_S / 4)
            self._trim()
