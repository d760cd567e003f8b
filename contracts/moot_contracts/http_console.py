"""The bodies of the routes that the firm's own people use."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from moot_contracts.base import Contract, Incoming, Json
from moot_contracts.events import ApprovalRequested, HandoverRequested
from moot_contracts.http import ConversationRef, Role
from moot_contracts.subjects import NAME_PATTERN
from moot_contracts.workers import Announcement, ScheduleInfo


class Identity(Contract):
    user_id: str
    role: Role
    teams: list[str] | None = None
    expires_at: datetime | None = None
    read_only: bool | None = None
    """An auditor: an admin who may change nothing."""


class NewNamedToken(Incoming):
    name: str = Field(pattern=NAME_PATTERN)
    role: Literal["admin", "staff", "service", "auditor"]
    teams: list[str] = Field(default_factory=list, max_length=100)
    """Those that a service may use, or that staff are limited to. Staff with none reach every team."""
    days: float | None = Field(None, gt=0, le=36_500)
    """Absent: it is valid until it is revoked."""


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


class OpenHandover(ConversationRef):
    user_id: str
    team: str
    request: HandoverRequested
    taken_by: str | None = None


class Inbox(Contract):
    """What waits for a person, oldest first."""

    approvals: list[OpenApproval]
    handovers: list[OpenHandover]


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
