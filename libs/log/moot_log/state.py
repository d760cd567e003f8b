"""What the fold knows about a conversation: enough to run its next step, and no more."""

import functools
import operator
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal, TypeVar

from moot_contracts import events as e
from moot_contracts.base import Json

T = TypeVar("T")
Outcome = e.ToolComplete | e.ToolError | e.AgentComplete

LEADER = "leader"
"""The address of the agent that answers the user."""
TASK = "task"
"""The kind of id that a sub-agent's run has."""


def is_task(run_id: str | None) -> bool:
    return run_id is not None and run_id.startswith(f"{TASK}_")


@dataclass(frozen=True, slots=True)
class Entry:
    """One item of an agent's history. A user entry has one block: a message, context, an attachment or a result."""

    role: Literal["user", "assistant"]
    blocks: list[Json]
    turn_seq: int
    """The `seq` of its turn's start."""
    prefix: str | None = None
    """What the thinking blocks of a model's reply are bound to."""
    tokens: int = 0
    """The size of the history up to and including this reply, as the model reported it."""
    refused: bool = False
    """Its turn ended with a model's refusal."""
    rejected: bool = False
    """Its turn ended because no model would take the request, for a cause that Moot does not recognise."""
    input_seq: int = 0
    """Of the user's message or form that it was made from."""
    cut_short: bool = False
    """The start of an answer that was never finished."""


@dataclass(frozen=True, slots=True)
class Call:
    """A call of a tool or of another agent."""

    id: str
    name: str
    input: Json
    asked: bool = False
    """A model asked for it, so its outcome belongs in that model's history."""
    start: e.ToolStart | None = None
    child_id: str | None = None
    decision_id: str | None = None
    outcome: Outcome | None = None


@dataclass(slots=True)
class RunState:
    id: str
    order: e.RunOrdered | None = None
    claim: e.RunClaimed | None = None
    idle_claims: int = 0
    """Claims since the run last made progress, less those that were handed back."""
    start: e.AgentStart | None = None
    """Absent for the turn's own run."""
    deadline: float | None = None
    history: list[Entry] = field(default_factory=list)
    """A delegated agent's. The turn's own run uses the conversation's."""
    open_call: e.ModelStart | None = None
    replies: dict[str, e.ModelComplete] = field(default_factory=dict)
    """By step."""
    failures: list[e.ModelComplete] = field(default_factory=list)
    queued_at: float | None = None
    """Since when it has waited for its provider, if it does."""
    trimmed_seq: int = 0
    """When its history was last made shorter."""
    rounds: int = 0
    calls: dict[str, Call] = field(default_factory=dict)
    steps: dict[str, Any] = field(default_factory=dict)
    tokens: e.Tokens = field(default_factory=e.Tokens)
    cost_usd: float = 0
    awaits: list[str] = field(default_factory=list)
    """The decisions that it is suspended for."""
    suspended_at: float = 0
    result: e.AgentComplete | None = None
    reached_model: bool = False
    """Since it last made progress, it has got as far as waiting for a model."""

    def note_progress(self) -> None:
        self.idle_claims, self.reached_model = 0, False

    @property
    def agent(self) -> str:
        return self.start.agent_name if self.start else self.claim.agent_name if self.claim else ""

    @property
    def holder(self) -> str | None:
        current = self.claim and self.order and self.claim.order == self.order.seq
        return self.claim.holder if self.claim and current and not self.awaits and not self.result else None

    def copy(self) -> "RunState":
        twin = _shallow(self)
        twin.history, twin.failures = [*self.history], [*self.failures]
        twin.replies, twin.calls, twin.steps = {**self.replies}, {**self.calls}, {**self.steps}
        return twin


@dataclass(frozen=True, slots=True)
class Shown:
    """Text that the user has been shown."""

    seq: int
    run_id: str
    text: str


@dataclass(slots=True)
class Turn:
    id: str
    position: int
    """Where in the stream it was first ordered."""
    runs: dict[str, RunState]
    start: e.TurnStart | None = None
    messages: list[e.UserMessage] = field(default_factory=list)
    input_index: int = 0
    """Where its messages begin in the history."""
    shown: list[Shown] = field(default_factory=list)
    recorded_seq: int = 0
    """Text shown up to here is in the history, as part of a model's reply."""
    cost_by_agent: dict[str, float] = field(default_factory=dict)
    blocked: int = 0
    """How many of its messages a guard has blocked. They are no longer in `messages`."""
    has_flow: bool = False
    """A flow has run in it."""
    flow_took_messages: bool = False
    output: Any = None

    @property
    def own_run(self) -> RunState:
        return self.runs[self.id]

    @property
    def cost_usd(self) -> float:
        return round(sum(self.cost_by_agent.values()), 9)

    @property
    def reserved_usd(self) -> float:
        return sum(run.open_call.reserved_usd for run in self.runs.values() if run.open_call)

    def text_of(self, run_id: str, after: int = 0) -> list[Shown]:
        return [shown for shown in self.shown if shown.run_id == run_id and shown.seq > after]

    def copy(self) -> "Turn":
        twin = _shallow(self)
        twin.runs = {key: run.copy() for key, run in self.runs.items()}
        twin.shown, twin.cost_by_agent = [*self.shown], {**self.cost_by_agent}
        return twin


