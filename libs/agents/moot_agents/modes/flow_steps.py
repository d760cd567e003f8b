"""Carrying out each kind of step that a flow asks for. One that was done before in this turn returns at once."""

import dataclasses
from collections.abc import Awaitable
from typing import Any

from moot_agents.builtin.hand_offs import handed_to
from moot_agents.flows.journal import Journal, Step, StepFailed
from moot_agents.models.loose_json import find_object
from moot_agents.modes.steps import Steps, Stopped
from moot_agents.modes.task_text import background, joined, tagged
from moot_agents.phrases import notice
from moot_agents.runs.guarding import guard_text, output_guards
from moot_agents.runs.run import Suspended
from moot_agents.runs.tool_step import call_tool
from moot_agents.runs.waits import Unanswered, answer_to, wait_for
from moot_agents.teams.agent_files import slug
from moot_agents.teams.files import suggest
from moot_agents.tools.context import ToolContext, fields_of
from moot_agents.tools.definition import Tool
from moot_contracts.base import Json
from moot_contracts.events import FlowStepEnd, InterruptedStep, StepError, ToolComplete, ToolError, WaitEnded
from moot_log.decisions.closing import Ending, close_run, cut_short, settle_tool_call
from moot_log.decisions.flows import call_id, withdraw_approvals
from moot_log.draft import Draft
from moot_log.state import Call, Flow

_STEP_S = 60


