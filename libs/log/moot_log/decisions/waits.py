"""Ending a wait: by an answer, a signal, the time, or a cancel."""

import itertools
from typing import Any

from pydantic_core import to_json

from moot_bus.errors import Refused
from moot_contracts import events as e
from moot_contracts.base import new_id
from moot_contracts.http import MAX_MESSAGE_CHARS
from moot_contracts.text import clean
from moot_log.decisions.authors import SCHEDULE
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.flows import end_flow
from moot_log.decisions.messages import accept_message, answer_waiting_messages
from moot_log.decisions.ordering import order_run
from moot_log.decisions.people import cancel_turn
from moot_log.draft import Draft
from moot_log.state import State

MOST_SIGNALS = 100
"""That wait unread in one conversation."""
MOST_UNATTENDED = 30
"""Scheduled messages in a row. Spending is checked when the user writes, so their turns must come to an end."""
_MAX_BYTES = 2 * MAX_MESSAGE_CHARS


def end_wait(draft: Draft, end: e.WaitEnded, release: str) -> None:
    """Record the first outcome, and wake whoever waits for it."""
    if draft.state.is_settled(end.wait_id):
        return
    start, turn = draft.state.waits[end.wait_id].start, draft.state.turn
    is_an_agents = isinstance(start, e.QuestionAsked) and start.tool_use_id
    if isinstance(start, e.MessageScheduled) and end.outcome == "time" and _unattended(draft.state) >= MOST_UNATTENDED:
        end = e.WaitEnded(wait_id=end.wait_id, outcome="cancelled", by="limit")
    draft.add(end.model_copy(), run_id=start.run_id if is_an_agents else None)
    if isinstance(start, e.MessageScheduled):
        if end.outcome == "time":
            message = e.UserMessage(
                message_id=start.wait_id,
                content=start.content,
                message_source="schedule",
                visibility="internal",
                by=SCHEDULE,
            )
            accept_message(draft, message, release)
    elif turn and end.wait_id in turn.own_run.awaits:
        order_run(draft, turn.id, "coordinator", release)
    else:
        answer_waiting_messages(draft, release)


def new_signal(name: str, data: Any, by: str, key: str | None = None) -> e.SignalReceived:
    """Two with the same name and key are the same signal."""
    signal_id = f"{name}:{clean(key)}" if key else new_id("signal")
    return e.SignalReceived(signal_id=signal_id, name=name, data=small(clean(data)), by=by)


def small(value: Any) -> Any:
    if len(to_json(value)) > _MAX_BYTES:
        raise Refused("too_large", f"This is over {_MAX_BYTES:,} bytes as JSON.")
    return value


def accept_signal(draft: Draft, signal: e.SignalReceived, release: str) -> None:
    """Store a signal once. It ends the oldest wait for its name, or is kept for the next."""
    state = draft.state
    if signal.signal_id in state.signal_seqs:
        return
    waits = [each for each in state.open_waits() if isinstance(each, e.WaitStarted) and each.signal == signal.name]
    if not waits and len(state.signals) >= MOST_SIGNALS:
        raise Refused("conflict", f"this conversation has {MOST_SIGNALS} signals that no flow has waited for")
    draft.add(signal.model_copy())
    if waits:
        end_wait(draft, e.WaitEnded(wait_id=waits[0].wait_id, outcome="signal", signal_seq=draft.state.seq), release)


def start_wait(draft: Draft, wait: e.WaitStarted, run_id: str) -> None:
    """One for a signal that has come already ends at once."""
    draft.add(wait.model_copy(), run_id=run_id)
    if early := next((each for each in draft.state.signals if each.name == wait.signal), None):
        draft.add(e.WaitEnded(wait_id=wait.wait_id, outcome="signal", signal_seq=early.seq), run_id=run_id)


def cancel_work(draft: Draft, by: str, release: str) -> None:
    """The running turn or, if there is none, the flow that waits."""
    if (turn := draft.state.turn) is None or (turn.start is None and draft.state.flow_is_due()):
        end_flow(draft, "cancelled", by=by)
    cancel_turn(draft, by, release)


def cancel_wait(draft: Draft, wait_id: str, by: str, release: str) -> None:
    """With the flow or the turn that waits."""
    state = draft.state
    if state.is_settled(wait_id):
        return
    if isinstance(state.waits[wait_id].start, e.MessageScheduled):
        end_wait(draft, e.WaitEnded(wait_id=wait_id, outcome="cancelled", by=by), release)
    elif state.flow and state.flow.owns(wait_id) and not state.flow.turn_id:
        end_flow(draft, "cancelled", by=by)
    elif state.turn:
        draft.add(e.CancelRequested(by=by), run_id=state.turn.id)
        end_turn(draft, Ending("cancelled"), release)


def _unattended(state: State) -> int:
    return sum(1 for _ in itertools.takewhile(state.waits.__contains__, reversed(state.message_seqs)))
