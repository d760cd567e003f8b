"""Asking for runs."""

from moot_contracts.base import new_id
from moot_contracts.events import HumanMessage, RunOrdered, TurnStart, UserMessage
from moot_log.decisions.mail import read_mail
from moot_log.draft import Draft
from moot_log.state import LEADER, State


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
    if state.crew and state.crew.has_work(LEADER):
        return True
    for item in reversed(state.inbox):
        if isinstance(item, UserMessage):
            return True
        if isinstance(item, HumanMessage):
            # A person has answered what the user said before, but only a turn can carry out a decision.
            return any(isinstance(each, UserMessage) and each.message_source == "decision" for each in state.inbox)
    return False


def start_turn(draft: Draft, release: str, budget_usd: float = 0) -> None:
    """Take up the waiting messages, unless the turn has done so."""
    if draft.turn.start is None:
        message_ids = [item.message_id for item in draft.state.inbox if isinstance(item, UserMessage)]
        turn_id, crew = draft.turn.id, draft.state.crew
        message_ids += [mail.message_id for mail in crew.mail_for(LEADER)] if crew else []
        draft.add(TurnStart(message_ids=message_ids, release=release, budget_usd=budget_usd), run_id=turn_id)
        if crew:
            read_mail(draft, turn_id)
