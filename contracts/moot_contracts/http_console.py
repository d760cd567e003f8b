"""The bodies of the routes that the firm's own people use."""

import unicodedata
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, field_validator

from moot_contracts.base import Contract, Incoming, Json
from moot_contracts.events import ApprovalRequested, DeliveryFailed, HandoverRequested
from moot_contracts.http import ConversationRef, Role
from moot_contracts.workers import Announcement, ScheduleInfo


class Identity(Contract):
    user_id: str
    role: Role
    teams: list[str] | None = None
    expires_at: datetime | None = None
    read_only: bool | None = None
    """An auditor: an admin who may change nothing."""
    token_id: str | None = None
    """Tells apart named tokens that share a name, as those of sign-in links do."""


class NewNamedToken(Incoming):
    name: str
    """Up to 64 characters in any script, with no slash."""
    role: Literal["admin", "staff", "service", "auditor"]
    teams: list[str] = Field(default_factory=list, max_length=100)
    """Those that a service may use, or that staff are limited to. Staff with none reach every team."""
    days: float | None = Field(None, gt=0, le=36_500)
    """Absent: it is valid until it is revoked."""

    @field_validator("name")
    @classmethod
    def _fits_a_path_and_a_line(cls, name: str) -> str:
        name = unicodedata.normalize("NFC", " ".join(name.split()))
        if not name.strip(".") or len(name) > 64 or "/" in name or not name.isprintable():
            raise ValueError("use 1 to 64 visible characters, with no '/'")
        return name


class NamedToken(Identity):
    name: str
    created_at: datetime
    token: str | None = None
    """Only when it is created."""


class NamedTokens(Contract):
    tokens: list[NamedToken]


class OpenApproval(ConversationRef):
    user_id: str
    team: str
    request: ApprovalRequested
    in_handover: bool | None = None
    """If it is approved now, it runs only when the agents have the conversation again."""


class OpenHandover(ConversationRef):
    user_id: str
    team: str
    request: HandoverRequested
    taken_by: str | None = None
    unanswered: int = 0
    """How many messages of the user's wait for a reply."""
    last_message: str | None = None
    """The start of the last of them."""
    reply_unseen: bool | None = None
    """The user's page has not shown the last reply."""
    approved: list[str] = Field(default_factory=list)
    """The tools that were approved meanwhile, and run when the agents have the conversation again."""


class UnresolvedItem(ConversationRef):
    user_id: str
    team: str
    kind: str
    """`missed`, `unseen`, `undelivered` or `over_limit`."""
    seq: int
    """Names it in `dealt-with`."""
    at: datetime
    text: str
    """Why a person was asked for, or the start of the message."""
    failure: DeliveryFailed | None = None


class Inbox(Contract):
    """What waits for a person, oldest first."""

    approvals: list[OpenApproval]
    handovers: list[OpenHandover]
    unresolved: list[UnresolvedItem] = Field(default_factory=list)
    """What stays until somebody has dealt with it."""
    more: int = 0
    """Older conversations with something unresolved. They are listed as the newer ones are dealt with."""


class ExpectedHolder(Incoming):
    held_by: str | None = Field(None, max_length=200)
    """Who the caller believes to hold the conversation, or empty for nobody. If another does, the answer is 409."""


class ResolvedItems(Incoming):
    seqs: list[int] = Field(min_length=1, max_length=10_000)


class SeenUpTo(Incoming):
    seq: int = Field(ge=0)


class OpenWait(ConversationRef):
    user_id: str
    team: str
    wait_id: str
    kind: str
    """`question`, `signal`, `sleep` or `message`."""
    detail: str = ""
    """The question, the signal's name, or the message."""
    flow: str | None = None
    """The function that waits."""
    since: datetime
    until: datetime | None = None


class OpenWaits(Contract):
    waits: list[OpenWait]
    """Those of the conversations that most recently began a wait come first."""
    next: int | None = None
    """The `offset` of the following page."""


class Firing(ConversationRef):
    at: datetime
    """When it was due."""


class ScheduleStatus(ScheduleInfo):
    team: str
    paused_by: str | None = None
    next_at: datetime | None = None
    """Absent while it is paused."""
    last: Firing | None = None


class ScheduleStatuses(Contract):
    schedules: list[ScheduleStatus]


class ModelRequest(Contract):
    request: Json
    """In the format of the Messages API. A provider with another format was sent a translation of it."""


class RouteRollback(Incoming):
    target: str = Field(max_length=200)
    """A service, a team, or `team/agent`."""
    force: bool = False
    """Go ahead even if a release has no live worker."""


class NewRoute(RouteRollback):
    weights: dict[str, Annotated[int, Field(strict=True)]] = Field(max_length=20)
    """By release."""


class Workers(Contract):
    workers: list[Announcement]
    """One for each release that a live process serves."""
