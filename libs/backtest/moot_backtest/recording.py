"""A recorded turn: the history before it, and its model, tool and context results."""

import hashlib
import json
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from moot_agents.replay import request_at
from moot_bus.errors import Refused
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_log.fold import apply
from moot_log.history import latest_context
from moot_log.state import State
from moot_log.store import Store

E = TypeVar("E", bound=e.Event)

_OUTAGES = ("no_worker", "stuck", "release_changed")


@dataclass
class Recording:
    conversation_id: str
    start: e.TurnStart
    team: str
    message: str
    before: list[Json]
    """The conversation's events up to the turn's start."""
    events: list[e.Event] = field(default_factory=list)
    requests: dict[int, str] = field(default_factory=dict)
    """The digest of each model request, by the `seq` of its start."""
    context: dict[str, str] = field(default_factory=dict)
    """The lead agent's context blocks at the end of the turn, by kind."""
    team_hashes: set[str] = field(default_factory=set)
    """Of the definitions that its workers had."""
    flow: str | None = None
    """The function of the flow that it went on with, if an earlier turn began it."""
    obstacle: str | None = None
    """Why it cannot be replayed."""

    def of(self, kind: type[E]) -> Iterator[E]:
        return (event for event in self.events if isinstance(event, kind))


def digest(request: Json) -> str:
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


async def recordings(store: Store, conversation_id: str) -> AsyncIterator[Recording]:
    """The conversation's own turns that have ended, which leaves out those that a fork copied."""
    records = [record async for record in store.read(conversation_id)]
    own_from = max((each["seq"] for each in records if each["type"] == "conversation_forked"), default=0)
    state = State()
    turn: Recording | None = None
    for index, record in enumerate(records):
        apply(state, event := e.parse_event(record))
        if isinstance(event, e.TurnStart) and state.turn and event.seq > own_from:
            message = "\n".join(each.content for each in state.turn.messages)
            turn = Recording(conversation_id, event, state.team, message, records[:index])
        if turn and isinstance(event, e.WaitEnded) and not event.turn_id and state.flow and state.flow.turn_id:
            turn.obstacle = "what its flow waited for came while it ran"
        if turn is None or event.turn_id != turn.start.turn_id:
            continue
        turn.events.append(event)
        # A turn's own claim comes before its start.
        if (run := state.run(event.run_id)) and run.claim:
            turn.team_hashes.add(run.claim.team_hash)
        if isinstance(event, e.FlowResumed) and state.flow:
            turn.flow = state.flow.start.function
        if isinstance(event, e.ModelStart):
            try:
                turn.requests[event.seq] = digest(await request_at(store, conversation_id, state, event))
            except Refused:
                turn.obstacle = "its prompt is no longer stored"
        elif isinstance(event, e.End):
            turn.context = latest_context(state.history)
            turn.obstacle = turn.obstacle or _obstacle(turn, event, state)
            yield turn
            turn = None


def _obstacle(turn: Recording, end: e.End, state: State) -> str | None:
    """Why the turn cannot be replayed. A turn that depended on timing would differ under any release."""
    if state.crew and state.crew.members:
        return "it has sub-agents that work between turns"
    if any(each.attachments for each in turn.of(e.ToolComplete)):
        return "a tool gave the model a file"
    if any(each.reason == "window" for each in turn.of(e.HistoryTrimmed)) or any(
        each.keep_entries is not None for each in turn.of(e.Compacted)
    ):
        return "its history was shortened to fit a model's window"
    if end.reason == "cancelled":
        return "it was cancelled"
    if end.reason == "timeout" or any(each.status in ("timeout", "cancelled") for each in turn.of(e.AgentComplete)):
        return "it ran out of time"
    if any(error.code in _OUTAGES for error in turn.of(e.Error)):
        return "no worker could finish it"
    return None
