"""The outcome of each turn, as recorded and as replayed, and the verdict."""

from collections.abc import Collection, Sequence
from typing import Literal, Self, get_args

from pydantic import Field

from moot_contracts import events as e
from moot_contracts.base import Contract, Json
from moot_contracts.http import Message
from moot_log.transcript import Transcriber, as_written

Aspect = Literal["answer", "agents", "tools", "state", "cost", "errors", "results"]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


class ToolCall(Contract):
    name: str
    input: Json


class Outcome(Contract):
    answer: str
    agents: list[str]
    """Sorted, as tools are: which of two parallel calls began first means nothing."""
    tools: list[ToolCall]
    state: Json
    """What the turn last reported."""
    cost: float
    """In US$, of the model calls that were completed."""
    errors: list[str]

    @classmethod
    def of(cls, events: Sequence[e.Event]) -> Self:
        (transcriber := Transcriber("")).add(events)
        transcript = transcriber.result()
        calls = {
            (each.run_id, each.tool_use_id): ToolCall(name=each.tool_name, input=each.input)
            for each in events
            if isinstance(each, e.ToolStart | e.ApprovalRequested)
        }
        replies = [each for each in events if isinstance(each, e.ModelComplete) and each.status == "completed"]
        return cls(
            answer="".join(_answer(each) for each in transcript.messages if each.role == "assistant"),
            agents=sorted(each.agent_name for each in events if isinstance(each, e.AgentStart)),
            tools=sorted(calls.values(), key=ToolCall.encode),
            state=transcript.state or {},
            cost=round(sum(sorted(each.cost_usd for each in replies)), 9),
            errors=sorted(filter(None, map(_error, events))),
        )


class Rerun(Contract):
    """A recorded call that was run again, and gave something else."""

    name: str
    input: Json
    before: str
    after: str


class ChangedCode(Contract):
    team: str
    kind: str
    """`tool`, `function`, `flow`, `guard`, `context block`, `output type`, `reference answer` or `definition`."""
    name: str
    changes: list[str]
    """The changed definitions and files that it depends on. With a line, it ran but did not reach that line."""
    allowed: bool = False
    """The plan lets it pass although it was not run."""


class Comparison(Contract):
    conversation_id: str
    seq: int
    """Of the recorded `turn_start`."""
    message: str
    before: Outcome
    after: Outcome
    changed: list[Aspect]
    stand_ins: list[str]
    """Tools that were not run: their input had no recorded result, so they returned a placeholder."""
    reruns: list[Rerun] = Field(default_factory=list)
    unfinished: str | None = None
    """Why `after` is not what the candidate would really do."""


class Report(Contract):
    release: str
    passed: bool = False
    failed_on: list[str] = Field(default_factory=list)
    turns: int = 0
    """How many were replayed."""
    skipped: dict[str, int] = Field(default_factory=dict)
    """By cause."""
    reused_calls: int = 0
    new_calls: int = 0
    spent_usd: float = 0
    """What the backtest itself cost."""
    cost_before_usd: float = 0
    cost_after_usd: float = 0
    differences: list[Comparison] = Field(default_factory=list)
    not_run: list[ChangedCode] = Field(default_factory=list)
    """Code that has changed since the turns were recorded, and of which the replay shows nothing."""

    def judge(self, fail_on: Collection[str]) -> None:
        """Fewer errors and a lower total cost are differences too, but no reason to fail."""
        failures = {aspect for turn in self.differences for aspect in turn.changed} - {"cost", "errors"}
        if round(self.cost_after_usd - self.cost_before_usd, 9) > 0:
            failures.add("cost")
        if any(set(turn.after.errors) - set(turn.before.errors) for turn in self.differences):
            failures.add("errors")
        self.failed_on = [aspect for aspect in ASPECTS if aspect in failures and aspect in fail_on]
        self.failed_on += ["unfinished"] if any(turn.unfinished for turn in self.differences) else []
        self.failed_on += [] if all(each.allowed for each in self.not_run) else ["not_run"]
        self.passed = not self.failed_on


def _answer(message: Message) -> str:
    output = "" if message.output is None else as_written(message.output)
    return message.content if output in message.content else f"{message.content}\n{output}".strip()


def _error(event: e.Event) -> str | None:
    match event:
        case e.Error():
            return event.code
        case e.End() if event.reason not in ("completed", "error"):
            return event.reason
        case e.AgentComplete() if event.status not in ("completed", "cancelled"):
            return f"{event.agent_name}: {event.status}"
        case e.ToolError() if event.code not in ("pending", "denied", "cancelled"):
            return f"{event.tool_name}: {event.code}"
        case e.GuardChecked(verdict="crashed"):
            return f"{event.guard}: crashed"
    return None
