"""The bodies of the gateway's HTTP API."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field, field_validator
from pydantic_core import to_json

from moot_contracts.base import Contract, Incoming, Json
from moot_contracts.events import Attachment, Reason, Source
from moot_contracts.workers import TeamInfo

MAX_MESSAGE_CHARS = 32_000
MAX_METADATA_BYTES = 16_000
DEFAULT_TEAM = "consulting"

Role = Literal["customer", "service", "staff", "admin"]


class Problem(Contract):
    """An error, as `application/problem+json`."""

    status: int
    code: str
    """Stable: match on this.

        400, 408  invalid_json, incomplete_body
        401       unauthorized, token_expired
        403       forbidden
        404       not_found, unknown_team, unknown_action, unknown_attachment, page_missing
        405       method_not_allowed
        409       conflict, not_taken, held_by_another, already_answered, payment_open, unreadable_event
        410       cursor_expired
        413, 415  too_large, unsupported_file
        422       invalid_request, invalid_cursor, invalid_input, blocked, empty_message, too_deep, empty_file,
                  damaged_file, encrypted_file, tool_crashed
        424       tool_failed
        429       rate_limited, too_many_streams, spending_limit
        500       internal_error
        503       not_ready, overloaded, storage_full; unavailable, after which a message may or may not be stored

    The routes for knowledge, payments and releases have further codes of their own. `too_large` is a JSON body or a
    frame of over 1 MiB (AG-UI: 16 MiB; a form's input: 64 kB), and `too_deep` one that is nested over 32 deep.
    """
    title: str
    detail: str


class NewToken(Incoming):
    user_id: str | None = Field(None, min_length=1, max_length=200)
    """Only an admin may name the user."""


class IssuedToken(Contract):
    user_id: str
    token: str
    expires_at: datetime | None = None


class Teams(Contract):
    teams: list[TeamInfo]


class NewConversation(Incoming):
    team: str = Field(DEFAULT_TEAM, max_length=200)
    metadata: Json | None = None
    """For the team's code: `ctx.metadata` with a service's or an admin's token, and else `ctx.client_metadata`."""
    user_id: str | None = Field(None, max_length=200, coerce_numbers_to_str=True)
    """Whose it is. Ignored unless the token is a service's or an admin's."""
    key: str | None = Field(None, max_length=200, coerce_numbers_to_str=True)
    """The same key, from the same caller for the same team and user, gives the same conversation, unchanged."""

    @field_validator("metadata")
    @classmethod
    def _small(cls, value: Json | None) -> Json | None:
        if len(to_json(value)) > MAX_METADATA_BYTES:
            raise ValueError(f"must be at most {MAX_METADATA_BYTES:,} bytes as JSON")
        return value


class ConversationRef(Contract):
    conversation_id: str


class Match(Contract):
    """Where a search's words were found."""

    source: str
    """`user`, `answer`, `staff`, `agent`, `name`, `phone`, `wechat`, `email`, `title`, `team` or `id`."""
    parts: list[str]
    """An excerpt in pieces, of which the second, the fourth and so on are those words."""


class ConversationSummary(ConversationRef):
    user_id: str
    team: str
    created_at: datetime
    title: str = ""
    """The start of its first message."""
    updated_at: datetime | None = None
    """The time of its last event."""
    running: bool | None = None
    """This and the next four are only in the lists that staff are given."""
    active_at: datetime | None = None
    """When a message, a form, a decision, a payment or a handover last came, or a turn or a task ended."""
    status: str | None = None
    """`needs_person`, `missed`, `held`, `needs_approval`, `answering`, `crew_working`, `waits_for_user`, `waiting` (for
    a time or a signal) or `idle`."""
    held_by: str | None = None
    matches: list[Match] | None = None
    created_by: str | None = None
    """The user id of the named token that made it for this user. Not shown to customers."""
    sandbox: bool | None = None
    """It is an operator's experiment, which only staff can see."""
    unread: bool | None = None
    """In a customer's own list: staff wrote something that they have not seen."""


class Conversations(Contract):
    conversations: list[ConversationSummary]
    """Newest first. For staff, by `activeAt`."""
    reduced: bool | None = None
    """The audit service did not answer, so this list is by creation, and only titles, teams and ids were searched."""
    next: int | None = None
    """The `offset` of the following page."""


class Written(Incoming):
    content: str = Field(max_length=MAX_MESSAGE_CHARS)
    message_id: str | None = Field(None, min_length=1, max_length=200)
    """Give one to make the request safe to repeat."""


class NewMessage(Written):
    attachments: list[str] = Field(default_factory=list, max_length=10)
    """The `attachmentId` of files uploaded to this conversation."""
    device_info: Json | None = None

    @field_validator("device_info")
    @classmethod
    def _small(cls, value: Json | None) -> Json | None:
        if len(str(value)) > 2000:
            raise ValueError("must be under 2,000 characters")
        return value


class Accepted(Contract):
    message_id: str
    seq: int


class EventPage(Contract):
    events: list[Json]
    next: int | None
    """The `after` of the following page."""


class LogPage(Contract):
    events: list[Json]
    """Of any conversation, as stored, each with the `cursor` that follows it."""
    next: str
    """The `after` of the following page, now or later."""
    more: bool
    """Whether more is stored already. A page may be empty even so."""


class AgentCall(Contract):
    agent_name: str
    display_name: str
    tool_use_id: str
    status: Reason | Literal["running"] = "running"
    duration_ms: int | None = None


class Message(Contract):
    role: Literal["user", "assistant"]
    content: str
    status: Literal["streaming", "complete", "cancelled", "failed"]
    seq: int
    message_id: str | None = None
    turn_id: str | None = None
    source: Source | Literal["human", "notice"] | None = None
    """Who wrote an assistant message."""
    by: str | None = None
    """Who sent a user message, if not the user."""
    reason: Reason | None = None
    error: str | None = None
    attachments: list[Attachment] = Field(default_factory=list)
    agents: list[AgentCall] = Field(default_factory=list)
    output: Any = None


class Transcript(ConversationRef):
    """A conversation, rebuilt from its log."""

    team: str = ""
    user_id: str = ""
    seq: int = 0
    """The last event that it reflects: follow the events from here."""
    messages: list[Message] = Field(default_factory=list)
    state: Json = Field(default_factory=dict)
    total_cost_usd: float | None = None
    """Not shown to customers."""


class Cancelled(Contract):
    cancelled: bool
    """False if no turn was running and no flow was waiting."""


class Decision(Incoming):
    approved: bool = Field(strict=True)
    comment: str | None = Field(None, max_length=2000)


class Decided(Contract):
    decision_id: str
    verdict: str


class NewAnswer(Incoming):
    answer: Any
    """Text, or a value of the question's `answerSchema`."""


class WaitOutcome(Contract):
    wait_id: str
    outcome: str


class SignalAccepted(Contract):
    seq: int


class NewHandover(Incoming):
    reason: str = Field("", max_length=2000)


class HandoverStatus(Contract):
    status: Literal["none", "requested", "taken"]


class AcceptedNotice(Incoming):
    notice: str = Field(min_length=1, max_length=10_000)
    """The text that the user was shown."""


class Site(Contract):
    """How the firm presents the chat. Texts are by language: `zh-Hans`, `zh-Hant`, `en`."""

    name: str | None = None
    logo_url: str | None = None
    """It may be relative to the gateway's own URL."""
    color: str | None = None
    team: str = DEFAULT_TEAM
    notice: dict[str, str] = Field(default_factory=dict)
    """Shown before the first message. Without one, the page shows its own."""
    suggestions: dict[str, list[str]] = Field(default_factory=dict)
    embed_origins: list[str] = Field(default_factory=list)
    anonymous: bool = True
    """Whether a visitor can get a token without signing in."""


class Health(Contract):
    status: Literal["ok"] = "ok"
