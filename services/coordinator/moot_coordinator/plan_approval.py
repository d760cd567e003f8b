"""Asking a person whether a plan may go ahead."""

from datetime import timedelta

from moot_agents.runs.approvals import call_key
from moot_agents.runs.run import Run
from moot_agents.runs.tool_step import call_tool
from moot_agents.teams.orchestrations.autonomous import HumanInLoop, carry_out_plan
from moot_contracts.base import Json, now
from moot_contracts.events import ApprovalRequested, ToolComplete
from moot_log.state import Call


async def is_approved(run: Run, key: str, human: HumanInLoop, question: str, plan: Json) -> bool:
    """Raises Suspended until the person has decided."""
    call = Call(key, carry_out_plan.name, plan)
    if (decision_id := call_key(run, call)) not in run.conversation.state.approvals:
        request = ApprovalRequested(
            decision_id=decision_id,
            tool_name=call.name,
            tool_use_id=key,
            input=plan,
            approver=human.approver,
            expires_at=now() + timedelta(seconds=human.timeout),
            question=question if human.approver == "user" else None,
        )
        await run.write(lambda draft: draft.add(request, run_id=run.id))
    return isinstance(await call_tool(run, carry_out_plan, call), ToolComplete)


def approved_plans(run: Run) -> list[Json]:
    """Those whose approval came after their own turn had ended, and has begun this one."""
    calls = run.state.calls.values()
    late = [call for call in calls if call.name == carry_out_plan.name and call.id in run.conversation.state.approvals]
    return [call.input for call in late if isinstance(call.outcome, ToolComplete)]
