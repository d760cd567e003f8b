"""The context that a run gives a tool or a guard."""

import asyncio
import contextlib
import hashlib

from moot_agents.runs.run import Run, RunLost
from moot_agents.runs.sandbox import may_have_effects
from moot_agents.tools.context import Runtime, ToolContext, fields_of
from moot_bus.bus import Bus
from moot_contracts import events as e
from moot_contracts.requests import Passage
from moot_log.draft import Draft
from moot_log.state import Call

_LONGEST_STATUS = 4000
_STATUS_PAUSE_S = 0.1


def tool_context(run: Run, call: Call) -> ToolContext:
    bus = run.workplace.log.bus
    unsent: list[str] = []

    async def connect() -> Bus:
        return bus

    def show(draft: Draft, message: str) -> None:
        if (running := draft.run(run.id).calls.get(call.id)) and running.outcome is None:
            draft.add(e.ToolStatus(tool_use_id=call.id, message=message[:_LONGEST_STATUS]), run_id=run.id)

    async def show_latest() -> None:
        with contextlib.suppress(RunLost):
            while unsent:
                count = len(unsent)
                await run.write(lambda draft: show(draft, unsent[-1]))
                await asyncio.sleep(_STATUS_PAUSE_S)
                del unsent[:count]

    def report(message: str) -> None:
        if not unsent:
            bus.spawn(show_latest())
        unsent.append(str(message))

    def record_passages(passages: list[Passage]) -> None:
        # The result of the built-in tool has their texts.
        found = [each.for_the_log(with_text=call.name != "search_knowledge") for each in passages]
        run.later(lambda draft: draft.add(e.PassagesFound(passages=found), run_id=run.id))

    turn = run.conversation.state.turn_of(run.id)
    return ToolContext(
        by=turn.start.by if turn and turn.start else None,
        user_id=run.conversation.state.user_id,
        conversation_id=run.conversation.id,
        idempotency_key=call_key(run, call),
        team=run.team.name,
        agent=run.agent.name,
        language=run.language,
        now=run.now(),
        firm=run.team.firm,
        sections=run.team.sections,
        **fields_of(run.conversation.state.context),
        runtime=Runtime(
            connect,
            run.write,
            report,
            run.team.spec.limits.handover_timeout,
            run=run,
            call_id=call.id,
            record_passages=record_passages,
            data=run.workplace.outside.data,
            has_effects=may_have_effects(run.conversation.state, call.name),
        ),
    )


def call_key(run: Run, call: Call) -> str:
    """A call's idempotency key, and the id of its decision. A call that outlived its turn goes by that id."""
    if call.id in run.conversation.state.approvals:
        return call.id
    return "key_" + hashlib.sha256(f"{run.conversation.id} {run.id} {call.id}".encode()).hexdigest()[:24]
