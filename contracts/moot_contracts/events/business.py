"""What a firm runs a team for: leads and payments."""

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


class PaymentLinkCreated(Event):
    """Where the user can pay."""

    type: Literal["payment_link_created"] = "payment_link_created"
    payment_id: str
    product: str
    url: str
    amount: int
    """In the currency's smallest unit."""
    currency: str
    expires_at: datetime


class PaymentRecorded(FollowedUp):
    """The user has paid."""

    type: Literal["payment_recorded"] = "payment_recorded"
    payment_id: str
    product: str
    amount: int
    currency: str
    by: str
    """The provider, or the operator who recorded it."""
