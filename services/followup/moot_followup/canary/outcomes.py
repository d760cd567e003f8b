"""Folds the log's events into the outcomes and ratings that the judge reads."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from moot_contracts import events as e
from moot_followup.canary.judge import Outcome, Rated
from moot_followup.canary.measures import Lot
from moot_log import troubles

TYPES = (
    *troubles.TYPES,
    *("run_ordered", "run_claimed", "run_suspended", "agent_start", "agent_hired", "task_start"),
    *("model_start", "tool_start", "tool_complete", "flow_ended", "turn_rated", "conversation_erased"),
)
"""The events that matter here. Each is also a sign that its run has not stalled."""

Draw = Callable[[e.RunOrdered, str | None], Lot | None]
"""Is given an order and its agent."""

_INVALID = "(invalid call)"
"""Stands for the tool's name, which a model may have made up."""
_PROMPT_CLAIM = timedelta(seconds=2)
_WARM_UP = 3
"""The canary's turns that must end before its team's process and its prompt cache count as warm."""
_RESTARTS = 3
"""How many of its workers' restarts begin a new warm-up. After that, they are the release's fault."""


@dataclass
class _Work:
    """A run that takes part, with the runs that it delegates to."""

    run_id: str
    lot: Lot
    began: datetime
    moved: datetime
    in_warm_up: bool
    """Its cost and time are then left out, on either release."""
    suspended: bool = False
    stalled: bool = False
    seconds: float = 0
    cost_usd: float = 0
    errors: set[str] = field(default_factory=set)
    failed_tools: set[str] = field(default_factory=set)
    ordered: dict[str | None, datetime] = field(default_factory=dict)
    finder: troubles.Troubles = field(default_factory=troubles.Troubles)


class Outcomes:
    def __init__(self, draw: Draw, stall_seconds: float) -> None:
        self._draw, self._stall = draw, timedelta(seconds=stall_seconds)
        self._works: dict[str, dict[str, _Work]] = {}
        """The open ones, by conversation and by each of their runs."""
        self._seen_runs: set[str] = set()
        """A fork's copies keep their ids, and must not count again."""
        self._lots: dict[str, Lot] = {}
        """By turn, for its rating."""
        self._agents: dict[str, str] = {}
        """A run's agent until it is ordered, and a sub-agent's role."""
        self._flows: dict[str, Lot] = {}
        """By conversation. A flow stays on the release that began it, so all its turns share that draw."""
        self._until_warm, self._restarts = _WARM_UP, 0

    def add(self, event: e.Event) -> Iterator[Outcome | Rated]:
        works, run_id = self._works.get(event.conversation_id, {}), event.run_id or ""
        match event:
            case e.TurnRated():
                if (lot := self._lots.get(event.turn_id)) and lot.conversation_id == event.conversation_id:
                    yield Rated(lot, event.turn_id, event.rating == "down")
            case e.ConversationErased():
                self._works.pop(event.conversation_id, None)
            case e.FlowStarted() if run_id in works:
                self._flows[event.conversation_id] = works[run_id].lot
            case e.FlowEnded():
                self._flows.pop(event.conversation_id, None)
            case e.FlowResumed() if run_id in works and event.conversation_id not in self._flows:
                # It began before the canary, so it could only ever count for the incumbent.
                self._lots.pop(run_id, None)
                self._close(works[run_id])
            case e.CancelRequested():
                for each in works.values():
                    each.finder.add(event)
            case e.AgentHired():
                self._agents[event.agent_id] = event.role_id
            case e.TaskStart() if event.agent_id in self._agents:
                self._agents[run_id] = self._agents[event.agent_id]
            case e.AgentStart() if event.parent_run_id in works:
                works[run_id] = works[event.parent_run_id]
            case e.AgentStart():
                self._agents[run_id] = event.agent_name
            case e.RunOrdered() if run_id not in works:
                self._begin(run_id, event)
        if work := self._works.get(event.conversation_id, {}).get(run_id):
            yield from self._stalled(work, event.at)
            _note(work, event)
            if isinstance(event, e.RunClaimed) and work.lot.is_canary:
                self._look_for_restart(work, event)
            if run_id == work.run_id and isinstance(event, e.End | e.AgentComplete | e.TaskEnd):
                yield self._finish(work)

    def stalled(self, now: datetime) -> Iterator[Outcome]:
        """For when the log has been read to its end: turns that never end have no event to be found by."""
        for work in self._open():
            yield from self._stalled(work, now)

    def oldest_open(self) -> datetime | None:
        at_work = (each for each in self._open() if each.lot.is_canary and not (each.stalled or each.suspended))
        return min((each.began for each in at_work), default=None)

    def _open(self) -> Iterator[_Work]:
        return (work for works in self._works.values() for key, work in works.items() if key == work.run_id)

    def _begin(self, run_id: str, order: e.RunOrdered) -> None:
        agent = self._agents.pop(run_id, None)
        flows_lot = self._flows.get(order.conversation_id) if run_id == order.turn_id else None
        if run_id not in self._seen_runs and (lot := flows_lot or self._draw(order, agent)):
            self._seen_runs.add(run_id)
            work = _Work(run_id, lot, order.at, order.at, in_warm_up=self._until_warm > 0)
            self._works.setdefault(order.conversation_id, {})[run_id] = work
            if order.turn_id:
                self._lots.setdefault(order.turn_id, lot)

    def _look_for_restart(self, work: _Work, claim: e.RunClaimed) -> None:
        """A run that is claimed late, or twice, was without a worker."""
        ordered = work.ordered.pop(claim.run_id, None)
        if ordered is None or claim.at - ordered > _PROMPT_CLAIM:
            if not self._until_warm and self._restarts < _RESTARTS:
                self._until_warm, self._restarts = _WARM_UP, self._restarts + 1
            work.in_warm_up |= self._until_warm > 0

    def _stalled(self, work: _Work, now: datetime) -> Iterator[Outcome]:
        if not (work.stalled or work.suspended) and now - work.moved >= self._stall:
            work.stalled = True
            yield Outcome(work.lot, work.moved + self._stall, frozenset({"stalled"}), frozenset(work.failed_tools))

    def _close(self, work: _Work) -> None:
        key = work.lot.conversation_id
        if others := {run_id: each for run_id, each in self._works.pop(key).items() if each is not work}:
            self._works[key] = others

    def _finish(self, work: _Work) -> Outcome:
        self._close(work)
        if work.lot.is_canary and self._until_warm:
            self._until_warm -= 1
        amounts = (None, None) if work.in_warm_up else (work.cost_usd, work.seconds)
        return Outcome(work.lot, work.moved, frozenset(work.errors), frozenset(work.failed_tools), *amounts)


def _note(work: _Work, event: e.Event) -> None:
    if not work.suspended:  # Waiting for a person is not the release's time.
        work.seconds += max((event.at - work.moved).total_seconds(), 0)
    work.moved = max(work.moved, event.at)
    match event:
        case e.RunSuspended() if event.run_id == work.run_id:
            work.suspended = True
        case e.RunOrdered():
            work.suspended = work.suspended and event.run_id != work.run_id
            work.ordered.setdefault(event.run_id, event.at)
        case e.ModelComplete():
            work.cost_usd += event.cost_usd
    if trouble := work.finder.add(event):
        if isinstance(event, e.ToolError):
            work.failed_tools.add(_INVALID if event.code == "invalid" else event.tool_name)
        else:
            work.errors.add(trouble)
