"""What a caller can do in a conversation, whichever transport they came by."""

import contextlib
import json

from moot_bus.errors import Refused, Unavailable
from moot_contracts.base import Json, new_id, now
from moot_contracts.events import ApprovalDecided, ConversationCreated, UserMessage
from moot_contracts.http import Accepted, Cancelled, Decided, Decision, NewConversation, NewMessage
from moot_contracts.subjects import key_of
from moot_contracts.workers import TeamInfo
from moot_gateway.gateway import Gateway
from moot_gateway.problems import HttpProblem
from moot_gateway.tokens import NAMED, Caller
from moot_log.conversation import Conversation
from moot_log.decisions.messages import accept_message
from moot_log.decisions.people import cancel_turn, decide_approval
from moot_log.decisions.waits import cancel_work
from moot_log.draft import Draft
from moot_log.listing import listed_first, summary_of
from moot_log.placing import fresh_id, id_for
from moot_log.state import State


def conversation_named(caller: Caller, team: str, *name: str) -> str:
    """For a conversation that a client knows by a name of its own. No other user's name leads to it."""
    return f"conv_{key_of(json.dumps([caller.user_id, team, *name]))}"


async def create_as_asked(gateway: Gateway, caller: Caller, body: NewConversation) -> str:
    # Release 0.1.0 dropped `userId`. Where the token may not name a user, it still is, and nobody else is reached.
    user_id = body.user_id if caller.is_application and body.user_id is not None else caller.user_id
    if user_id != caller.user_id and (not user_id.strip() or user_id.startswith(NAMED)):
        raise HttpProblem(422, "invalid_request", f"userId: must not be blank, or begin with {NAMED!r}")
    named = conversation_named(caller, body.team, user_id, body.key) if body.key else None
    return await create(gateway, caller, body.team, named, user_id=user_id, metadata=body.metadata)


async def create(
    gateway: Gateway,
    caller: Caller,
    team: str,
    name: str | None = None,
    *,
    user_id: str | None = None,
    metadata: Json | None = None,
    known_id: str | None = None,
) -> str:
    """With a name from `conversation_named`, or an id from `id_for`, it is made only the first time. Returns its id."""
    gateway.check_room()
    is_named = bool(name or known_id)
    conversation_id = known_id or (await _past_erased(gateway, name) if name else fresh_id(gateway.log))
    user_id = user_id or caller.user_id
    await gateway.team(caller, team, conversation_id)
    if is_named and await gateway.log.last_position(conversation_id):
        return conversation_id
    if caller.is_customer:
        await gateway.limits.conversations.take(caller.user_id)
    created = ConversationCreated(
        conversation_id=conversation_id,
        user_id=user_id,
        team=team,
        created_by=None if user_id == caller.user_id else caller.user_id,
        by=None if user_id == caller.user_id else caller.name,
        metadata=metadata if caller.is_application else None,
        client_metadata=None if caller.is_application else metadata,
    )

    def begin(draft: Draft, _: str) -> None:
        if not draft.state.seq:
            draft.add(created.model_copy())

    if not is_named:  # A request that raced for a named one may have given its entry a title.
        await gateway.directory.add(summary_of(created))
    async with (
        listed_first(gateway.log, summary_of(created), is_listed=not is_named),
        gateway.log.open_new(conversation_id) as conversation,
    ):
        await gateway.write(conversation, begin)
    return conversation_id


async def _past_erased(gateway: Gateway, name: str) -> str:
    """An erased conversation's id is never used again, so its name leads on to another."""
    while True:
        conversation_id = await id_for(gateway.log, name)
        if (await gateway.log.last_event(conversation_id)).get("type") != "conversation_erased":
            return conversation_id
        name = f"conv_{key_of(name)}"


def author(caller: Caller, state: State) -> str | None:
    """The `by` of what this caller gives the conversation."""
    return None if caller.user_id == state.user_id else caller.name


async def speak_as_user(gateway: Gateway, caller: Caller, conversation: Conversation) -> TeamInfo:
    """The conversation's team, if the caller may give it input here."""
    if not caller.stands_for(conversation.state.user_id, conversation.state.created_by) and caller.role != "admin":
        raise HttpProblem(403, "forbidden", "This is another user's conversation: take it over to write as a person.")
    return await gateway.team(caller, conversation.state.team, conversation.id)


def empty_message() -> HttpProblem:
    return HttpProblem(422, "empty_message", "The message is empty: give it some content.")


def check_message_id(state: State, message_id: str) -> None:
    # A late decision reaches the team as a message with the decision's id, and would be dropped as a repeat.
    if message_id in state.approvals or message_id in state.waits:
        raise HttpProblem(409, "conflict", "This messageId is the id of a decision or a wait: choose another.")


async def send(gateway: Gateway, caller: Caller, conversation_id: str, body: NewMessage) -> Accepted:
    gateway.check_room()
    message_id = body.message_id or new_id("msg")
    async with gateway.open(caller, conversation_id) as conversation:
        state = conversation.state
        await speak_as_user(gateway, caller, conversation)
        if not body.content.strip() and not body.attachments:
            raise empty_message()
        if message_id not in state.message_seqs:
            check_message_id(state, message_id)
            if caller.is_customer:
                await gateway.limits.messages.take(caller.user_id)
                if state.handover is None or state.handover.taken_by is None:
                    await gateway.spending.check(caller.user_id)
            files = await gateway.attachments.find(conversation_id, body.attachments)
            message = UserMessage(
                message_id=message_id, content=body.content, attachments=files, device_info=body.device_info
            )
            first = not state.message_seqs
            await gateway.write(conversation, lambda draft, release: accept_message(draft, message, release), caller)
            if first:
                with contextlib.suppress(Unavailable, Refused):
                    title = body.content.strip() or files[0].name
                    await gateway.directory.set_title(state.user_id, conversation_id, title)
        return Accepted(message_id=message_id, seq=conversation.state.message_seqs[message_id])


async def cancel(gateway: Gateway, caller: Caller, conversation_id: str, *, flow_too: bool = False) -> Cancelled:
    rule = cancel_work if flow_too else cancel_turn
    async with gateway.open(caller, conversation_id) as conversation:
        events = await gateway.write(conversation, lambda draft, release: rule(draft, caller.name, release))
    return Cancelled(cancelled=bool(events))


async def decide(gateway: Gateway, caller: Caller, conversation_id: str, decision_id: str, body: Decision) -> Decided:
    """The first decision counts, and any later one is told what it was."""

    def rule(draft: Draft, release: str) -> None:
        if (approval := draft.state.approvals.get(decision_id)) is None:
            raise HttpProblem(404, "not_found", "There is no such decision in this conversation.")
        approver = approval.request.approver
        is_user = draft.state.sandbox or caller.stands_for(draft.state.user_id, draft.state.created_by)
        if not (caller.is_staff if approver == "operator" else is_user):
            raise HttpProblem(403, "forbidden", f"Only the {approver} may decide this.")
        if approval.request.expires_at <= now():
            decision = ApprovalDecided(decision_id=decision_id, verdict="expired")
        else:
            decision = ApprovalDecided(
                decision_id=decision_id,
                verdict="approved" if body.approved else "denied",
                by=caller.name,
                comment=body.comment,
            )
        decide_approval(draft, decision, release)

    async with gateway.open(caller, conversation_id) as conversation:
        is_open = not conversation.state.is_settled(decision_id)
        await gateway.write(conversation, rule, caller if is_open else None)
        outcome = conversation.state.approvals[decision_id].decision
    assert outcome
    return Decided(decision_id=decision_id, verdict=outcome.verdict)
