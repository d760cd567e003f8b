"""What waits. Nothing is stored for that: whatever is open has a deadline's order that is unacknowledged."""

import asyncio
import math
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile

from moot_bus.bus import Bus
from moot_contracts import subjects
from moot_contracts.events import ApprovalRequested, HumanMessage, MessageScheduled, QuestionAsked, UserMessage
from moot_contracts.http_console import Inbox, OpenApproval, OpenHandover, OpenWait, OpenWaits, UnresolvedItem
from moot_log.cursor import START, Cursor, consumer_progress
from moot_log.decisions.people import approved_and_not_run, reply_is_unseen
from moot_log.log import Log
from moot_log.projection import Projection
from moot_log.state import State

DEADLINES = "alarms"
"""The consumer of those orders."""
WAITS = ("question_asked", "wait_started", "message_scheduled")

_FOR_STAFF = (
    *("approval_requested", "handover_requested"),
    *("delivery_failed", "channel_received", "conversation_restored"),
)
_UNRESOLVED_LISTED = 50
_QUOTED_CHARS = 300
_OVER_LIMIT_CHARS = 4096
"""Such a message is not in the conversation's thread, so staff read it here."""


class Waiting(Projection):
    def __init__(self, log: Log) -> None:
        super().__init__(log.bus)
        self._log, self._cursor = log, Cursor(log, to=subjects.FOLLOW_UP)
        self._candidates: dict[str, int] = {}
        """By conversation, the position of its latest order that may be for a person. The latest last."""
        self._unresolved: dict[str, str] = {}
        """The teams of those candidates that have nothing open. They can pile up, so only a page of them is read."""
        self._with_waits: dict[str, int] = {}
        """The same for waits, the latest last."""

    async def inbox(self, has_team: Callable[[str], bool] = lambda _: True) -> Inbox:
        inbox = Inbox(approvals=[], handovers=[])
        states = {key: state for key, state in (await self._open_ones()).items() if has_team(state.team)}
        theirs = {key for key, team in self._unresolved.items() if has_team(team)} - states.keys()
        left = [key for key in reversed(self._candidates) if key in theirs]
        states |= {key: await self._look_at(key) for key in left[:_UNRESOLVED_LISTED]}
        inbox.more = len(left[_UNRESOLVED_LISTED:])
        for conversation_id, state in states.items():
            _add(inbox, conversation_id, state)
        inbox.approvals.sort(key=lambda each: each.request.at)
        inbox.handovers.sort(key=lambda each: each.request.at)
        inbox.unresolved.sort(key=lambda each: each.at)
        return inbox

    async def held(self) -> list[OpenHandover]:
        states = await self._open_ones()
        return [each for key, state in states.items() if (each := _handover_of(key, state)) and each.taken_by]

    async def with_unseen_replies(self, conversation_ids: Iterable[str]) -> set[str]:
        """Those of them whose user has yet to see what staff wrote. Only those that are in the inbox are read."""
        await self.catch_up()
        return {key for key in conversation_ids if key in self._candidates and (await self._look_at(key)).unseen_reply}

    async def _open_ones(self) -> dict[str, State]:
        await self.catch_up()
        states = {key: await self._look_at(key) for key in list(self._candidates) if key not in self._unresolved}
        return {key: state for key, state in states.items() if _is_open(state)}

    async def _look_at(self, conversation_id: str) -> State:
        async with self._log.open(conversation_id) as conversation:
            state = conversation.state
        # A replica that lags may not have the request yet.
        if not _is_open(state) and state.position >= self._candidates.get(conversation_id, math.inf):
            if state.unresolved:
                self._unresolved[conversation_id] = state.team
            else:
                del self._candidates[conversation_id]
                self._unresolved.pop(conversation_id, None)
        return state

    async def waits(self, may_reach: Callable[[str, str], bool], offset: int, limit: int) -> OpenWaits:
        """`may_reach` is given a user and a team. The page counts conversations, and only those on it are read."""
        found = OpenWaits(waits=[])
        await self.catch_up()
        newest_first, listed = [*reversed(self._with_waits.items())], 0
        for conversation_id, position in newest_first[offset:]:
            if listed == limit:
                found.next = offset
                break
            async with self._log.open(conversation_id) as conversation:
                state = conversation.state
            if not state.open_waits() and state.position >= position == self._with_waits.get(conversation_id):
                del self._with_waits[conversation_id]
                continue
            offset += 1
            if may_reach(state.user_id, state.team):
                found.waits += waits_in(conversation_id, state)
                listed += 1
        return found

    async def _reset(self) -> None:
        self._cursor.position, self._candidates, self._unresolved, self._with_waits = START, {}, {}, {}

    async def _read(self) -> None:
        if self._cursor.position == START and (progress := (await consumer_progress(self._bus)).get(DEADLINES)):
            self._cursor.position = progress.floor
        async for commit in self._cursor.commits():
            if subjects.is_sandbox(commit.conversation_id):
                continue
            types = {record["type"] for record in commit.records}
            if not types.isdisjoint(_FOR_STAFF):
                self._candidates.pop(commit.conversation_id, None)
                self._candidates[commit.conversation_id] = commit.position
                self._unresolved.pop(commit.conversation_id, None)
            if not types.isdisjoint((*WAITS, "conversation_restored")):
                self._with_waits.pop(commit.conversation_id, None)
                self._with_waits[commit.conversation_id] = commit.position


