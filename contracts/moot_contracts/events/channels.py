"""Chat apps, such as WhatsApp and WeChat, that carry a conversation."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from moot_contracts.events.envelope import Event, FollowedUp
from moot_contracts.subjects import FOLLOW_UP, Address

LIMITS = ("rate_limited", "spending_limit")
"""A message that is refused for one of these goes to the staff's inbox instead of to the team."""


class ChannelEvent(Event):
    channel: str
    """`whatsapp` or `wechat`."""


class ChannelReceived(ChannelEvent):
    """The user wrote in their chat app, which opens its reply window. What that led to is in the same commit."""

    type: Literal["channel_received"] = "channel_received"
    message_id: str
    contact_id: str
    """The platform's lasting name for the user."""
    reply_to: str
    """Their address on the platform."""
    sent_at: datetime
    """By the platform's clock."""
    window_ends_at: datetime | None = None
    most_replies: int | None = None
    """In that window, if the platform counts them."""
    language: str
    refused: str | None = None
    """Why the team was not given all of it, such as `unsupported`, `too_large` or `spending_limit`."""
    content: str | None = None
    """Its text, if that was refused."""

    def address(self) -> Address | None:
        return FOLLOW_UP if self.refused in LIMITS else None


class ChannelNotice(ChannelEvent):
    """What the channel itself has to tell the user."""

    type: Literal["channel_notice"] = "channel_notice"
    kind: str
    """`notice` for the firm's own, which the user accepts by writing again. Or why a message was refused."""
    content: str


class DeliveryStarted(ChannelEvent):
    """One message of the chat app is about to be sent. Another try has the same id, and no content."""

    type: Literal["delivery_started"] = "delivery_started"
    delivery_id: str
    order: int
    """The `seq` of the event that the sender was given. Whoever is given it next may try again at once."""
    message_seqs: list[int] = Field(default_factory=list)
    """The events whose messages it carries."""
    cut_at: int | None = None
    """The last of them goes on from this character, in the next delivery."""
    text: str | None = None
    buttons: dict[str, str] | None = None
    """Their titles, by id."""
    template: bool | None = None
    """It is the firm's template, which only says that these messages wait."""
    replaces: str | None = None
    """The delivery that the platform turned back, and that this one repeats."""


class DeliveryAccepted(ChannelEvent):
    """The platform took the message. It may still report a failure."""

    type: Literal["delivery_accepted"] = "delivery_accepted"
    delivery_id: str
    platform_id: str


class DeliveryFailed(ChannelEvent, FollowedUp):
    """A message did not reach the user's chat app, so staff must know."""

    type: Literal["delivery_failed"] = "delivery_failed"
    message_seq: int
    """The event that holds the message, or that begins it."""
    excerpt: str
    """The start of the message."""
    code: str
    """`outside_window` and `message_limit`: it is kept, and sent when the user next writes. `unavailable`: it is still
    being tried. `refused` and `undeliverable`: it is given up."""
    reason: str
    """For staff, with the platform's own words."""
    delivery_id: str | None = None
    """Absent if it was not tried."""