@dataclass(frozen=True, slots=True)
class Approval:
    request: e.ApprovalRequested
    decision: e.ApprovalDecided | None = None
    detached: bool = False
    """Its turn ended without it, so its outcome will arrive as input."""
    claim: e.RunClaimed | None = None
    """Of the turn that asked for it."""


@dataclass(frozen=True, slots=True)
class Wait:
    start: e.QuestionAsked | e.WaitStarted | e.MessageScheduled
    end: e.WaitEnded | None = None
    signal: e.SignalReceived | None = None
    """The one that ended it."""
    is_read: bool = False
    """By its flow. A question is kept all the same, so that a second answer is told of the first."""
    is_due: bool = False
    """Of a reminder: `reminder_due` is stored."""


@dataclass(frozen=True, slots=True)
class Flow:
    start: e.FlowStarted
    claim: e.RunClaimed | None = None
    """Of the last turn that ran it."""
    turn_id: str | None = None
    """Absent while it is paused."""
    steps: tuple[e.FlowStepStart, ...] = ()
    outcomes: tuple[e.FlowStepEnd, ...] = ()
    interrupted: tuple[e.InterruptedStep, ...] = ()
    context: e.AppContext = field(default_factory=e.AppContext)
    """As it was at its start: its code is run again from the top, and must see the same each time."""

    @property
    def id(self) -> str:
        return self.start.flow_id

    def id_of(self, number: int) -> str:
        """Of a step's call or wait."""
        return f"{self.id}_{number}"

    def owns(self, wait_id: str) -> bool:
        return wait_id.startswith(f"{self.id}_")


@dataclass(frozen=True, slots=True)
class Handover:
    request: e.HandoverRequested
    taken_by: str | None = None


@dataclass(frozen=True, slots=True)
class Unresolved:
    """Stays in the staff's inbox until somebody has dealt with it."""

    kind: Literal["missed", "unseen", "undelivered", "over_limit"]
    seq: int
    at: datetime
    text: str
    failure: e.DeliveryFailed | None = None


@dataclass(frozen=True, slots=True)
class Statistics:
    tasks: int = 0
    rounds: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0

    def plus(self, run: RunState) -> "Statistics":
        return Statistics(
            self.tasks + 1,
            self.rounds + run.rounds,
            self.tool_calls + len(run.calls),
            self.input_tokens + run.tokens.input,
            self.output_tokens + run.tokens.output,
            round(self.cost_usd + run.cost_usd, 9),
        )


@dataclass(frozen=True, slots=True)
class Member:
    """A sub-agent."""

    hired: e.AgentHired
    role: Json
    release: str
    run_id: str | None = None
    """Of its task, while it has one. That run then holds its history."""
    history: tuple[Entry, ...] = ()
    statistics: Statistics = Statistics()
    """Of the tasks that have ended."""
    last: e.TaskEnd | None = None
    closing: bool = False
    closed: str | None = None

    @property
    def id(self) -> str:
        return self.hired.agent_id


@dataclass(slots=True)
class Crew:
    members: dict[str, Member] = field(default_factory=dict)
    tasks: dict[str, Turn] = field(default_factory=dict)
    """By run. They go on beside the conversation's turns, and between them.

    There may be hundreds, so copies of the state share them, and the fold copies one before it changes it.
    """
    mailboxes: dict[str, tuple[e.UserMessage, ...]] = field(default_factory=dict)
    """Unread mail, by recipient."""
    questions: dict[str, e.UserMessage] = field(default_factory=dict)
    """The unanswered ones, by id."""
    created_roles: dict[str, Json] = field(default_factory=dict)
    hired_roles: dict[str, Json] = field(default_factory=dict)

    def mail_for(self, agent_id: str) -> tuple[e.UserMessage, ...]:
        return self.mailboxes.get(agent_id, ())

    def has_work(self, agent_id: str) -> bool:
        return any(mail.starts_work for mail in self.mail_for(agent_id))

    def status(self, agent_id: str) -> str:
        member = self.members[agent_id]
        return member.closed or ("working" if member.run_id or self.has_work(agent_id) else "idle")

    def statistics(self, agent_id: str) -> Statistics:
        member = self.members[agent_id]
        return member.statistics.plus(self.tasks[member.run_id].own_run) if member.run_id else member.statistics

    def copy(self) -> "Crew":
        roles = {**self.created_roles}, {**self.hired_roles}
        return Crew({**self.members}, {**self.tasks}, {**self.mailboxes}, {**self.questions}, *roles)


