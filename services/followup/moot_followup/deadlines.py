"""Approvals that expire, handovers that nobody takes, and waits whose time has come.

The commit that sets such a deadline is an order, which is redelivered until nothing is open in its conversation. What
is due is read from the state, never from the order, so a late or a repeated delivery does no harm.
"""

import contextlib
from collections.abc import AsyncIterator, Sequence
from functools import partial

from moot_bus.errors import Unavailable
from moot_bus.orders import Delivery, Disposition, Done, Later, Orders
from moot_bus.team_catalogue import Teams
from moot_contracts import subjects
from moot_contracts.base import now
from moot_contracts.events import ApprovalDecided, MessageScheduled, ReminderDue, Wait, WaitEnded
from moot_followup.writing import notice, write
from moot_log.commits import decode
from moot_log.conversation import Conversation
from moot_log.decisions.people import decide_approval, end_handover
from moot_log.decisions.waits import end_wait
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.state import State
from moot_log.waiting import DEADLINES, open_approvals

_LONGEST_PAUSE_S = 3600


@contextlib.asynccontextmanager
async def watch_deadlines(log: Log, teams: Teams) -> AsyncIterator[None]:
    orders = Orders(log.bus, partial(_handle, log, teams))
    await orders.pull(subjects.FOLLOW_UP, DEADLINES)
    try:
        yield
    finally:
        await orders.stop()


async def _handle(log: Log, teams: Teams, delivery: Delivery) -> Disposition:
    async with log.open(subjects.conversation_of(delivery.commit.subject)) as conversation:
        if conversation.state.position < delivery.commit.position and not conversation.state.erased:
            return Later(min(delivery.count, _LONGEST_PAUSE_S))  # The replica that was read lags.
        try:
            await _end_overdue(log, teams, conversation)
        except Unavailable:
            return Later(1)
        state = conversation.state
    deadlines = [request.expires_at for request in open_approvals(state)]
    waits = await _waits_of(log, delivery, state)
    if not (deadlines or waits or state.handover or state.unresolved):
        return Done()
    deadlines += [each.until for each in waits if each.until]
    # What is taken or unresolved has no deadline. Its order stays all the same, because that keeps it in the inbox.
    if state.handover and state.handover.taken_by is None:
        deadlines.append(state.handover.request.expires_at)
    return Later(max(0.05, min([_LONGEST_PAUSE_S, *((each - now()).total_seconds() for each in deadlines)])))


async def _waits_of(log: Log, delivery: Delivery, state: State) -> Sequence[Wait]:
    """Only those that this order began, or a flow that sleeps in a loop would keep all its orders."""
    if not (waits := state.open_waits()):
        return []
    records = (await decode(delivery.commit.position, delivery.commit.data, log.blobs)).records
    is_restored = any(record["type"] == "conversation_restored" for record in records)
    return [each for each in waits if is_restored or any(record["seq"] == each.seq for record in records)]


async def _end_overdue(log: Log, teams: Teams, conversation: Conversation) -> None:
    # One write each, because each may order a turn.
    for request in open_approvals(conversation.state):
        if request.expires_at <= now():
            await write(log, conversation, partial(_expire, request.decision_id))
    overdue = [(each.until, each.wait_id) for each in conversation.state.open_waits() if each.until]
    for until, wait_id in sorted(overdue):
        if until <= now():
            await write(log, conversation, partial(_announce_reminder, wait_id))
            await write(log, conversation, partial(_time_out_wait, wait_id))
    if _handover_is_overdue(conversation.state):
        team = await teams.find(conversation.state.team, conversation.id)
        hours = team.hours if team else None
        key = "handover_timeout_hours" if hours else "handover_timeout"
        await write(log, conversation, partial(_time_out_handover, notice(conversation.state, key, hours=hours or "")))


def _expire(decision_id: str, draft: Draft, release: str) -> None:
    decide_approval(draft, ApprovalDecided(decision_id=decision_id, verdict="expired"), release)


def _announce_reminder(wait_id: str, draft: Draft, release: str) -> None:
    wait = draft.state.waits.get(wait_id)
    if wait and isinstance(wait.start, MessageScheduled) and wait.start.consent and not (wait.end or wait.is_due):
        draft.add(ReminderDue(wait_id=wait_id, content=wait.start.content))


def _time_out_wait(wait_id: str, draft: Draft, release: str) -> None:
    end_wait(draft, WaitEnded(wait_id=wait_id, outcome="time"), release)


def _time_out_handover(message: str, draft: Draft, release: str) -> None:
    if _handover_is_overdue(draft.state):
        end_handover(draft, release, message)


def _handover_is_overdue(state: State) -> bool:
    handover = state.handover
    return handover is not None and handover.taken_by is None and handover.request.expires_at <= now()
