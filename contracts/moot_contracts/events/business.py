"""What a firm runs a team for: leads, what staff keep about a client, and payments."""

from datetime import datetime
from typing import Literal

from moot_contracts.events.envelope import Event, FollowedUp


class LeadRecorded(FollowedUp):
    """The user agreed to be contacted."""

    type: Literal["lead_recorded"] = "lead_recorded"
    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    note: str | None = None
    consent: str
    """The user's own words of agreement."""


class ForStaff(FollowedUp):
    """About the client, not part of the conversation. The gateway shows it only to staff."""

    visibility: str = "staff"


class ClientNoted(ForStaff):
    """A note by a member of staff. A later one with the same id and author replaces it, and an empty one removes it."""

    type: Literal["client_noted"] = "client_noted"
    note_id: str
    text: str


class ClientChanged(ForStaff):
    """Staff changed these fields. One that is absent stays as it was, and an empty one is cleared."""

    type: Literal["client_changed"] = "client_changed"
    name: str | None = None
    wechat: str | None = None
    phone: str | None = None
    email: str | None = None
    owner: str | None = None
    status: str | None = None
    next_date: str | None = None
    """YYYY-MM-DD."""
    reminded: str | None = None
    """The `waitId` of a reminder that staff have followed up."""
    corrects: dict[str, str] | None = None
    """What the client had given for those fields. A correction stands until they give something else."""


class NotificationRefused(ForStaff):
    """The firm's mail server or webhook turned a notification down for good, so it is not tried again."""

    type: Literal["notification_refused"] = "notification_refused"
    channel: str
    about_seq: int
    about_type: str
    reason: str


class NotificationRetried(ForStaff):
    """Staff asked for a refused notification to be sent again."""

    type: Literal["notification_retried"] = "notification_retried"
    channel: str
    about_seq: int


class PaymentLink(FollowedUp):
    payment_id: str
    product: str
    url: str
    amount: int
    """In the currency's smallest unit."""
    currency: str
    expires_at: datetime
    session_id: str | None = None
    """The payment provider's id of the link."""


class PaymentLinkCreated(PaymentLink):
    """Where the user can pay."""

    type: Literal["payment_link_created"] = "payment_link_created"


class PaymentRecorded(FollowedUp):
    """The user has paid."""

    type: Literal["payment_recorded"] = "payment_recorded"
    payment_id: str
    product: str
    amount: int
    currency: str
    by: str
    """The provider, or the operator who recorded it."""
    repeats: str | None = None
    """The id of an earlier payment for the same product: the user may be owed a refund."""


class PaymentLinkSettled(Event):
    """A link that this conversation showed is no longer needed: its product was paid for elsewhere."""

    type: Literal["payment_link_settled"] = "payment_link_settled"
    payment_id: str


class PaymentLinkClosing(FollowedUp):
    """The provider was asked to close a link."""

    type: Literal["payment_link_closing"] = "payment_link_closing"
    payment_id: str
    product: str
    problem: str | None = None
    """Why it can still take money: `refused`, `no_key` or `paying`. Absent: it is closed."""
