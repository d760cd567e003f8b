"""What a team meets in an eval: a real model with no fallback, and tools that run only if they are safe."""

import inspect
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from moot_agents.authoring.cases import Call, Case
from moot_agents.builtin.workspace import NAMES as WORKSPACE_TOOLS
from moot_agents.flows.values import to_record
from moot_agents.models.catalogue import Model, find_model
from moot_agents.models.client import ModelClient
from moot_agents.models.stream import Reply
from moot_agents.phrases import notice
from moot_agents.runs.run import Outside, Run
from moot_agents.teams.team import Team
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.headers import RemoteTool
from moot_backtest.evals.matching import has
from moot_backtest.playback import STEP, may_run
from moot_backtest.spending import Spending
from moot_contracts.base import Json, now
from moot_contracts.requests import ContextBlocks

_CONTEXT_TRIES = 5


@dataclass
class Stage:
    """One attempt's."""

    case: Case
    not_run: list[str] = field(default_factory=list)
    ran: set[str] = field(default_factory=set)
    given: set[str] = field(default_factory=set)
    """Tools whose result came from the case."""
    unfinished: str | None = None
    served: Counter[int] = field(default_factory=Counter)

    def result(self, calls: list[Call], name: str, given: Json) -> Call | None:
        """Of several that fit, each is served in turn."""
        fitting = [each for each in calls if each.tool == name and has(given, each.input)]
        if found := min(fitting, key=lambda each: self.served[id(each)], default=None):
            self.served[id(found)] += 1
        return found


class Rehearsal(Outside):
    def __init__(self, models: ModelClient, spending: Spending, allowed: Collection[str]) -> None:
        super().__init__(models)
        self._client, self._spending, self._allowed = models, spending, allowed
        self.stages: dict[str, Stage] = {}
        """By conversation. A judge's has none."""

    def to_decide(self, team: Team, case: Case) -> list[str]:
        """The calls that the runtime's own sandbox must leave to `tool`. Safe tools stay under its rules."""
        unsafe = [name for name, each in team.tools.items() if not each.is_sandbox_safe]
        functions = [name for name, each in team.code.items() if inspect.isfunction(each)]
        return [*unsafe, *functions, f"{STEP}*", *case.run, *self._allowed]

    def chain(self, name: str) -> list[Model]:
        """A fallback's answer would be credited to the model under test."""
        return super().chain(name)[:1]

    def now(self, run: Run) -> datetime:
        stage = self.stages.get(run.conversation.id)
        told = stage.case.now if stage else None
        return told.replace(tzinfo=told.tzinfo or run.team.zone) if told else now()

    async def model(self, run: Run, request: Json, reply: Reply, model: Model | None = None) -> None:
        await self._spending.ask(self._client, run, request, reply, model or find_model(request["model"]))

    async def context(self, run: Run, fetch: Callable[[], Awaitable[ContextBlocks]]) -> ContextBlocks:
        """These services share one process, so a busy machine may make them late."""
        for _ in range(_CONTEXT_TRIES):
            if not (found := await fetch()).unavailable:
                break
        return found

    async def block(self, run: Run, name: str, fetch: Callable[[], Awaitable[str]]) -> str:
        stage = self.stages[run.conversation.id]
        if name in (*stage.case.run, *self._allowed):
            return await fetch()
        if name not in stage.case.context:
            stage.not_run.append(name)
        return stage.case.context.get(name, "")

    async def tool(self, run: Run, tool: Tool, given: Json, execute: Callable[[], Awaitable[Any]]) -> Any:
        stage, is_function = self.stages[run.conversation.id], tool.name not in run.team.tools
        call = stage.result(stage.case.results, tool.name, given)
        if call and tool.name.startswith(STEP):  # One under `recorded` has its type already.
            call = call.model_copy(update={"result": to_record(call.result)})
        if call is None and (_is_safe(tool) or may_run([*stage.case.run, *self._allowed], run, tool)):
            stage.ran.add(tool.name)
            return await execute()
        if call := call or stage.result(stage.case.recorded, tool.name, given):
            stage.given.add(tool.name)
            if call.error:
                raise ToolFailed(call.error)
            return {"value": call.result} if is_function else call.result
        stage.not_run.append(tool.name)
        if not any(each.asked and each.name == tool.name for each in run.state.calls.values()):
            # Code reads this result, so a note that is meant for a model will not do.
            stage.unfinished = f"{tool.name} has no result: give it one under `results`, or name it under `run`"
            raise ToolFailed(stage.unfinished)
        return notice("stand_in")


def _is_safe(tool: Tool) -> bool:
    """An MCP server's tools read real data even if they change none, and the sandbox has no workspace."""
    is_outside = isinstance(tool, RemoteTool) or (tool.is_builtin and tool.name in WORKSPACE_TOOLS)
    return tool.is_sandbox_safe and not is_outside