@dataclass(slots=True)
class State:
    seq: int = 0
    position: int = 0
    """The stream's sequence number of the last commit."""
    user_id: str = ""
    team: str = ""
    turn: Turn | None = None
    turns: int = 0
    history: list[Entry] = field(default_factory=list)
    inbox: list[e.UserMessage | e.HumanMessage | e.ActionComplete] = field(default_factory=list)
    """The input of the next turn."""
    message_seqs: dict[str, int] = field(default_factory=dict)
    ratings: dict[str, e.TurnRated | None] = field(default_factory=dict)
    """The last of every turn that has started. Copies of the state share it, so the fold replaces it."""
    language_sample: str = ""
    """The start of the latest message that is long enough to tell its language."""
    chinese_sample: str = ""
    """The end of what the user has written in anything but ASCII, which tells their script."""
    device: Json | None = None
    report: Json = field(default_factory=dict)
    """The last `state_update`."""
    approvals: dict[str, Approval] = field(default_factory=dict)
    unknown_calls: frozenset[str] = frozenset()
    handover: Handover | None = None
    payments: frozenset[str] = frozenset()
    """The ids of those recorded."""
    notice_accepted: bool = False
    channel_seq: int = 0
    """Of the last event about a chat app. The plug-in that folds those checks by it that it has missed none."""
    erased: bool = False
    cost_usd: float = 0
    crew: Crew | None = None
    """Absent until there is a sub-agent or mail."""
    unchecked: tuple[e.UserMessage | e.ActionComplete, ...] = ()
    """Input in the history that neither a guard nor an agent has seen. Its turn may have been cancelled."""
    flagged: frozenset[str] = frozenset()
    """What guards have found in the answers."""
    flow: Flow | None = None
    waits: dict[str, Wait] = field(default_factory=dict)
    """Copies of the state share it, so the fold replaces it. A flow's sleep or wait goes once the flow has read it."""
    signals: tuple[e.SignalReceived, ...] = ()
    """Those that no flow has waited for yet."""
    has_had_flow: bool = False
    signal_seqs: dict[str, int] = field(default_factory=dict)
    """By id. Shared, as `waits` is."""
    handed_to: e.HandedTo | None = None
    created_by: str | None = None
    context: e.AppContext = field(default_factory=e.AppContext)
    sandbox: bool = False
    """It is an operator's experiment."""
    run_tools: tuple[str, ...] = ()
    """The tools with effects that such an experiment may run."""
    unresolved: tuple[Unresolved, ...] = ()
    unseen_reply: e.HumanMessage | None = None
    """The last that staff wrote, until the user has seen it or writes."""

    def stranger(self, by: str | None) -> str | None:
        """The author of some input, as the team is told. None for the user and for whoever stands for them: the
        application that made the conversation and relays their words or, in a sandbox, the operator."""
        return None if self.sandbox or by == (self.created_by or "").partition(":")[2] else by

    def open_waits(self) -> list[e.QuestionAsked | e.WaitStarted | e.MessageScheduled]:
        return [wait.start for wait in self.waits.values() if wait.end is None]

    def is_settled(self, key: str) -> bool:
        """Whether this approval has been decided, or this wait has ended."""
        if approval := self.approvals.get(key):
            return approval.decision is not None
        return key not in self.waits or self.waits[key].end is not None

    def flow_is_due(self) -> bool:
        """Whether a flow is paused, and something that it waits for has come."""
        if (flow := self.flow) is None or flow.turn_id:
            return False
        return any(wait.end and flow.owns(key) and not wait.is_read for key, wait in self.waits.items()) or any(
            all(map(self.is_settled, step.decision_ids)) for step in flow.interrupted
        )

    def run(self, run_id: str | None) -> RunState | None:
        """A run of the present turn, or a sub-agent's."""
        return turn.runs.get(run_id) if run_id and (turn := self.turn_of(run_id)) else None

    def turn_of(self, run_id: str | None) -> Turn | None:
        """A sub-agent's task is a turn of its own. Any other run can only be of the present one."""
        return self.crew.tasks.get(run_id or "") if self.crew and is_task(run_id) else self.turn

    def agent_of(self, run_id: str) -> str | None:
        """The address of a run's agent. A delegated one has none."""
        if (run := self.run(run_id)) is None:
            return None
        return LEADER if run.start is None else run.start.tool_use_id if is_task(run_id) else None

    def history_of(self, run: RunState) -> list[Entry]:
        return run.history if run.start else self.history

    def copy(self) -> "State":
        """One that can be folded further without changing this one. Events and entries never change, so are shared."""
        twin = _shallow(self)
        twin.turn = self.turn.copy() if self.turn else None
        twin.crew = self.crew.copy() if self.crew else None
        twin.history, twin.inbox = [*self.history], [*self.inbox]
        twin.message_seqs, twin.approvals = {**self.message_seqs}, {**self.approvals}
        return twin


def _shallow(original: T) -> T:
    """As `copy.copy`, which takes six times as long. Most decisions copy the state."""
    kind: type = type(original)
    return type(original)(*_values_of(kind)(original))


@functools.cache
def _values_of(kind: type) -> Callable[[Any], tuple[Any, ...]]:
    return operator.attrgetter(*(each.name for each in fields(kind)))
