"""Recorded model and tool results, served to the release under test. A tool call with no recording has no effect."""

import json
import re
from collections.abc import Awaitable, Callable, Collection, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Generic, TypeVar
from zoneinfo import ZoneInfo

from moot_agents.builtin.knowledge import search_knowledge
from moot_agents.models.catalogue import Model, find_model, with_fallback
from moot_agents.models.client import ModelClient
from moot_agents.models.failures import FATAL, Failure, ModelFailed
from moot_agents.models.stream import Reply
from moot_agents.phrases import notice
from moot_agents.runs.notices import own_blocks
from moot_agents.runs.run import Outside, Run, RunLost, Suspended
from moot_agents.runs.team_blocks import BLOCK
from moot_agents.teams.agent_files import HAND_TO
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.execution import Crashed, TimedOut
from moot_agents.tools.headers import RemoteTool
from moot_agents.tools.results import as_result
from moot_backtest.recording import Recording, digest
from moot_backtest.report import Rerun
from moot_backtest.spending import CapReached, Spending
from moot_contracts import events as e
from moot_contracts.base import Json
from moot_contracts.requests import ContextBlocks
from moot_log.fold import fingerprint
from moot_log.store import Store

T = TypeVar("T")
Part = tuple[str, str]
"""Code of a team's that the runtime calls: its kind, and its name."""

_REPEATED: tuple[Failure, ...] = (*FATAL, "unknown_model", "refused", "no_room", "attachment", "too_long")
"""Failures that decide what the run does next."""
STEP = "step:"
"""Begins the name under which a flow's `ctx.step` is recorded."""
_TIME = re.compile(r"\w+ (\d{4}-\d\d-\d\d \d\d:\d\d) \((.+)\)")


class _Answers(Generic[T]):
    """Recorded results by request. Each is served once, in order, preferably to its own run. The last may repeat."""

    def __init__(self) -> None:
        self._answers: dict[str, list[tuple[str, T]]] = {}

    def add(self, question: str, asker: str, answer: T) -> None:
        self._answers.setdefault(question, []).append((asker, answer))

    def take(self, question: str, asker: str) -> T | None:
        if not (answers := self._answers.get(question)):
            return None
        index = next((index for index, (each, _) in enumerate(answers) if each == asker), 0)
        return (answers.pop(index) if len(answers) > 1 else answers[0])[1]


@dataclass
class Tape:
    """One turn's playback. A run is identified by the call that began it, since its own id is new each time."""

    recording: Recording
    replies: _Answers[e.ModelComplete] = field(default_factory=_Answers)
    failures: dict[str, e.ModelComplete] = field(default_factory=dict)
    results: _Answers[e.ToolComplete | e.ToolError] = field(default_factory=_Answers)
    blocks: _Answers[str] = field(default_factory=_Answers)
    """The context of delegated agents, by kind."""
    clocks: dict[str, datetime] = field(default_factory=dict)
    reused_calls: int = 0
    new_calls: int = 0
    stand_ins: list[str] = field(default_factory=list)
    ran: set[Part] = field(default_factory=set)
    reruns: list[Rerun] = field(default_factory=list)
    steps_not_run: bool = False
    """Whether a flow's `ctx.step` was served from the recording."""
    unfinished: str | None = None
    model_failures: dict[str, str] = field(default_factory=dict)
    """By model, unless it has answered since."""

    def __post_init__(self) -> None:
        askers = {each.run_id: each.tool_use_id for each in self.recording.of(e.AgentStart)}
        asked: dict[tuple[str | None, str], str] = {}
        for event in self.recording.events:
            asker = askers.get(event.run_id, "")
            match event:
                case e.ModelStart():
                    asked[event.run_id, event.step] = self.recording.requests[event.seq]
                case e.ModelComplete(status="completed"):
                    self.replies.add(asked[event.run_id, event.step], asker, event)
                case e.ModelComplete(status="failed"):
                    self.failures[asked[event.run_id, event.step]] = event
                case e.ToolStart():
                    asked[event.run_id, event.tool_use_id] = fingerprint(event.tool_name, event.input)
                case e.ToolComplete() | e.ToolError() if (event.run_id, event.tool_use_id) in asked:
                    self.results.add(asked[event.run_id, event.tool_use_id], asker, event)
                case e.ContextInjected(kind="time") if told := _TIME.fullmatch(event.content):
                    self.clocks[asker] = datetime.fromisoformat(told[1]).replace(tzinfo=ZoneInfo(told[2]))
                case e.ContextInjected() if asker:
                    self.blocks.add(event.kind, asker, event.content)


