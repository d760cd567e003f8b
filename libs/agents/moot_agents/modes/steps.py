"""The steps of a mode in which the turn itself calls no model, and only directs other agents."""

import asyncio
import dataclasses
import functools
import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from moot_agents.language import language_notice
from moot_agents.models.failures import FATAL
from moot_agents.models.loose_json import find_object
from moot_agents.modes.judging import VERDICT, judge
from moot_agents.modes.task_text import instruction
from moot_agents.runs.delegation import delegate
from moot_agents.runs.guarding import guard_text, output_guards
from moot_agents.runs.hidden_text import hidden_in
from moot_agents.runs.loop import answer_as_lead
from moot_agents.runs.reference import acknowledge_files, reference_label
from moot_agents.runs.run import Run, Work
from moot_agents.runs.streaming import say
from moot_agents.runs.tool_step import Work as ToolWork
from moot_agents.runs.tool_step import call_tool
from moot_agents.teams import schemas
from moot_agents.teams.conditions import Condition
from moot_agents.teams.orchestration import JUDGE
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool
from moot_contracts.base import Json
from moot_contracts.events import AgentComplete, Source, StepComplete, TextRetracted, ToolError
from moot_log.decisions.closing import Ending
from moot_log.draft import Draft
from moot_log.state import Call

PERMANENT = (*FATAL, "no_model", "unknown_model", "release_changed")
"""Trying again, or going on with other steps, would fail in the same way."""


class Stopped(Exception):
    """A step failed, or met a limit. Unless the mode can go on without it, the turn ends like this."""

    def __init__(self, ending: Ending, output: str = "") -> None:
        self.ending, self.output = ending, output

    @property
    def is_final(self) -> bool:
        return self.ending.reason == "budget" or self.ending.code in PERMANENT


class Steps:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.best = ""
        """What the user is given if the turn stops now."""
        outcomes = (call.outcome for call in run.state.calls.values())
        done = (each for each in outcomes if isinstance(each, AgentComplete) and each.status == "completed")
        self._sources: set[Source] = {each.source for each in done}

    @property
    def source(self) -> Source:
        return "model" if self._sources == {"model"} else "reference"

    async def ask(
        self,
        key: str,
        agent: str,
        task: str,
        *,
        schema: Json | None = None,
        speaks: bool = False,
        files: bool = False,
        timeout_s: float | None = None,
        retries: int = 0,
        fault: str | None = None,
    ) -> Any:
        """The agent's text or, with a schema, its object. `files`: it sees the user's attachments. Raises Stopped.

        `fault` is what was wrong with an earlier reply.
        """
        run, problem = self.run, f"{instruction('bad_output', fault=fault)}\n\n" if fault else ""
        task = f"{instruction('as_json', schema=json.dumps(schema, ensure_ascii=False))}\n\n{task}" if schema else task
        if (speaks or files) and (told := language_notice(run.conversation.state)):
            task = f"{task}\n\n{told}"
        wanted = schemas.structured(schema)
        assert run.conversation.state.turn
        attached = [file for message in run.conversation.state.turn.messages for file in message.attachments]
        for attempt in range(retries + 1):
            step = f"{key}:retry{attempt}" if attempt else key
            outcome = await delegate(
                run,
                step,
                run.team.agents[agent],
                (problem + task).strip() or instruction("empty"),
                speaks=speaks,
                output_schema=wanted,
                timeout_s=timeout_s,
                attachments=attached if files else [],
            )
            if outcome.status != "completed":
                stopped = self._stopped(outcome, keep_output=not (speaks or schema))
            elif schema and (fault := _fault(outcome.output, schema)):
                stopped = Stopped(run.failure("bad_output", f"{agent}: {fault}"))
                problem = f"{instruction('bad_output', fault=fault)}\n\n"
            else:
                self._sources.add(outcome.source)
                self.best = "" if speaks else self.best
                return find_object(outcome.output) if schema else outcome.output
            if stopped.is_final or attempt == retries:
                break
            if speaks:
                await self._once(f"{step}:retract", functools.partial(_retract, run.state.calls[step].child_id))
        raise stopped

    async def holds(
        self, key: str, condition: Condition, values: Mapping[str, Any], material: str, unsure: bool | None = None
    ) -> tuple[bool, str]:
        """With the judge's reason, if one was asked. `unsure` is the result if the judge gives no verdict."""

        async def ask(task: str) -> Any:
            try:
                return await self.ask(key, JUDGE, task, schema=VERDICT, retries=1)
            except Stopped as stopped:
                if unsure is None or stopped.is_final:
                    raise
                return {"holds": unsure}

        return await judge(condition, values, material, ask)

    async def call(self, key: str, name: str, function: Callable[..., Any], state: Json, timeout_s: float = 60) -> Any:
        """A function of the state, run as a tool is. It is the team's, or else a mode's own. Raises Stopped."""

        async def work(ctx: ToolContext) -> Any:
            return {"value": await function(ctx, state)}

        def in_team_process(ctx: ToolContext) -> Awaitable[Any]:
            return self.run.code.with_context(ctx, "function", (name, state), timeout_s)

        is_teams = name in self.run.team.code
        tool = Tool(name, "", work, idempotent=True, timeout_s=timeout_s, sandbox_safe=not is_teams)
        return await self.value_of(key, tool, in_team_process if is_teams else None)

    async def value_of(self, key: str, tool: Tool, work: ToolWork | None) -> Any:
        """Of a tool that no model can call, whose result is `{"value": ...}`. Raises Stopped."""
        name, outcome = tool.name, await call_tool(self.run, tool, Call(key, tool.name, {}), work)
        if isinstance(outcome, ToolError):
            failure = self.run.failure("step_failed", f"{name}: {outcome.message}")
            raise Stopped(Ending("timeout") if outcome.code == "timeout" else failure)
        whole = outcome.output_blob and await self.run.workplace.log.blobs.get(outcome.output_blob)
        return json.loads(whole or outcome.output)["value"]

    async def say(self, key: str, text: str) -> None:
        """Once, however often the turn is resumed."""
        await self._once(key, lambda draft: say(draft, self.run, text))

    def finish(self, ending: Ending) -> Ending:
        """Have the best result shown, if it has not been, with the turn's end."""
        run, source, text = self.run, self.source, self.best.strip()
        if text and "reference" in self._sources:
            acknowledge_files(run)
            text += f"\n\n{reference_label(run)}"
        if text:
            run.later(lambda draft: say(draft, run, text, source))
        return dataclasses.replace(ending, source=source) if self._sources or text else ending

    async def _once(self, key: str, rule: Callable[[Draft], object]) -> None:
        def both(draft: Draft) -> None:
            rule(draft)
            draft.add(StepComplete(step=key), run_id=self.run.id)

        if key not in self.run.state.steps:
            await self.run.write(both)

    def _stopped(self, outcome: AgentComplete, *, keep_output: bool) -> Stopped:
        if outcome.status != "error":
            # Of an agent that was stopped from outside, the log has the last reply as the model wrote it.
            hidden = hidden_in(self.run.team, self.run.team.agents.get(outcome.agent_name, self.run.agent))
            return Stopped(Ending(outcome.status), hidden.visible(outcome.output) if keep_output else "")
        code, _, detail = (outcome.detail or "internal_error").partition(": ")
        try:
            return Stopped(self.run.failure(code, f"{outcome.agent_name}: {detail or code}"))
        except KeyError:  # a code from a newer release
            return Stopped(self.run.failure("internal_error", outcome.detail))


