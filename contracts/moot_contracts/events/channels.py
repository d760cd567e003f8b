"""Chat apps, such as WhatsApp and WeChat, that carry a conversation."""

from typing import Literal

from moot_contracts.events.envelope import FollowedUp


class DeliveryFailed(FollowedUp):
    """A message did not reach the user's chat app, so staff must know."""

    type: Literal["delivery_failed"] = "delivery_failed"
    channel: str
    """`whatsapp` or `wechat`."""
    message_seq: int
    """The event that holds the message, or that ends it."""
    excerpt: str
    """The start of the message."""
    code: str
    """`outside_window` and `message_limit`: it is kept, and sent when the user next writes. Or `refused`,
    `undeliverable` or `unavailable`."""
    reason: str
    """For staff, with the platform's own words."""