class Playback(Outside):
    def __init__(self, record: Store, models: ModelClient | None, may_run: Collection[str], max_usd: float) -> None:
        super().__init__(models)
        self._record, self._may_run, self.spending = record, may_run, Spending(max_usd)
        self.tapes: dict[str, Tape] = {}
        """By the id of the sandbox's conversation."""

    def has_model(self, run: Run) -> bool:
        turn = self._tape(run).recording
        had_none = any(each.source == "reference" for each in turn.of(e.End)) or any(
            each.code == "no_model" for each in turn.of(e.Error)
        )
        return bool(turn.requests) or not had_none

    def can_call(self, run: Run, model: Model) -> bool:
        """A recorded reply needs no key. A model that the turn passed over for lack of one is passed over again."""
        asked = {each.model for each in self._tape(run).recording.of(e.ModelStart)}
        usable = (each.provider.is_set_up or each.id in asked for each in with_fallback(run.agent.model))
        return self.has_model(run) and (model.provider.is_set_up or model.id in asked or not any(usable))

    def now(self, run: Run) -> datetime:
        tape = self._tape(run)
        return tape.clocks.get(_asker(run)) or tape.recording.start.at

    async def model(self, run: Run, request: Json, reply: Reply, model: Model | None = None) -> None:
        model = model or find_model(request["model"])
        tape, question = self._tape(run), digest(request)
        if recorded := tape.replies.take(question, _asker(run)):
            tape.reused_calls += 1
            reply.feed(b"".join(b"data: %b\n" % json.dumps(each).encode() for each in _as_stream(recorded)))
            reply.usage, reply.origin = recorded.usage, next((b.get("origin", {}) for b in recorded.content), {})
            reply.cost_usd = recorded.cost_usd if model.dialect.reports_cost else None
        elif failed := tape.failures.get(question):
            # The recorded call failed, so go on to the next model without the pauses between tries.
            reply.usage = failed.usage
            raise ModelFailed(
                next((each for each in _REPEATED if each == failed.failure), "over_quota"), failed.detail or ""
            )
        elif self.models is None or not model.provider.is_set_up:
            tape.unfinished = f"a new request needs {model.provider.key_setting[0]}"
            raise ModelFailed("invalid_key", tape.unfinished)
        else:
            tape.new_calls += 1
            try:
                await self.spending.ask(self.models, run, request, reply, model)
                tape.model_failures.pop(model.id, None)
            except CapReached as error:
                tape.new_calls, tape.unfinished = tape.new_calls - 1, str(error)
                raise
            except ModelFailed as error:
                # The others are about the request, which is the release's doing.
                if error.failure in (*FATAL, "transient", "rate_limited", "over_quota", "unknown_model"):
                    tape.model_failures[model.id] = f"{model.id} could not be called ({error})"
                raise

    async def context(self, run: Run, fetch: Callable[[], Awaitable[ContextBlocks]]) -> ContextBlocks:
        turn = self._tape(run).recording
        new = {each.kind: each.content for each in turn.of(e.ContextInjected) if each.run_id == turn.start.run_id}
        # Those that were new in this turn come last and in their order, which is the order that the model read.
        told = {kind: content for kind, content in turn.context.items() if kind not in new} | new
        blocks = {kind: content for kind, content in told.items() if kind in run.team.context_kinds}
        # The team's sections are part of the release.
        blocks |= {kind: text for kind, text in own_blocks(run).items() if text and kind in run.team.sections}
        first_call = next(turn.of(e.ModelStart), turn.events[-1]).seq
        down = [each.service for each in turn.of(e.ServiceUnavailable) if each.seq < first_call]
        return ContextBlocks(blocks=blocks, unavailable=[each for each in down if not each.startswith(BLOCK)])

    async def block(self, run: Run, name: str, fetch: Callable[[], Awaitable[str]]) -> str:
        """A team's function may reach its systems, so it runs only if it is allowed to."""
        tape = self._tape(run)
        recorded = tape.blocks.take(name, _asker(run)) if run.state.start else tape.recording.context.get(name)
        if name not in self._may_run:
            return recorded or ""
        text = await fetch()
        tape.ran.add(("context block", name))
        if text != (before := "" if recorded in (None, notice("nothing_now")) else recorded):
            tape.reruns.append(Rerun(name=name, input={}, before=before, after=text))
        return text

    async def tool(self, run: Run, tool: Tool, given: Json, execute: Callable[[], Awaitable[Any]]) -> Any:
        tape = self._tape(run)
        if tool.is_builtin and (tool.name == "ask_user" or tool.name.startswith(HAND_TO)):
            return await execute()  # They only write to the conversation, which is the sandbox's.
        recorded = tape.results.take(fingerprint(tool.name, given), _asker(run))
        if may_run(self._may_run, run, tool):
            return await self._run_again(run, tool, given, execute, recorded)
        tape.steps_not_run |= tool.name.startswith(STEP)
        match recorded:
            case e.ToolComplete():
                return await self._whole(recorded)
            case e.ToolError(code=code, message=message):
                raise (TimedOut if code in ("timeout", "unknown") else ToolFailed)(message)
        if tool is search_knowledge:
            return await execute()
        if tool.name not in run.team.tools and not tool.needs_approval:
            # A mode's function. Code reads its result, so placeholder text will not do.
            tape.unfinished = f"{tool.name} has no recorded result: let it run with --run-tool {tool.name}"
            raise ToolFailed(tape.unfinished)
        tape.stand_ins.append(tool.name)
        return notice("stand_in")

    async def _run_again(
        self,
        run: Run,
        tool: Tool,
        given: Json,
        execute: Callable[[], Awaitable[Any]],
        recorded: e.ToolComplete | e.ToolError | None,
    ) -> Any:
        """Two failures are the same result here, unless the second is a new kind of crash."""
        tape = self._tape(run)
        tape.ran.add(("tool" if tool.name in run.team.tools else "function", tool.name))
        if isinstance(tool, RemoteTool) and tool.headers_from:
            tape.ran.add(("function", tool.headers_from))
        before = await self._whole(recorded) if isinstance(recorded, e.ToolComplete) else None
        try:
            result = as_result(await execute())
        except Exception as error:
            if isinstance(recorded, e.ToolError) and _is_new_crash(error, recorded):
                before = f"failed: {recorded.message}"
            if before is not None and not isinstance(error, RunLost | Suspended):
                tape.reruns.append(Rerun(name=tool.name, input=given, before=before, after=f"failed: {error}"))
            raise
        if recorded and result.text != before:
            before = f"failed: {recorded.message}" if isinstance(recorded, e.ToolError) else str(before)
            tape.reruns.append(Rerun(name=tool.name, input=given, before=before, after=result.text))
        return result

    async def _whole(self, result: e.ToolComplete) -> str:
        return (await self._record.blobs.get(result.output_blob)).decode() if result.output_blob else result.output

    def _tape(self, run: Run) -> Tape:
        return self.tapes[run.conversation.id]


def may_run(allowed: Collection[str], run: Run, tool: Tool) -> bool:
    """A flow's name stands for all its steps. No name lets a tool run that needs a person's approval."""
    flow = run.conversation.state.flow
    is_flows = flow is not None and tool.name.startswith(STEP) and flow.start.function in allowed
    return (tool.name in allowed or is_flows) and not tool.needs_approval


def _is_new_crash(error: Exception, recorded: e.ToolError) -> bool:
    """A crash's message is the exception's type, and then a reference that is new each time."""
    return isinstance(error, Crashed) and str(error).split()[:1] != recorded.message.split()[:1]


def _asker(run: Run) -> str:
    return run.state.start.tool_use_id if run.state.start else ""


def _as_stream(reply: e.ModelComplete) -> Iterator[Json]:
    for index, block in enumerate(reply.content):
        written = {"input": block["as_written"]} if "as_written" in block else {}
        yield {"type": "content_block_start", "index": index, "content_block": block | written}
    yield {"type": "message_delta", "delta": {"stop_reason": reply.stop_reason}}
