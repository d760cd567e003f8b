"""A worker's calls of tools and of its teams' other code. What a team wrote runs in that team's process."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

from moot_agents.phrases import notice
from moot_agents.team_code.importing import Source
from moot_agents.team_code.process import Callbacks, Died, Job
from moot_agents.team_code.supervisor import Supervisor
from moot_agents.tools.catalogue import builtin_tools
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.execution import Crashed, TimedOut, call_function, execute, input_problem, is_async, report_crash
from moot_agents.tools.guards import Guard, Verdict
from moot_agents.tools.headers import RemoteTool
from moot_agents.tools.results import Result, as_result, as_text
from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_contracts.base import Json
from moot_contracts.events import Approver, Event
from moot_contracts.requests import Passage, Verb
from moot_log.draft import Draft

logger = logging.getLogger("moot.tools")

_CARRIED: tuple[str, ...] = ("user_id", "conversation_id", "idempotency_key", "team", "agent", "language", "now")
_CARRIED += ("metadata", "claims", "client_metadata", "by")
_SHORTEST_CHECK_S = 10

CODE_FAILED = (ToolFailed, Crashed, TimedOut, Died)
"""How a team's code can fail. Each one's text may be stored, and shown to a model."""


class TeamCode:
    """One team's."""

    def __init__(self, source: Source) -> None:
        self._connect: Callable[[], Awaitable[Bus]] | None = None
        self.supervisor = Supervisor(source, {"request": self._request})

    async def input_problem(self, tool: Tool, given: Json) -> str | None:
        """A model's validators are the team's code too."""
        if tool.is_builtin:
            return input_problem(tool, given)
        job = Job("validator_of", (tool.name, given), max(tool.timeout_s, _SHORTEST_CHECK_S))
        problem: str | None = await self.supervisor.run(job)
        return problem

    async def approver(self, tool: Tool, context: ToolContext) -> Approver | None:
        assert tool.approver
        if tool.is_builtin:
            return await tool.approver(context)
        approver: Approver | None = await self.with_context(context, "approver_of", (tool.name,), tool.timeout_s)
        return approver

    async def run(self, tool: Tool, given: Json, context: ToolContext) -> Result:
        if tool.is_builtin:
            arguments = tool.arguments(given)
            if isinstance(tool, RemoteTool) and tool.headers_from:
                tool = replace(tool, headers=await self._headers(tool.headers_from, context))
            return as_result(await execute(tool, arguments, context))
        return as_result(await self.with_context(context, "tool", (tool.name, given), tool.timeout_s, tool.idempotent))

    async def short_form(self, tool: Tool, output: str) -> str:
        try:
            if not tool.is_builtin:
                return str(await self.supervisor.run(Job("short_form_of", (tool.name, output), tool.timeout_s)))
            async with asyncio.timeout(tool.timeout_s):
                return as_text(await call_function(lambda: tool.short_form(output), is_async=False))
        except Exception as error:
            # Reported as the tool's failure, it would have the model repeat an effect that has happened.
            logger.warning("for_model of the tool %s failed, so the whole result is sent", tool.name, exc_info=error)
            return output

    async def judge(self, guard: Guard, context: ToolContext, *subject: Any) -> Verdict:
        try:
            if guard.is_builtin:
                return await guard.judge(context, *subject)
            verdict: Verdict = await self.with_context(context, "guard", (guard.name, subject), guard.timeout_s)
            return verdict
        except (*CODE_FAILED, MootError) as error:
            return Verdict("crashed", str(error))
        except Exception as error:
            if not guard.is_builtin:
                raise
            return Verdict("crashed", report_crash(f"the guard {guard.name}", error))

    async def with_context(
        self, context: ToolContext, kind: str, arguments: tuple[Any, ...], timeout_s: float, idempotent: bool = True
    ) -> Any:
        """Run a job whose last argument is the context."""
        self._connect = context.runtime.connect
        job = Job(kind, (*arguments, carried(context)), timeout_s, idempotent, lambda: _callbacks(context))
        return await self.supervisor.run(job)

    async def _headers(self, function: str, context: ToolContext) -> dict[str, str]:
        try:
            return dict(await self.with_context(context, "headers_from", (function,), _SHORTEST_CHECK_S))
        except ToolFailed as error:
            raise ToolFailed(f"It was not sent: {error}") from None
        except CODE_FAILED as error:
            raise ToolFailed(f"It was not sent, because {function} failed: {error}") from None

    async def _request(self, verb: Verb[Any, Any], body: bytes, sticky: str) -> Any:
        assert self._connect
        return await (await self._connect()).request(verb, verb.request.model_validate_json(body), sticky)


class TeamCodes:
    """A worker's. Releases that differ only in their orchestration share a process."""

    def __init__(self) -> None:
        self._teams: dict[Source, TeamCode] = {}

    def of(self, source: Source) -> TeamCode:
        return self._teams.get(source) or self._teams.setdefault(source, TeamCode(source))

    async def aclose(self) -> None:
        await asyncio.gather(*(each.supervisor.close() for each in self._teams.values()))


def carried(context: ToolContext) -> Json:
    """What a team's process needs to make the same context."""
    runtime = context.runtime
    return {name: getattr(context, name) for name in _CARRIED} | {
        "runtime": {
            "handover_timeout_s": runtime.handover_timeout_s,
            "data": runtime.data,
            "has_effects": runtime.has_effects,
            "run": runtime.run and SimpleNamespace(id=runtime.run.id),
            "call_id": runtime.call_id,
        }
    }


def _callbacks(context: ToolContext) -> Callbacks:
    """A rule cannot cross, so it runs there on a copy of the state. Its events are stored if that is the latest."""
    runtime = context.runtime

    async def builtin(name: str, given: Json) -> Result:
        tool = builtin_tools()[name]
        if not (runtime.has_effects or tool.is_sandbox_safe):
            raise ToolFailed(notice("sandbox", name=name))
        return as_result(
            await call_function(tool.bind(tool.arguments(given), context), is_async=is_async(tool.function))
        )

    async def status(message: str) -> None:
        runtime.report(message)

    async def passages(found: list[Passage]) -> None:
        runtime.record_passages(found)

    async def state() -> Any:
        seen = []
        await runtime.write(lambda draft: seen.append(draft.state.copy()))
        return seen[-1]

    async def append(seq: int, events: list[Event]) -> bool:
        is_latest = []

        def rule(draft: Draft) -> None:
            is_latest.append(draft.state.seq == seq)
            draft.add(*(each.model_copy() for each in events if is_latest[-1]))

        await runtime.write(rule)
        return is_latest[-1]

    return {"status": status, "passages": passages, "state": state, "append": append, "builtin": builtin}
