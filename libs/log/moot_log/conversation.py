"""A process's handle on one conversation, and the one way to write to it."""

import asyncio
import contextlib
import secrets
import time
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass, field

from moot_bus.cancelling import stoppable
from moot_bus.errors import Refused, Unavailable, UnreadableEvent
from moot_contracts import subjects
from moot_contracts.events import ConversationErased, Event, is_unreadable, parse_event
from moot_contracts.subjects import Address
from moot_log import commits, telemetry
from moot_log.commits import Commit
from moot_log.draft import Draft, Rule
from moot_log.fold import apply
from moot_log.state import State
from moot_log.store import Store

Decide = Callable[[State], Sequence[Event]]

TURN_POSITION = "Moot-Turn-Position"
"""A header of an order: where its turn begins, which is all that a specialist needs to read."""

_RETRY_S = 0.1


@dataclass
class _Waiting:
    decide: Decide
    future: asyncio.Future[list[Event]]
    patient: bool
    events: list[Event] = field(default_factory=list)
    error: Exception | None = None


class Conversation:
    def __init__(self, store: Store, conversation_id: str, state: State) -> None:
        self.id, self.state = conversation_id, state
        self.round_trip_s = 0.0
        """How long the last append took."""
        self.unreadable = 0
        """The `seq` of an event that the fold had to skip. Then only a tombstone can be written."""
        self._store = store
        self._waiting: list[_Waiting] = []
        self._writer: asyncio.Task[None] | None = None
        self._watchers: dict[asyncio.Future[None], Callable[[State], object]] = {}
        self._in_flight: list[Event] = []
        self._was_stored = False

    async def append(self, decide: Decide, *, patient: bool = False) -> list[Event]:
        """Store `decide(state)` as one commit, deciding again whenever another writer came first.

        `decide` must not change the state. What it returns or raises is based on the very end of the log. While NATS is
        down this waits; a caller that gives up cannot know whether its events were stored. A `patient` one waits
        while the log is full, too. Decisions are stored in the order of the calls.
        """
        waiting = _Waiting(decide, asyncio.get_running_loop().create_future(), patient)
        self._waiting.append(waiting)
        self._writer = self._writer or self._store.bus.spawn(self._write_pending())
        return await waiting.future

    async def write(self, rule: Rule, *, patient: bool = False) -> list[Event]:
        """As `append`, of what a rule adds to a draft."""

        def decide(state: State) -> list[Event]:
            rule(draft := Draft(state))
            return draft.events

        return await self.append(decide, patient=patient)

    async def until(self, condition: Callable[[State], object]) -> None:
        """Wait for a state. Other writers' events arrive only while the conversation is being followed."""
        if not condition(self.state):
            future = asyncio.get_running_loop().create_future()
            self._watchers[future] = condition
            try:
                await future
            finally:
                del self._watchers[future]

    @contextlib.asynccontextmanager
    async def stopping_at(self, condition: Callable[[State], object]) -> AsyncIterator[None]:
        """Leave the block quietly, wherever it is waiting, once the state meets a condition."""
        async with stoppable() as stop:
            met = asyncio.get_running_loop().create_future()
            met.add_done_callback(lambda _: stop())
            self._watchers[met] = condition
            if condition(self.state):
                met.set_result(None)
            try:
                yield
            finally:
                del self._watchers[met]

    async def read_tail(self, *, to_end: bool = False) -> None:
        """What a replica has is enough for a writer, since NATS refuses a commit that rests on less."""
        async for commit in self._store.commits(self.id, self.state.position, to_end=to_end):
            self._fold(commit)

    async def follow(self) -> None:
        following = self._store.follow(self.id, known=lambda: (self.state.position, self.state.seq))
        async with contextlib.aclosing(following) as feed:
            async for batch in feed:
                while batch:  # Emptied, or it would stay in memory until the next one.
                    self._fold(batch.pop(0))

    def _fold(self, commit: Commit) -> None:
        if commit.position > self.state.position:
            ours = self._in_flight and commit.records and commit.records[0].get("id") == self._in_flight[0].id
            # A restore writes events again at later positions.
            fresh = (r for r in commit.records if r["seq"] > self.state.seq or r["type"] == "conversation_erased")
            self._advance(commit.position, self._in_flight if ours else [*map(parse_event, fresh)])

    def _advance(self, position: int, events: list[Event]) -> None:
        self._was_stored = self._was_stored or events is self._in_flight
        self.state.position = position
        for event in events:
            apply(self.state, event)
            if is_unreadable(event):
                self.unreadable = self.unreadable or event.seq
        for future, condition in self._watchers.items():
            if not future.done() and condition(self.state):
                future.set_result(None)

    async def _write_pending(self) -> None:
        try:
            while waiting := [each for each in self._waiting if not each.future.done()]:
                self._waiting = waiting
                batch, events, address = self._decide()
                try:
                    if not await (self._commit(events, address, batch) if events else self._is_current()):
                        continue
                except Unavailable:
                    await asyncio.sleep(_RETRY_S)
                    continue
                except Exception as error:
                    if isinstance(error, Refused) and error.code == "storage_full":
                        await asyncio.sleep(_RETRY_S)
                        batch = [each for each in batch if not each.patient]
                    for each in batch:
                        each.error = error
                for each in batch:
                    if each.future.done():
                        continue
                    if each.error:
                        each.future.set_exception(each.error)
                    else:
                        each.future.set_result(each.events)
        finally:
            self._waiting, self._writer = [], None

    def _decide(self) -> tuple[list[_Waiting], list[tuple[Event, bytes]], Address | None]:
        """Join the waiting decisions, up to the first that needs another subject."""
        draft, batch, address = Draft(self.state), [], None
        encoded: list[tuple[Event, bytes]] = []
        for waiting in self._waiting:
            waiting.events, waiting.error = [], None
            try:
                if (state := draft.state).erased:
                    raise Refused("not_found", "this conversation was erased")
                events = [self._stamp(event, seq) for seq, event in enumerate(waiting.decide(state), state.seq + 1)]
                if self.unreadable and not (events and isinstance(events[0][0], ConversationErased)):
                    raise UnreadableEvent(self.id, self.unreadable)
                addresses = {found for event, _ in events if (found := event.address())}
                if len(addresses) > 1:
                    raise ValueError("one decision's orders must all have the same address")
                if address and addresses - {address}:
                    break
                address = address or next(iter(addresses), None)
                waiting.events = [event for event, _ in events]
                draft.add(*waiting.events)
                encoded += events
            except Exception as error:
                waiting.error = error
            batch.append(waiting)
        return batch, encoded, address

    def _stamp(self, event: Event, seq: int) -> tuple[Event, bytes]:
        event.id, event.conversation_id, event.seq = secrets.token_hex(8), self.id, seq
        return commits.storable(event)

    async def _is_current(self) -> bool:
        """No expected sequence checks an empty decision, so ask the stream's leader."""
        decided_at = self.state.position
        if await self._store.last_position(self.id) <= decided_at:
            return True
        await self.read_tail()
        return False

    async def _commit(self, events: list[tuple[Event, bytes]], address: Address | None, batch: list[_Waiting]) -> bool:
        """Whether these events were stored. False if another writer came first."""
        expected, turn = self.state.position, self.state.turn
        own_turn = turn and address and all(event.turn_id == turn.id for event, _ in events if event.address())
        headers = {TURN_POSITION: str(turn.position)} if turn and own_turn else {}
        data = await commits.encode(events, self._store.blobs)
        self._in_flight, self._was_stored = [event for event, _ in events], False
        turns = telemetry.open_turns(self.state, self._in_flight)
        # Until the log has moved on, only this same commit is sent: an earlier try that timed out may still be stored.
        while self.state.position == expected and not all(each.future.done() for each in batch):
            began = time.monotonic()
            try:
                position = await self._store.write(subjects.commit(self.id, address), data, expected, headers)
                if position is None:
                    await self.read_tail()
                    if self.state.position == expected:
                        await asyncio.sleep(_RETRY_S / 10)
                elif position > self.state.position:
                    self._advance(position, self._in_flight)
                self.round_trip_s = time.monotonic() - began
            except Unavailable:
                await asyncio.sleep(_RETRY_S)
        if self._was_stored:
            telemetry.observe(self._in_flight, self.state.team, turns)
        self._in_flight = []
        return self._was_stored
