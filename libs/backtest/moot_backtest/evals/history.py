"""The events that a case's conversation begins with."""

from moot_agents.authoring.cases import Case, Earlier
from moot_agents.builtin.hand_offs import handed_to
from moot_agents.teams.team import Team
from moot_agents.tools.results import as_text
from moot_contracts import events as e
from moot_contracts.base import Json, new_id
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.ordering import order_next_turn, start_turn
from moot_log.draft import Draft
from moot_log.history import STALE
from moot_log.state import State


def opening(case: Case, team: Team, user_id: str) -> list[e.Event]:
    draft = Draft(State())
    given = {"metadata": case.metadata or None, "client_metadata": case.client_metadata or None}
    draft.add(e.ConversationCreated.model_validate({"user_id": user_id, "team": team.name, **given}))
    if case.claims:
        draft.add(e.ClaimsChanged(claims=case.claims))
    for entries in _turns(case.history):
        _add_turn(draft, entries, team.lead.name)
    if case.state:
        draft.add(e.StateUpdate(state=case.state))
    if agent := team.agents.get(case.handed_to or ""):
        draft.add(handed_to(agent))
    return draft.events


def _turns(history: list[Earlier]) -> list[list[Earlier]]:
    """A turn's context comes before its messages, so either begins a turn once the team has spoken."""
    turns: list[list[Earlier]] = []
    for entry in history:
        if not turns or ((entry.user or entry.context is not None) and any(each.assistant for each in turns[-1][-1:])):
            turns.append([])
        turns[-1].append(entry)
    return turns


def _add_turn(draft: Draft, entries: list[Earlier], agent: str) -> None:
    asked = next((at for at, each in enumerate(entries) if each.assistant or each.call), len(entries))
    for text in [each.user for each in entries[:asked] if each.user] or [""]:
        draft.add(e.UserMessage(message_id=new_id("msg"), content=text))
    order_next_turn(draft, DEFAULT_RELEASE)
    start_turn(draft, DEFAULT_RELEASE)
    run_id = draft.turn.id
    for number, entry in enumerate(entries, 1):
        for kind, content in (entry.context or {}).items():
            draft.add(e.ContextInjected(kind=kind, content=content), run_id=run_id)
        if entry.user and number > asked:
            end_turn(draft, Ending(), DEFAULT_RELEASE)
            return _add_turn(draft, entries[number - 1 :], agent)
        if entry.assistant:
            _add_reply(draft, number, agent, {"type": "text", "text": entry.assistant})
        if call := entry.call:
            key = new_id("call")
            _add_reply(draft, number, agent, {"type": "tool_use", "id": key, "name": call.tool, "input": call.input})
            outcome: e.Event = e.ToolComplete(
                tool_name=call.tool,
                tool_use_id=key,
                duration_ms=0,
                output=as_text("" if call.result is None else call.result),
            )
            if call.error:
                outcome = e.ToolError(
                    tool_name=call.tool, tool_use_id=key, duration_ms=0, code="failed", message=call.error
                )
            draft.add(outcome, run_id=run_id)
    return end_turn(draft, Ending(), DEFAULT_RELEASE)


def _add_reply(draft: Draft, number: int, agent: str, block: Json) -> None:
    about = {"step": f"round:{number}", "agent_name": agent, "model": "history"}
    free = dict.fromkeys(("max_tokens", "reserved_usd", "estimated_input_tokens", "input_price", "output_price"), 0)
    draft.add(
        e.ModelStart.model_validate({**about, **free, "round": number, "prefix": STALE}),
        e.ModelComplete.model_validate({**about, "status": "completed", "content": [block], "estimated": True}),
        run_id=draft.turn.id,
    )