def with_steps(
    mode: Callable[[Steps, Any], Awaitable[Ending]], resumes: Callable[[Run], object] = lambda _: False
) -> Work:
    """A turn's work, from a function of Steps and the mode's spec.

    The lead reports the outcome of a late approval, unless the mode `resumes` its own work on it.
    """

    async def answer(run: Run) -> Ending:
        if only_decisions(run) and not resumes(run):
            return await answer_as_lead(run)
        steps, outline = Steps(run), run.team.orchestration.outline()

        async def now() -> list[str]:
            return outline

        # Recorded steps mean what they meant only as long as the same parts stand in the same order.
        if (began := await run.step("outline", now)) != outline:
            gone = ", ".join(part for part in began if part not in outline)
            return run.failure(
                "release_changed", f"the team no longer has {gone or 'the outline that the turn began with'}"
            )
        try:
            ending = await mode(steps, run.team.orchestration)
        except Stopped as stopped:
            steps.best, ending = steps.best or stopped.output, stopped.ending
        except asyncio.CancelledError:
            # If that is the turn's deadline, the turn's end follows. Otherwise this worker writes nothing more.
            steps.best = "" if output_guards(run) else steps.best
            steps.finish(Ending("timeout"))
            raise
        steps.best = (await guard_text(run, output_guards(run), steps.best)).text
        return steps.finish(ending)

    return answer


def only_decisions(run: Run) -> bool:
    """Whether the turn has no request, only the outcome of an approval that outlived an earlier one."""
    turn = run.conversation.state.turn
    return bool(turn and all(message.message_source == "decision" for message in turn.messages))


def _fault(output: str, schema: Json) -> str | None:
    value = find_object(output)
    return "it is not a JSON object" if value is None else schemas.mismatch(value, schema)


def _retract(run_id: str | None, draft: Draft) -> None:
    if shown := draft.turn.text_of(str(run_id)):
        draft.add(TextRetracted(from_seq=shown[0].seq), run_id=run_id)
