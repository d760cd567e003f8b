"""Ordering runs: turns, delegated agents, and the tasks of sub-agents."""

from collections.abc import Callable

from moot_contracts.base import new_id
from moot_contracts.events import (
    FlowResumed,
    HumanMessage,
    MessageScheduled,
    RunOrdered,
    TaskStart,
    TurnStart,
    UserMessage,
)
from moot_log.decisions.mail import read_mail
from moot_log.draft import Draft
from moot_log.state import LEADER, TASK, State

Route = Callable[[str], str]
"""From a role to the release of the specialists service that should run it."""


def order_run(draft: Draft, run_id: str, service: str, release: str) -> None:
    state = draft.state
    draft.add(RunOrdered(service=service, release=release, team=state.team, user_id=state.user_id), run_id=run_id)


def order_next_turn(draft: Draft, release: str) -> None:
    """Order a turn if none is running and a message waits for one."""
    state = draft.state
    if state.turn is None and awaits_answer(state):
        turn_id = new_id("turn")
        draft.add(
            RunOrdered(
                turn_id=turn_id,
                run_id=turn_id,
                service="coordinator",
                release=release,
                team=state.team,
                user_id=state.user_id,
            )
        )


def awaits_answer(state: State) -> bool:
    if state.handover:
        return False
    if (state.crew and state.crew.has_work(LEADER)) or state.flow_is_due():
        return True
    for item in reversed(state.inbox):
        if isinstance(item, UserMessage):
            return True
        if isinstance(item, HumanMessage):
            # A person has answered what the user said before, but not a decision or a scheduled message.
            return any(isinstance(each, UserMessage) and each.message_source != "user" for each in state.inbox)
    return False


def start_turn(draft: Draft, release: str, budget_usd: float = 0, *, resumes: bool = True) -> None:
    """Start the turn with the waiting messages, unless it has started. `resumes`: with a flow that is due, too."""
    if draft.turn.start is None:
        message_ids = [item.message_id for item in draft.state.inbox if isinstance(item, UserMessage)]
        turn_id, crew = draft.turn.id, draft.state.crew
        due = draft.state.flow if resumes and draft.state.flow_is_due() else None
        message_ids += [mail.message_id for mail in crew.mail_for(LEADER)] if crew else []
        context = None if draft.state.context.is_empty else draft.state.context
        start = TurnStart(message_ids=message_ids, release=release, budget_usd=budget_usd, context=context)
        start.run_tools = [*draft.state.run_tools] if draft.state.sandbox else None
        written = (item for item in draft.state.inbox if isinstance(item, UserMessage))
        start.by = next((item.by for item in written if item.by and item.message_source == "user"), None)
        waits = draft.state.open_waits()
        start.scheduled = {
            each.wait_id: each.name or "" for each in waits if isinstance(each, MessageScheduled)
        } or None
        draft.add(start, run_id=turn_id)
        if crew:
            read_mail(draft, turn_id)
        if due:
            draft.add(FlowResumed(flow_id=due.id), run_id=turn_id)


def has_order(draft: Draft) -> bool:
    return any(event.address() for event in draft.events)


def wake_member(draft: Draft, route: Route | None = None) -> None:
    """Order a run for one sub-agent that has work. Without a route, it stays on the release of its last task.

    A commit holds one order, and one decision can give several agents work. So each order that is claimed, and each
    run that ends, orders the next, until nobody is left waiting.
    """
    state = draft.state
    if (crew := state.crew) is None or has_order(draft):
        return
    for member in crew.members.values():
        if run := state.run(member.run_id):
            if not any(state.approvals[each].decision for each in run.awaits):
                continue
            run_id = run.id
        elif crew.has_work(member.id):
            draft.add(TaskStart(agent_id=member.id), run_id=(run_id := new_id(TASK)))
            # Read now, so that a task which fails before its first model call is not started again for the same mail.
            read_mail(draft, run_id)
        else:
            continue
        order_run(draft, run_id, "specialists", route(member.hired.role_id) if route else member.release)
        return
