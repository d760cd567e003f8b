"""Asking a person before a tool runs."""

import hashlib
import json
from datetime import timedelta

from moot_agents.runs.run import Run
from moot_agents.tools.definition import Tool
from moot_contracts.base import now
from moot_contracts.events import ApprovalRequested
from moot_log.draft import Draft
from moot_log.fold import fingerprint
from moot_log.state import Call, State


def call_key(run: Run, call: Call) -> str:
    """A call's idempotency key, and the id of its decision. A call that outlived its turn goes by that id."""
    if call.id in run.conversation.state.approvals:
        return call.id
    return "key_" + hashlib.sha256(f"{run.conversation.id} {run.id} {call.id}".encode()).hexdigest()[:24]


def needs_approval(state: State, tool: Tool, call: Call) -> bool:
    return bool(tool.needs_approval) or _is_repeat(state, tool, call)


def ask_approval(draft: Draft, run: Run, tool: Tool, call: Call) -> None:
    key = call_key(run, call)
    if key in draft.state.approvals or draft.run(run.id).calls.get(call.id, call).start:
        return
    approver = tool.needs_approval or "operator"
    purpose = tool.description.partition("\n")[0] or tool.name
    request = ApprovalRequested(
        decision_id=key,
        tool_name=tool.name,
        tool_use_id=call.id,
        input=call.input,
        approver=approver,
        expires_at=now() + timedelta(seconds=tool.approval_timeout_s),
        repeat=_is_repeat(draft.state, tool, call),
        question=f"{purpose}\n{json.dumps(call.input, ensure_ascii=False)}" if approver == "user" else None,
    )
    draft.add(request, run_id=run.id)


def _is_repeat(state: State, tool: Tool, call: Call) -> bool:
    return bool(state.unknown_calls) and fingerprint(tool.name, call.input) in state.unknown_calls
