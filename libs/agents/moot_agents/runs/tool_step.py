"""A tool call as a step, with any approval that it needs. Whatever happens to it, it has one outcome."""

import contextlib
import json
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Any

from moot_agents.models.stream import INVALID_JSON
from moot_agents.phrases import notice
from moot_agents.runs.call_context import call_key, tool_context
from moot_agents.runs.guarding import Judgement, guard_text
from moot_agents.runs.run import Run, RunLost, Suspended
from moot_agents.runs.sandbox import may_run
from moot_agents.team_code.calls import CODE_FAILED
from moot_agents.team_code.process import Died
from moot_agents.tools.context import ToolContext
from moot_agents.tools.definition import Tool, ToolFailed
from moot_agents.tools.execution import TimedOut, input_problem, report_crash
from moot_agents.tools.files import Shown
from moot_agents.tools.results import Result, as_result
from moot_bus.errors import MootError, Unavailable
from moot_contracts import events as e
from moot_contracts.base import Json, now
from moot_log.decisions.closing import cut_short, elapsed_ms, settle_tool_call, tool_error
from moot_log.draft import Draft
from moot_log.fold import fingerprint
from moot_log.state import Call, State

Work = Callable[[ToolContext], Awaitable[Any]]

_LONGEST_RESULT = 50_000
_LONGEST_MESSAGE = 4000


async def call_tool(run: Run, tool: Tool, call: Call, work: Work | None = None) -> e.ToolComplete | e.ToolError:
    """The outcome, recorded or new. Raises Suspended until a person has decided, if one must.

    `work` is done in place of the tool's function.
    """
    call = run.state.calls.get(call.id, call)
    if call.outcome is None:
        if call.start and not (call.start.idempotent and tool.idempotent):
            await _settle(run, tool_error(call, "unknown", "Its worker stopped while it ran."))
        elif refusal := await screen_call(run, tool, call) or await _denial(run, call):
            await _settle(run, refusal)
        elif not may_run(run.conversation.state, tool):
            await _settle(run, tool_error(call, "not_run", notice("sandbox", name=tool.name)))
        else:
            await _settle(run, await _run(run, tool, call, work or partial(run.code.run, tool, call.input)))
    outcome = run.state.calls[call.id].outcome
    assert isinstance(outcome, e.ToolComplete | e.ToolError)
    return outcome


async def screen_call(run: Run, tool: Tool, call: Call, *, flush: bool = True) -> e.ToolError | None:
    """The call's outcome, if it must not run. Otherwise any approval that it needs is asked for."""
    refusal = await _check_input(run, tool, call)
    if refusal or call.start or call_key(run, call) in run.conversation.state.approvals:
        return refusal
    try:
        approver = await run.code.approver(tool, tool_context(run, call)) if tool.approver else tool.needs_approval
    except CODE_FAILED as error:
        return tool_error(call, "failed", notice("not_checked", cause=error))
    judgement = Judgement(run, tool_use_id=call.id)
    # A mode's function is no call that a model or a user chose.
    guards = run.team.guards_of("tool", run.agent.name) if call.asked or tool.name in run.team.tools else []
    for guard in guards:
        if (verdict := await judgement.ask(guard, call.name, call.input)).blocks:
            run.later(judgement.record)
            return tool_error(call, "denied", notice("call_blocked", reason=judgement.reason))
        if verdict.name == "approval" and approver != "operator":
            approver = "operator" if verdict.text == "operator" else "user"
    if guards:
        run.later(judgement.record)
    if needs_approval(run.conversation.state, tool := replace(tool, needs_approval=approver), call):
        run.later(partial(ask_approval, run=run, tool=tool, call=call))
        if flush:
            await run.flush()
    return None


async def _check_input(run: Run, tool: Tool, call: Call) -> e.ToolError | None:
    """The call's outcome, if its input is wrong or cannot be checked."""
    try:
        is_json = INVALID_JSON not in call.input
        problem = await run.code.input_problem(tool, call.input) if is_json else "it is not a JSON object"
    except CODE_FAILED as error:
        return tool_error(call, "failed", notice("not_checked", cause=error))
    return tool_error(call, "invalid", notice("invalid_input", problem=problem)) if problem else None


def checked_input(tool: Tool, call: Call) -> Json | str:
    """The arguments of a function of this process, or what is wrong with the input."""
    problem = input_problem(tool, call.input)
    return notice("invalid_input", problem=problem) if problem else tool.arguments(call.input)


def fail_call(draft: Draft, run_id: str, call: Call, code: e.ToolFailure, message: str) -> None:
    settle_tool_call(draft, run_id, tool_error(draft.run(run_id).calls.get(call.id, call), code, message))


async def _settle(run: Run, outcome: e.ToolComplete | e.ToolError) -> None:
    # A built-in tool may have written its own outcome, which then needs no further write.
    if (call := run.state.calls.get(outcome.tool_use_id)) is None or call.outcome is None:
        await run.write(lambda draft: settle_tool_call(draft, run.id, outcome))


