"""Clients, leads, payments and notifications, as they are stored and as the firm reads them."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from moot_contracts.base import Contract, Json
from moot_contracts.http import ConversationSummary
from moot_contracts.requests import Fact

LeadStatus = Literal["new", "contacted", "qualified", "won", "lost"]
DETAILS = ("name", "wechat", "phone", "email")
"""Who a client is, and how to reach them."""


class Contact(Contract):
    """How a user agreed to be reached."""

    user_id: str
    team: str
    conversation_id: str
    recorded_at: datetime
    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    note: str | None = None
    consent: str
    """The user's own words of agreement."""


class Filed(Contract):
    """What one event adds to a client's record."""

    user_id: str
    team: str
    conversation_id: str
    at: datetime
    by: str | None = None


class ClientNote(Filed):
    note_id: str
    text: str


class ClientChange(Filed):
    """The fields that a member of staff changed. An empty one was cleared."""

    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    owner: str | None = None
    status: str | None = None
    next_date: str | None = None
    reminded: str | None = None
    """The `waitId` of a reminder that they followed up."""
    corrects: dict[str, str] | None = None
    """What the client had given."""


class Reminder(Filed):
    wait_id: str
    until: datetime
    """When the client is reminded."""
    content: str
    consent: str
    """The user's own words of agreement."""
    status: str = "scheduled"
    """`scheduled`, `withdrawn`, `due` (staff should make sure that it arrived) or `followed_up`."""


class Reminders(Contract):
    reminders: list[Reminder]


class Lead(Contact):
    """A contact, with what is known about the user now. `consent` is empty if staff made the lead themselves."""

    profile: Json = Field(default_factory=dict)
    assessment: str | None = None
    assessment_outdated: bool = False
    """There is an assessment, and facts have changed since. Only the client's own record then has its text."""
    paid: bool = False
    owner: str | None = None
    status: str = "new"
    """`new`, `contacted`, `qualified`, `won` or `lost`."""
    next_date: str | None = None
    """YYYY-MM-DD: when staff mean to act next."""
    reminder: Reminder | None = None
    """One that is due, or else the one that is scheduled."""


class Leads(Contract):
    leads: list[Lead]
    """Newest first."""
    next: int | None = None
    """The `offset` of the following page, if there is one."""


class Payment(Contract):
    payment_id: str
    user_id: str
    team: str
    conversation_id: str
    """The one whose log records it."""
    product: str
    amount: int
    """In the currency's smallest unit."""
    currency: str
    created_at: datetime
    status: Literal["open", "expired", "paid"] = "open"
    url: str | None = None
    """Absent for a payment that was made without a link."""
    session_id: str | None = None
    """Stripe's id of the link."""
    expires_at: datetime | None = None
    paid_at: datetime | None = None
    by: str | None = None
    """The provider, or the operator who recorded it."""
    repeats: str | None = None
    """The id of an earlier payment for the same product: the user may be owed a refund."""
    close_problem: str | None = None
    """Why its link could not be closed, and can take money until it expires: `refused`, `no_key` or `paying`."""


class Payments(Contract):
    payments: list[Payment] = Field(default_factory=list)
    """Newest first."""
    next: int | None = None
    """The `offset` of the following page, if there is one."""


class ClientRecord(Contract):
    """All that the firm knows of a user, in the teams that the reader may see. Lists are newest first."""

    user_id: str
    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    facts: list[Fact] | None = None
    """Absent while the memory service is down."""
    assessment: Fact | None = None
    leads: list[Lead]
    """One for each team."""
    reminders: list[Reminder]
    payments: list[Payment]
    conversations: list[ConversationSummary]
    notes: list[ClientNote]
    changes: list[ClientChange]


class ClientNames(Contract):
    names: dict[str, str]
    """By user id: the name, or else a contact. A user of whom neither is known is left out."""


class Notification(Contract):
    """The body of the firm's webhook."""

    id: str
    """The same each time that this notification is sent."""
    type: Literal["lead_recorded", "handover_requested", "approval_requested", "payment_recorded", "reminder_due"]
    """A webhook is sent `reminder_due` only if it is set to take it."""
    at: datetime
    team: str
    user_id: str
    conversation_id: str
    event: Json
    """As the log has it."""
    lead: Lead | None = None
    """Present if the user has agreed to be contacted."""
    sender: dict[str, str] | None = None
    """For a conversation in a chat app: its `channel`, and the `name` and `phone` that the app gave."""


class RefusedNotification(Filed):
    channel: str
    about_seq: int
    """The event that it told of."""
    about_type: str | None = None
    reason: str | None = None
    """Absent once staff have had it sent again."""


class ChannelStatus(Contract):
    name: str
    waiting: int
    """Commits of the log that are not yet delivered."""


class Channels(Contract):
    channels: list[ChannelStatus]
    refused: list[RefusedNotification] = Field(default_factory=list)
    """Turned down for good in the last 30 days, and not sent again since. Newest first."""