class FlowSteps:
    def __init__(self, steps: Steps, flow: Flow) -> None:
        self._steps, self._run, self._flow = steps, steps.run, flow

    @staticmethod
    def is_wait(step: Step) -> bool:
        return step.start.kind in ("ask_user", "sleep", "wait_for")

    def withdraw(self, step: Step, draft: Draft) -> None:
        """Whatever it waits for, so that nobody can still approve a call that the flow has given up."""
        run_id, key = self._run.id, call_id(self._flow, step.start)
        if self.is_wait(step) and not draft.state.is_settled(key):
            draft.add(WaitEnded(wait_id=key, outcome="cancelled"), run_id=run_id)
        if (call := draft.run(run_id).calls.get(key)) and call.child_id:
            close_run(draft, call.child_id, Ending("cancelled"))
        elif call:
            settle_tool_call(draft, run_id, cut_short(call, "cancelled", "The flow no longer waits for it."))
        for each in self._flow.interrupted:
            if each.number == step.start.number:
                withdraw_approvals(draft, each)

    async def carry_out(self, step: Step, journal: Journal) -> FlowStepEnd:
        """Raises Suspended while it waits."""
        start, key = step.start, call_id(self._flow, step.start)
        interrupted = next((each for each in self._flow.interrupted if each.number == start.number), None)
        approvals = self._run.conversation.state.approvals
        if interrupted and any(approvals[each].detached for each in interrupted.decision_ids):
            raise Suspended([])  # Its decision will order a turn, which first carries the call out.
        try:
            match start.kind:
                case "agent":
                    value = await self._agent(key, start.name, interrupted, **step.given)
                case "tool":
                    # One that outlived its turn was carried out under the id of its decision.
                    decided = interrupted.decision_ids if interrupted else []
                    value = await self._tool(decided[0] if decided else key, start.name, step.given)
                case "step":
                    value = await self._step(key, step, journal)
                case _:
                    value = await getattr(self, f"_{start.kind}")(key, start.name, **step.given)
        except StepFailed as failed:
            return FlowStepEnd(number=start.number, error=failed.error)
        except Unanswered as unanswered:
            return FlowStepEnd(number=start.number, error=StepError(code=unanswered.code, message=str(unanswered)))
        except Stopped as stopped:
            ending = stopped.ending
            error = StepError(code=ending.code or ending.reason, message=ending.detail or "", reason=ending.reason)
            return FlowStepEnd(number=start.number, error=error)
        return FlowStepEnd(number=start.number, value=value)

    async def _agent(self, key: str, name: str, interrupted: InterruptedStep | None, task: str, **options: Any) -> Any:
        files = options.pop("background")
        task = joined(files and background(self._run), task, interrupted and self._since(interrupted))
        return await self._steps.ask(key, self._known_agent(name), task, files=files, **options)

    def _since(self, step: InterruptedStep) -> str:
        """The agent's own history went with its turn, so it is told what it had done, and what has come of that."""
        state = self._run.conversation.state
        assert state.turn
        requests = [state.approvals[key].request for key in step.decision_ids]
        own = [(each.tool_name, each.input) for each in requests]
        blocks = (entry.blocks[0] for entry in state.history)
        outcomes = [block["content"] for block in blocks if block.get("kind") == "approval_outcome"]
        outcomes = [
            each for each in outcomes if ((told := find_object(each) or {}).get("tool"), told.get("input")) in own
        ]
        replies = [each.content for each in state.turn.messages if each.message_source == "user"]
        came = "\n".join(outcomes[-len(own) :] if own else replies) or "None."
        return joined(
            notice("interrupted"),
            tagged("context", "\n".join(step.calls), "your_calls"),
            tagged("context", came, "approvals" if step.decision_ids else "the_users_reply"),
        )

    async def _tool(self, key: str, name: str, given: Json) -> str:
        run = self._run
        if name not in run.team.tools:
            raise StepFailed(suggest("tool", name, run.team.tools))
        outcome: ToolComplete | ToolError = await call_tool(run, run.team.tools[name], Call(key, name, given["input"]))
        if isinstance(outcome, ToolError):
            raise StepFailed(f"{name}: {outcome.message}", outcome.code)
        blob = outcome.output_blob
        return (await run.workplace.log.blobs.get(blob)).decode() if blob else outcome.output

    async def _step(self, key: str, step: Step, journal: Journal) -> Any:
        def work(ctx: ToolContext) -> Awaitable[Any]:
            ctx = dataclasses.replace(ctx, language=self._flow.start.language, **fields_of(self._flow.context))
            return self._run.code.with_context(ctx, "step_of", (journal.function, journal, step.start.number), _STEP_S)

        # Its name is kept apart from the tools', whose guards it would meet.
        tool = Tool(f"step:{step.start.name}", "", work, idempotent=True, timeout_s=_STEP_S, sandbox_safe=False)
        return await self._steps.value_of(key, tool, work)

    async def _function(self, key: str, name: str, state: Json) -> Any:
        if name not in (code := self._run.team.code):
            raise StepFailed(suggest("function", name, code))
        return await self._steps.call(key, name, code[name], state)

    async def _say(self, key: str, _: str, text: str) -> None:
        if text.strip() and key not in self._run.state.steps:
            guards = output_guards(self._run) if self._flow.start.lasting else []
            await self._steps.say(key, (await guard_text(self._run, guards, text)).text)

    async def _ask_user(
        self, key: str, _: str, question: str, schema: Json | None, timeout_s: float | None, fault: str
    ) -> Any:
        return await answer_to(self._run, key, joined(fault, question), schema, timeout_s)

    async def _sleep(self, key: str, _: str, timeout_s: float) -> None:
        await wait_for(self._run, key, None, timeout_s)

    async def _wait_for(self, key: str, signal: str, timeout_s: float | None) -> Any:
        wait = await wait_for(self._run, key, signal, timeout_s)
        if wait.signal is None:
            raise Unanswered("expired", f"the signal {signal} did not come in time")
        return wait.signal.data

    async def _hand_to(self, _: str, name: str) -> None:
        agent = self._run.team.agents[self._known_agent(name)]
        self._run.later(lambda draft: draft.add(handed_to(agent), run_id=self._run.id))

    def _known_agent(self, name: str) -> str:
        if (known := slug(name)) not in self._run.team.agents:
            raise StepFailed(suggest("agent", name, self._run.team.agents))
        return known
