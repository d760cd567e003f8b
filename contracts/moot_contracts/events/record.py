"""What happens to a conversation as a record."""

from typing import Literal

from moot_contracts.events.envelope import Event, FollowedUp


class NoticeAccepted(Event):
    """The user accepted the firm's notice."""

    type: Literal["notice_accepted"] = "notice_accepted"
    notice: str
    """The text that they were shown."""


class ConversationForked(Event):
    """The events up to `atSeq` are copies of another conversation's. Those from there to here close what was open."""

    type: Literal["conversation_forked"] = "conversation_forked"
    from_conversation_id: str
    at_seq: int
    by: str
    sandbox: bool | None = None
    """An operator's experiment: unseen by the user, with its own copy of their memory, and with no effect outside."""
    run_tools: list[str] | None = None
    """The tools with effects that a sandbox really runs all the same. `*` is all of them."""


class ConversationRestored(FollowedUp):
    """The log was refilled while an approval, a handover or a wait was open, and its deadline is watched again."""

    type: Literal["conversation_restored"] = "conversation_restored"


class ConversationErased(Event):
    """A tombstone: the events before it are gone, and none may follow."""

    type: Literal["conversation_erased"] = "conversation_erased"
    cause: Literal["request", "retention"]
    by: str | None = None
    alone: bool | None = None
    """Only this conversation was asked for, and not all that is known of its user."""


class ActionFailed(Event):
    """A form's tool failed or crashed."""

    type: Literal["action_failed"] = "action_failed"
    tool_name: str
    release: str


class FactsForgotten(Event):
    """Somebody other than the user deleted facts that were saved in this conversation."""

    type: Literal["facts_forgotten"] = "facts_forgotten"
    keys: list[str]
    by: str
