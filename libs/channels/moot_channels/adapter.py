"""What Moot needs of a chat app. An adapter speaks its platform's API, and knows nothing of conversations.

To add a chat app, write a class `Adapter` in `adapters/`, and list its settings in `settings.py`.
"""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from moot_bus.errors import MootError
from moot_bus.table import Table

OUTSIDE_WINDOW, MESSAGE_LIMIT = "outside_window", "message_limit"
KEPT = (OUTSIDE_WINDOW, MESSAGE_LIMIT)
"""A message that fails for these reasons is sent when the user next writes."""


@dataclass(frozen=True)
class Rules:
    """What the platform allows. Lengths are in the units of `size`."""

    window: timedelta
    """For replies, from the user's last message."""
    messages: int | None
    """Replies, likewise."""
    size: Callable[[str], int]
    text: int
    text_with_buttons: int
    buttons: int
    button_title: int
    has_styles: bool
    """Whether `*bold*` and `_italic_` are shown as such."""
    has_template: bool = False
    """Whether one is set up, to send outside the window."""


@dataclass(frozen=True)
class Contact:
    id: str
    """The platform's lasting name for the person."""
    address: str
    language: str
    """A guess, until they have written some words."""
    details: Mapping[str, str] = field(default_factory=dict)
    """For the conversation's metadata: `name`, `phone`, `wechat`."""


@dataclass(frozen=True)
class File:
    id: str
    name: str


@dataclass(frozen=True)
class Incoming:
    contact: Contact
    id: str
    sent_at: datetime
    text: str = ""
    file: File | None = None
    button: str | None = None
    unsupported: str | None = None
    """The platform's word for a kind of message that a team cannot read."""
    is_backlog: bool = False
    """It may be from before Moot had this channel, so it begins no conversation."""


class Undelivered(MootError):
    """The platform will not deliver a message. `code` is that of the event `delivery_failed`."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code


@dataclass(frozen=True)
class Receipt:
    """Later news of a message that was sent."""

    contact_id: str
    platform_id: str
    delivery_id: str | None = None
    failure: Undelivered | None = None


@dataclass(frozen=True)
class Outgoing:
    id: str
    """32 hex digits, the same in every try."""
    contact_id: str
    address: str
    language: str
    text: str | None
    """None for the template."""
    buttons: Mapping[str, str]
    """Titles, by id."""


@dataclass(frozen=True)
class Callback:
    """A request from the platform."""

    query: Mapping[str, str]
    headers: Mapping[str, str]
    body: bytes = b""


@dataclass(frozen=True)
class Inbound:
    """Where an adapter puts what arrives."""

    store: Callable[[Sequence[Incoming | Receipt]], Awaitable[None]]
    """Returns once all are in the log. Repeats change nothing."""
    table: Table
    """For the adapter's own position, under keys that begin with its name. Erasure does not look here."""


class Channel(Protocol):
    """A method raises Unavailable if a later try may work, and `Refused("forbidden")` for a forged callback."""

    name: str
    title: str
    team: str
    rules: Rules

    async def verify(self, callback: Callback, inbound: Inbound) -> str:
        """The answer to the platform's test of the callback's address."""

    async def receive(self, callback: Callback, inbound: Inbound) -> None:
        """Store what a callback brings or announces."""

    async def catch_up(self, inbound: Inbound) -> None:
        """Store what was missed, if the platform does not bring it again by itself."""

    async def describe(self, contact: Contact) -> Mapping[str, str]:
        """The details of somebody new."""

    async def download(self, file: File, max_bytes: int) -> tuple[bytes, str]:
        """Its content and name. Raises Refused: `too_large`, or `not_found`."""

    async def send(self, message: Outgoing) -> str:
        """Returns the platform's id for it. Raises Undelivered."""

    async def check(self) -> str:
        """Try the credentials without sending anything, and say whose they are."""
