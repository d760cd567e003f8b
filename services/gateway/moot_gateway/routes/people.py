"""People in the loop: approvals, handovers to a person, and the inbox of both."""

from typing import Annotated

from fastapi import APIRouter, Path

from moot_contracts.base import new_id
from moot_contracts.events import HumanMessage
from moot_contracts.http import Accepted, Decided, Decision, HandoverStatus, NewHandover, Written
from moot_contracts.http_console import ExpectedHolder, Inbox, ResolvedItems, SeenUpTo
from moot_gateway import chat
from moot_gateway.access import Anyone, Shared, Staff
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import Caller
from moot_log.decisions import people
from moot_log.draft import Draft
from moot_log.state import State

router = APIRouter(prefix="/v1", tags=["people"])


@router.post("/conversations/{id}/decisions/{decisionId}", status_code=202)
async def decide(
    id: str, decision_id: Annotated[str, Path(alias="decisionId")], body: Decision, gateway: Shared, caller: Anyone
) -> Decided:
    """Only for the approver that the tool names. The first decision counts, and the answer says what it was."""
    return await chat.decide(gateway, caller, id, decision_id, body)


@router.post("/conversations/{id}/handover", status_code=202)
async def request_handover(id: str, gateway: Shared, caller: Anyone, body: NewHandover | None = None) -> HandoverStatus:
    """The agents start no turn until a person has handed the conversation back, or nobody has come in time."""
    async with gateway.open(caller, id) as conversation:
        timeout_s = (await chat.speak_as_user(gateway, caller, conversation)).handover_timeout_s
        if caller.is_customer and conversation.state.handover is None:
            await gateway.limits.handovers.take(caller.user_id)
        reason = body.reason if body else ""
        by = "user" if caller.user_id == conversation.state.user_id else caller.name
        await gateway.write(conversation, lambda draft, _: people.request_handover(draft, by, reason, timeout_s))
        return _status(conversation.state)


@router.post("/conversations/{id}/handover/take", status_code=202)
async def take_handover(id: str, gateway: Shared, caller: Staff, body: ExpectedHolder | None = None) -> HandoverStatus:
    """Asked for or not, and from a colleague too. A running turn is cancelled.

    With `heldBy` (empty for nobody), this and a return get 409 `held_by_another` if somebody else holds it. If the
    holder's token is revoked or expires, the conversation waits for a person again.
    """

    def rule(draft: Draft, release: str) -> None:
        _check_holder(draft.state, caller, body)
        people.take_handover(draft, caller.name, release)

    async with gateway.open(caller, id) as conversation:
        await gateway.write(conversation, rule)
        return _status(conversation.state)


@router.post("/conversations/{id}/handover/messages", status_code=202)
async def send_human_message(id: str, body: Written, gateway: Shared, caller: Staff) -> Accepted:
    """For whoever has taken the conversation."""
    message_id = body.message_id or new_id("msg")

    def rule(draft: Draft, _: str) -> None:
        if not body.content.strip():
            raise chat.empty_message()
        if message_id not in draft.state.message_seqs:
            holder = draft.state.handover.taken_by if draft.state.handover else None
            if holder != caller.name:
                raise HttpProblem(409, "not_taken", f"{holder or 'The team'} has this conversation: take it first.")
            chat.check_message_id(draft.state, message_id)
            draft.add(HumanMessage(message_id=message_id, content=body.content, by=caller.name))

    async with gateway.open(caller, id) as conversation:
        await gateway.write(conversation, rule)
        return Accepted(message_id=message_id, seq=conversation.state.message_seqs[message_id])


@router.post("/conversations/{id}/handover/return", status_code=202)
async def return_handover(
    id: str, gateway: Shared, caller: Staff, body: ExpectedHolder | None = None
) -> HandoverStatus:
    """The agents answer whatever the user said that no person has answered."""

    def rule(draft: Draft, release: str) -> None:
        _check_holder(draft.state, caller, body)
        people.end_handover(draft, release)

    async with gateway.open(caller, id) as conversation:
        await gateway.write(conversation, rule)
        return _status(conversation.state)


@router.post("/conversations/{id}/seen", status_code=204)
async def see_replies(id: str, body: SeenUpTo, gateway: Shared, caller: Anyone) -> None:
    """The user has been shown the conversation up to `seq`, and so whatever staff wrote before it."""
    async with gateway.open(caller, id) as conversation:
        if not caller.stands_for(conversation.state.user_id, conversation.state.created_by):
            raise HttpProblem(403, "forbidden", "Only the user can say what they have seen.")
        await gateway.write(conversation, lambda draft, _: people.see_replies(draft, body.seq))


@router.post("/conversations/{id}/dealt-with", status_code=204)
async def deal_with(id: str, body: ResolvedItems, gateway: Shared, caller: Staff) -> None:
    """Clears these of the inbox's `unresolved`. One that is already gone is no error."""
    async with gateway.open(caller, id) as conversation:
        await gateway.write(conversation, lambda draft, _: people.deal_with(draft, body.seqs, caller.name))


def _check_holder(state: State, caller: Caller, expected: ExpectedHolder | None) -> None:
    holder = state.handover.taken_by if state.handover else None
    if expected and expected.held_by is not None and holder not in (None, caller.name, expected.held_by):
        raise HttpProblem(409, "held_by_another", f"{holder} has this conversation now.")


def _status(state: State) -> HandoverStatus:
    if state.handover is None:
        return HandoverStatus(status="none")
    return HandoverStatus(status="taken" if state.handover.taken_by else "requested")


@router.get("/inbox", response_model_exclude_none=True)
async def get_inbox(gateway: Shared, caller: Staff) -> Inbox:
    """Approvals that wait for the firm, handovers that are asked for or taken, and what nobody has dealt with."""
    return await gateway.waiting.inbox(caller.has_team)
