"""Which agent and which release each of a conversation's events counts for."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime

from moot_contracts import events as e
from moot_log import troubles
from moot_log.troubles import FAILED, Trouble, Troubles

_COUNTED = (
    *("model_complete", "tool_complete", "tool_error", "action_complete", "action_failed"),
    *("agent_start", "agent_complete", "task_end", "state_update", "error", "end"),
)
TYPES = {
    *_COUNTED,
    *troubles.TYPES,
    "run_ordered",
    "run_claimed",
    "agent_hired",
    "step_complete",
    "turn_rated",
}
"""The events that are needed."""


@dataclass
class Work:
    """A run or, where agents hand the conversation on, one agent's part of it."""

    began: datetime
    has_trouble: bool = False
    has_failed: bool = False


@dataclass
class Counted:
    event: e.Event
    agents: list[str]
    """None for what no agent did: a form, or the steps of a graph's or a flow's own code."""
    releases: list[str]
    trouble: Trouble | None = None
    run: Work | None = None
    """The run that ends with this event."""
    part: Work | None = None
    """The agent's work that ends with it."""


@dataclass
class _Run:
    whole: Work
    part: Work
    agent: str | None = None
    release: str | None = None
    has_asked_model: bool = False
    is_directed: bool = False
    """A mode or a flow runs this turn, so the lead that it was claimed for has no part in it unless it asks a model."""


@dataclass
class _Turn:
    troubles: Troubles = field(default_factory=Troubles)
    agents: set[str] = field(default_factory=set)
    releases: set[str] = field(default_factory=set)
    rating: e.TurnRated | None = None


class Attribution:
    """Is given one conversation's events, in order."""

    def __init__(self) -> None:
        self._runs: dict[str | None, _Run] = {}
        self._turns: dict[str | None, _Turn] = defaultdict(_Turn)
        self._hired: dict[str, e.AgentHired] = {}

    def add(self, event: e.Event) -> Iterator[Counted]:
        if isinstance(event, e.TurnRated):
            self._turns[event.turn_id].rating = event
        elif isinstance(event, e.ActionComplete | e.ActionFailed):
            trouble: Trouble | None = "tool_error" if isinstance(event, e.ActionFailed) else None
            yield Counted(event, [], _listed(event.release), trouble)
        elif isinstance(event, e.AgentHired):
            self._hired[event.agent_id] = event
        else:
            run = self._runs.get(event.run_id) or _Run(Work(event.at), Work(event.at))
            yield from self._add_to_run(self._runs.setdefault(event.run_id, run), event)

    def ratings(self) -> Iterator[Counted]:
        """The last of each turn."""
        return (Counted(t.rating, [*t.agents], [*t.releases]) for t in self._turns.values() if t.rating)

    def _add_to_run(self, run: _Run, event: e.Event) -> Iterator[Counted]:
        if _is_round(event) and run.has_asked_model and run.agent and run.agent != getattr(event, "agent_name", None):
            handed_on = e.Event(type="handed_to", conversation_id=event.conversation_id, at=event.at)
            yield Counted(handed_on, [run.agent], [], part=run.part)
            run.part = Work(event.at)
        self._follow(run, event)
        turn = self._turns[event.turn_id or event.run_id]
        trouble = turn.troubles.add(event)
        for work in (run.whole, run.part):
            work.has_trouble |= trouble is not None
            work.has_failed |= trouble == "error"
        if event.type in _COUNTED:
            counted = Counted(event, _listed(_agent_of(run, event)), _listed(run.release), trouble)
            if isinstance(event, e.End | e.AgentComplete | e.TaskEnd):
                counted.run, counted.part = run.whole, run.part
            turn.releases.update(counted.releases)
            turn.agents.update(counted.agents if counted.part or _is_round(event) else ())
            yield counted

    def _follow(self, run: _Run, event: e.Event) -> None:
        match event:
            case e.AgentStart():
                # Its own release is known only once it is ordered.
                run.agent, run.release = event.agent_name, self._runs.get(event.parent_run_id, run).release
            case e.TaskEnd() if event.agent_id in self._hired:
                run.agent = run.agent or self._hired[event.agent_id].role_id  # No worker may have claimed it.
            case e.RunOrdered():
                run.release = event.release
            case e.RunClaimed():
                run.release = event.release
                if not (run.is_directed or run.has_asked_model):
                    run.agent = event.agent_name
            case e.FlowStarted() | e.FlowResumed() | e.StepComplete(step="outline") if not run.has_asked_model:
                run.agent, run.is_directed = None, True
            case e.ModelComplete() if _is_round(event):
                run.agent, run.has_asked_model = event.agent_name, True


def _agent_of(run: _Run, event: e.Event) -> str | None:
    if isinstance(event, e.ModelComplete):
        return event.agent_name  # A summary has a name of its own.
    if isinstance(event, e.End) and not (run.has_asked_model or event.turns_used):
        # A turn that was blocked or cancelled at once was nobody's work.
        return run.agent if event.source == "reference" or event.reason in (*FAILED, "budget") else None
    return run.agent


def _is_round(event: e.Event) -> bool:
    return isinstance(event, e.ModelComplete) and event.step.startswith("round:")


def _listed(name: str | None) -> list[str]:
    return [name] if name else []
