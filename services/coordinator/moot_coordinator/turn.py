"""A turn, in any mode: late approvals are carried out, the lead is given its context, and the mode runs."""

import json
from functools import partial

from moot_agents.language import language_notice
from moot_agents.modes.registry import runner_of_turn
from moot_agents.phrases import notice
from moot_agents.runs.compaction import compact_if_due
from moot_agents.runs.notices import inject, notify, own_blocks
from moot_agents.runs.run import Run
from moot_agents.runs.team_blocks import inject_team_blocks
from moot_agents.runs.tool_step import call_tool, fail_call
from moot_bus.errors import MootError
from moot_contracts.events import PassagesFound, ServiceUnavailable
from moot_contracts.requests import BUILD_CONTEXT, BuildContext, ContextBlocks
from moot_contracts.subjects import memory_owner
from moot_coordinator.input_guards import guard_input, is_all_blocked
from moot_coordinator.settings import CoordinatorSettings
from moot_log.decisions.closing import Ending
from moot_log.draft import Draft
from moot_log.history import latest_context
from moot_log.state import Call
from moot_log.waiting import waits_in

_FROM_THE_SERVICE = {"profile", "assessment", "memories", "knowledge", "activity"}
_WITHDRAWN = ("profile", "assessment", "memories", "approvals", "flow")
"""When one of these is gone, the model must not go on believing it."""

_QUERY_CHARACTERS = 2000


async def take_turn(run: Run) -> Ending:
    if not run.state.rounds:
        await guard_input(run)
        if is_all_blocked(run):
            return Ending()
        await _carry_out_decisions(run)
        await compact_if_due(run)
        await inject_context(run)
        await inject_team_blocks(run)
        if told := language_notice(run.conversation.state):
            run.later(lambda draft: notify(draft, run.id, told))
    return await runner_of_turn(run.team, run.conversation.state).work(run)


async def _carry_out_decisions(run: Run) -> None:
    """Calls whose turns ended while they waited for approval. The fold puts their outcomes in the history."""
    state = run.conversation.state
    assert state.turn
    assert state.turn.start
    began = state.turn.start.seq
    for key, approval in list(state.approvals.items()):
        # A later decision has ordered a turn of its own.
        if approval.detached and approval.decision and approval.decision.seq < began:
            call = Call(key, approval.request.tool_name, approval.request.input)
            if tool := run.team.tools.get(call.name):
                await call_tool(run, tool, call)
            else:
                why = "The team no longer has this tool."
                await run.write(partial(fail_call, run_id=run.id, call=call, code="not_run", message=why))


async def inject_context(run: Run) -> None:
    context = await run.workplace.outside.context(run, lambda: _fetch(run))
    blocks = context.blocks | _open_approvals(run) | _flow(run)

    def rule(draft: Draft) -> None:
        told = latest_context(draft.state.history)
        gone = [
            kind for kind in _WITHDRAWN if kind in told and (kind in ("approvals", "flow") or not context.unavailable)
        ]
        if context.passages and blocks.get("knowledge") != told.get("knowledge"):
            draft.add(PassagesFound(passages=context.passages), run_id=run.id)
        inject(draft, run.id, dict.fromkeys(gone, notice("nothing_now")) | blocks)
        draft.add(*(ServiceUnavailable(service=name) for name in context.unavailable), run_id=run.id)

    run.later(rule)


async def _fetch(run: Run) -> ContextBlocks:
    given, kinds = own_blocks(run), run.team.context_kinds
    if _FROM_THE_SERVICE.isdisjoint(kinds):
        return ContextBlocks(blocks=given)
    # A plug-in's section is never trimmed: without it the agent would deny having such details.
    sections = {name: given.pop(name) for name in run.team.sections if name in given}
    request = BuildContext(
        team=run.team.name,
        user_id=memory_owner(run.conversation.state.user_id, run.conversation.id),
        query=run.task[:_QUERY_CHARACTERS],
        kinds=[kind for kind in kinds if kind not in run.team.sections],
        max_tokens=int(CoordinatorSettings.read().context_tokens),
        given=given,
    )
    try:
        context = await run.workplace.log.bus.request(BUILD_CONTEXT, request, run.conversation.id)
    except MootError:
        context = ContextBlocks(blocks=given, unavailable=["context"])
    return context.model_copy(update={"blocks": sections | context.blocks})


def _open_approvals(run: Run) -> dict[str, str]:
    """So that the model knows of them after a compaction too."""
    approvals = run.conversation.state.approvals.values()
    waiting = [{each.request.tool_name: each.request.input} for each in approvals if each.detached]
    return {"approvals": notice("awaiting", calls=json.dumps(waiting, ensure_ascii=False))} if waiting else {}


def _flow(run: Run) -> dict[str, str]:
    """For the agent that answers while it waits."""
    state = run.conversation.state
    if state.flow is None or not (state.turn and state.turn.messages and state.flow.start.lasting):
        return {}
    shown = {"kind", "detail", "until"}
    waits = [
        each.model_dump(mode="json", include=shown, exclude_defaults=True) for each in waits_in("", state) if each.flow
    ]
    return {"flow": notice("flow_waits", waits=json.dumps(waits, ensure_ascii=False))}