def waits_in(conversation_id: str, state: State) -> Iterator[OpenWait]:
    for wait in state.open_waits():
        match wait:
            case QuestionAsked():
                kind, detail = "question", wait.question
            case MessageScheduled():
                kind, detail = "message", wait.content
            case _:
                kind, detail = "signal" if wait.signal else "sleep", wait.signal or ""
        yield OpenWait(
            conversation_id=conversation_id,
            user_id=state.user_id,
            team=state.team,
            wait_id=wait.wait_id,
            kind=kind,
            detail=detail,
            flow=state.flow.start.function if state.flow and state.flow.owns(wait.wait_id) else None,
            since=wait.at,
            until=wait.until,
        )


def open_approvals(state: State) -> list[ApprovalRequested]:
    return [approval.request for approval in state.approvals.values() if approval.decision is None]


def _is_open(state: State) -> bool:
    return state.handover is not None or any(each.approver == "operator" for each in open_approvals(state))


def _add(inbox: Inbox, conversation_id: str, state: State) -> None:
    where = {"conversation_id": conversation_id, "user_id": state.user_id, "team": state.team}
    for request in open_approvals(state):
        if request.approver == "operator":
            is_deferred = state.handover is not None and state.approvals[request.decision_id].detached
            inbox.approvals.append(OpenApproval(request=request, in_handover=is_deferred or None, **where))
    if handover := _handover_of(conversation_id, state):
        inbox.handovers.append(handover)
    inbox.unresolved += [
        UnresolvedItem(
            kind=each.kind,
            seq=each.seq,
            at=each.at,
            text=each.text[: _OVER_LIMIT_CHARS if each.kind == "over_limit" else _QUOTED_CHARS],
            failure=each.failure,
            **where,
        )
        for each in state.unresolved
        if not (handover and each.kind in ("missed", "unseen"))
    ]


def _handover_of(conversation_id: str, state: State) -> OpenHandover | None:
    if state.handover is None:
        return None
    since_reply = takewhile(lambda item: not isinstance(item, HumanMessage), reversed(state.inbox))
    unanswered = [item for item in since_reply if isinstance(item, UserMessage) and item.message_source == "user"]
    return OpenHandover(
        conversation_id=conversation_id,
        user_id=state.user_id,
        team=state.team,
        request=state.handover.request,
        taken_by=state.handover.taken_by,
        unanswered=len(unanswered),
        last_message=unanswered[0].content[:_QUOTED_CHARS] if unanswered else None,
        reply_unseen=reply_is_unseen(state) or None,
        approved=[request.tool_name for request in approved_and_not_run(state)],
    )


async def deadlines_are_watched(bus: Bus) -> bool:
    """Asked twice, since a follow-up service has no request open for a moment between two."""
    for pause_s in (0.2, 0):
        if (found := (await consumer_progress(bus)).get(DEADLINES)) and found.is_pulled:
            return True
        await asyncio.sleep(pause_s)
    return False