async def _denial(run: Run, call: Call) -> e.ToolError | None:
    if (approval := run.conversation.state.approvals.get(key := call_key(run, call))) is None:
        return None
    if (decision := approval.decision) is None:
        raise Suspended([key])
    if decision.verdict == "approved":
        return None
    comment = decision.comment
    if comment and approval.request.approver == "user":
        guarded = await guard_text(run, run.team.guards_of("input", run.agent.name), comment)
        comment = notice("input_blocked") if guarded.is_blocked else guarded.text
    return tool_error(
        call, "denied", " ".join(filter(None, [notice("not_approved", verdict=decision.verdict), comment]))
    )


async def _run(run: Run, tool: Tool, call: Call, work: Work) -> e.ToolComplete | e.ToolError:
    if call.start is None:
        start = e.ToolStart(tool_name=tool.name, tool_use_id=call.id, input=call.input, idempotent=tool.idempotent)
        await run.write(lambda draft: draft.add(start, run_id=run.id))
    call = run.state.calls[call.id]
    assert call.start
    context = tool_context(run, call)
    try:
        returned = as_result(await run.workplace.outside.tool(run, tool, call.input, lambda: work(context)))
    except (RunLost, Suspended):
        raise
    except TimedOut as error:
        return cut_short(call, "timeout", str(error))
    except Died as error:
        return cut_short(call, "failed", str(error))
    except (ToolFailed, MootError) as error:
        if isinstance(error, Unavailable):
            service = error.service
            run.later(lambda draft: draft.add(e.ServiceUnavailable(service=service), run_id=run.id))
        return tool_error(call, "failed", str(error)[:_LONGEST_MESSAGE])
    except Exception as error:
        return tool_error(call, "failed", report_crash(f"the tool {tool.name}", error))
    return await _completed(run, tool, call, returned)


async def _completed(run: Run, tool: Tool, call: Call, returned: Result) -> e.ToolComplete:
    """The effect has happened, so its result is recorded even if the whole of it cannot be kept."""
    assert call.start
    output, blobs = returned.text, run.workplace.log.blobs
    result = e.ToolComplete(
        tool_name=tool.name, tool_use_id=call.id, duration_ms=elapsed_ms(call.start.at), output=_cut(output)
    )
    is_shortened = tool.for_model and _is_for_a_model(run, call)
    sent = _cut(await run.code.short_form(tool, output)) if is_shortened else result.output
    if sent != output:
        with contextlib.suppress(MootError):
            result.output_blob = await blobs.put(run.conversation.id, output.encode())
            result.output = sent
    try:
        result.attachments = [await _attach(run, each) for each in returned.files] or None
    except MootError:
        result.output += f"\n{notice('files_not_kept')}"
    return result


async def _attach(run: Run, file: Shown) -> e.Attachment:
    key = (await run.workplace.log.blobs.put(run.conversation.id, file.data)).rpartition("/")[2]
    return e.Attachment(
        attachment_id=key, name=file.name, media_type=file.media_type, size=len(file.data), tokens=file.tokens
    )


def _is_for_a_model(run: Run, call: Call) -> bool:
    # A call that outlived its turn is carried out under the id of its decision, and the model is told its result.
    return call.asked or call.id in run.conversation.state.approvals


def _cut(text: str) -> str:
    if len(text) <= _LONGEST_RESULT:
        return text
    return f"{text[:_LONGEST_RESULT]}\n{notice('cut_result', total=len(text), kept=_LONGEST_RESULT)}"


def needs_approval(state: State, tool: Tool, call: Call) -> bool:
    return bool(tool.needs_approval) or _is_repeat(state, tool, call)


def ask_approval(draft: Draft, run: Run, tool: Tool, call: Call, question: str | None = None) -> None:
    """`question` is what a user is asked. By default it is the tool's purpose and input."""
    key = call_key(run, call)
    if key in draft.state.approvals or draft.run(run.id).calls.get(call.id, call).start:
        return
    approver = tool.needs_approval or "operator"
    purpose = tool.description.partition("\n")[0] or tool.name
    question = question or f"{purpose}\n{json.dumps(call.input, ensure_ascii=False)}"
    request = e.ApprovalRequested(
        decision_id=key,
        tool_name=tool.name,
        tool_use_id=call.id,
        input=call.input,
        approver=approver,
        expires_at=now() + timedelta(seconds=tool.approval_timeout_s),
        repeat=_is_repeat(draft.state, tool, call),
        question=question if approver == "user" else None,
    )
    draft.add(request, run_id=run.id)


def _is_repeat(state: State, tool: Tool, call: Call) -> bool:
    return bool(state.unknown_calls) and fingerprint(tool.name, call.input) in state.unknown_calls
