"""A conversation and its turns."""

from typing import Any, Literal

from pydantic import Field

from moot_contracts.base import Contract, Json
from moot_contracts.events.envelope import Event

Reason = Literal["completed", "cancelled", "budget", "max_turns", "timeout", "error"]
Source = Literal["model", "reference"]
MailType = Literal["task", "message", "question", "answer", "progress", "result", "command", "bounce"]


class Tokens(Contract):
    input: int = 0
    """Cached tokens included."""
    output: int = 0


class Attachment(Contract):
    attachment_id: str
    name: str
    media_type: str
    size: int
    tokens: int
    """An estimate of what a model counts for it."""


class AppContext(Contract):
    """What the application has told a conversation. Only the gateway sets it."""

    metadata: Json = Field(default_factory=dict)
    claims: Json = Field(default_factory=dict)
    client_metadata: Json = Field(default_factory=dict)

    @property
    def is_empty(self) -> bool:
        return not (self.metadata or self.claims or self.client_metadata)


class ConversationCreated(Event):
    """Always the first event."""

    type: Literal["conversation_created"] = "conversation_created"
    user_id: str
    team: str
    created_by: str | None = None
    """The user id of the named token that made it for this user."""
    metadata: Json | None = None
    """Given with a service's or an admin's token."""
    client_metadata: Json | None = None
    """Given with any other token, so nobody vouches for it."""


class ClaimsChanged(Event):
    """The chosen claims of the token that the user now writes with. They replace the earlier ones."""

    type: Literal["claims_changed"] = "claims_changed"
    claims: Json


class UserMessage(Event):
    """Input for the team or, with `recipientId`, mail between its agents."""

    type: Literal["user_message"] = "user_message"
    message_id: str
    content: str
    attachments: list[Attachment] = Field(default_factory=list)
    message_source: str = "user"
    """`user`, `schedule`, or `decision` for an approval that outlived its turn. Mail: `agent` or `command`."""
    visibility: str = "user"
    """`user`, or `internal` for what a customer does not see. Mail: `team`."""
    starts_work: bool = True
    """False while a person has the conversation, and for mail that wakes nobody."""
    device_info: Json | None = None
    recipient_id: str | None = None
    """`leader`, or a sub-agent's id. This field and those below are for mail only."""
    recipient_name: str | None = None
    sender_id: str | None = None
    role_id: str | None = None
    display_name: str | None = None
    """The sender's, like `roleId`."""
    mail_type: MailType | None = None
    in_reply_to: str | None = None
    tool_use_id: str | None = None
    """The call that waits for the answer to this question."""


class TurnStart(Event):
    """The team begins to answer."""

    type: Literal["turn_start"] = "turn_start"
    message_ids: list[str]
    release: str
    budget_usd: float = 0
    context: AppContext | None = None
    """Repeated here for a specialist's worker, which reads nothing before the turn."""
    scheduled: dict[str, str] | None = None
    """Likewise the names of the scheduled messages that wait, by their ids."""
    run_tools: list[str] | None = None
    """Likewise, and only in a sandbox, the tools with effects that may run."""


class Text(Event):
    """A piece of the answer."""

    type: Literal["text"] = "text"
    content: str
    agent_name: str
    source: Source = "model"


class TextRetracted(Event):
    """Drop this run's `text` events from `fromSeq` on."""

    type: Literal["text_retracted"] = "text_retracted"
    from_seq: int


class StateUpdate(Event):
    """The team's report on the conversation's progress. It replaces the last one."""

    type: Literal["state_update"] = "state_update"
    state: Json
    public_fields: list[str] | None = None
    """The keys that a customer sees. Absent: all but `nextAction`."""


class ContextInjected(Event):
    """A block that the run's model is given besides the messages."""

    type: Literal["context_injected"] = "context_injected"
    kind: str
    content: str


class ServiceUnavailable(Event):
    """The turn went on without a service that did not answer."""

    type: Literal["service_unavailable"] = "service_unavailable"
    service: str


class Compacted(Event):
    """From here on a model is sent `summary` in place of the turns before `beforeSeq`."""

    type: Literal["compacted"] = "compacted"
    summary: str
    before_seq: int
    keep_entries: int | None = None
    """In the middle of a run, the summary replaces all but the turn's input, its context and this many last entries."""


class HistoryTrimmed(Event):
    """From here on a model is sent less of the run's history."""

    type: Literal["history_trimmed"] = "history_trimmed"
    reason: str
    """`window`, `attachment` or `refusal`."""
    results: list[str] = Field(default_factory=list)
    """The tool calls whose results are cleared."""
    attachments: list[str] = Field(default_factory=list)
    """The files that are left out."""
    turns: list[int] = Field(default_factory=list)
    """The turns that are left out, by the `seq` of their start."""
    longest_text: int | None = None
    """Every longer text is cut to this many characters."""


class CompactionFailed(Event):
    """The history is past its threshold and could not be shortened in this turn."""

    type: Literal["compaction_failed"] = "compaction_failed"
    message: str


class HandedTo(Event):
    """From here on, this agent answers the user."""

    type: Literal["handed_to"] = "handed_to"
    agent_name: str
    display_name: str


class CancelRequested(Event):
    """Somebody stopped the turn."""

    type: Literal["cancel_requested"] = "cancel_requested"
    by: str


class Error(Event):
    """Why a turn failed, in words for the user."""

    type: Literal["error"] = "error"
    code: str
    message: str
    detail: str | None = None
    """For the operator."""


class End(Event):
    """Exactly one per turn. Totals are the turn's."""

    type: Literal["end"] = "end"
    reason: Reason
    source: Source = "model"
    total_tokens: Tokens
    total_cost_usd: float
    turns_used: int
    agents_called: list[str]
    cost_by_agent: dict[str, float] = Field(default_factory=dict)
    output: Any = None
    """What a flow returned, or the answer of a lead that declares an output type."""
    waiting: bool | None = None
    """A flow waits, so a later turn will go on with it."""
