"""The ways to send a notification: plain-text email, and a signed HTTP request."""

import contextlib
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from email.message import EmailMessage
from email.utils import format_datetime
from typing import TYPE_CHECKING, Self
from urllib.parse import SplitResult, quote, unquote, urlsplit

from moot_bus.errors import MootError, Unavailable
from moot_bus.webhooks import Receiver, Rejected, is_url
from moot_business.contracts import Notification
from moot_business.money import money
from moot_business.settings import ADDRESS, NotificationSettings
from moot_contracts.base import Json

if TYPE_CHECKING:
    from aiosmtplib import SMTP

_PORTS = {"smtp": 587, "smtps": 465}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_SUBJECTS = {
    "lead_recorded": "New lead",
    "handover_requested": "A user is waiting for a person",
    "approval_requested": "An action is waiting for approval",
    "payment_recorded": "Payment received",
    "reminder_due": "A client's renewal reminder is due: make sure that it reaches them",
}
_EVENT_FIELDS = ("reason", "toolName", "input", "product", "paymentId", "repeats", "by", "expiresAt", "content")
_LEAD_FIELDS = ("name", "wechat", "phone", "email", "note", "consent", "assessment", "owner")
_SECOND_PAYMENT = "Second payment for the same product: a refund may be due"


@dataclass
class Email:
    """What a user or a model wrote goes in the body only, never in a header."""

    server: SplitResult = field(repr=False)
    sender: str
    recipients: list[str]
    name: str = "email"

    @classmethod
    def from_settings(cls) -> Self | None:
        settings = NotificationSettings.read()
        if not (recipients := [*settings.notify_email]):
            return None
        if not is_url(url := settings.smtp_url or "", *_PORTS):
            example = "smtp://USER:PASSWORD@HOST:587, or smtps:// for port 465"
            raise MootError(f"to send email, set MOOT_SMTP_URL to {example}")
        # Most servers let a login send only as itself. Some have a login that is no address, such as "apikey".
        login = unquote((server := urlsplit(url)).username or "")
        senders = [*settings.notify_email_from, *filter(ADDRESS.fullmatch, [login]), *recipients]
        return cls(server, senders[0], recipients)

    @contextlib.asynccontextmanager
    async def connect(self) -> AsyncIterator["SMTP"]:
        """Encrypted and logged in, as far as the URL asks for that. Raises Unavailable: Rejected, for a 5xx answer."""
        import aiosmtplib

        server = self.server
        try:
            async with aiosmtplib.SMTP(
                hostname=server.hostname,
                port=server.port or _PORTS[server.scheme],
                username=unquote(server.username) if server.username else None,
                password=unquote(server.password or "") if server.username else None,
                use_tls=server.scheme == "smtps",
                start_tls=server.scheme == "smtp" and server.hostname not in _LOOPBACK,
                timeout=20,
            ) as client:
                yield client
        except (aiosmtplib.SMTPException, OSError) as error:
            replies = error.recipients if isinstance(error, aiosmtplib.SMTPRecipientsRefused) else [error]
            if (code := min(getattr(each, "code", 0) for each in replies)) >= 500:
                said = " ".join(getattr(replies[0], "message", "").split())[:300]
                raise Rejected("the mail server", f"it answered {code} {said}", code) from error
            raise Unavailable("the mail server", " ".join(str(error).split())) from error

    async def send(self, notification: Notification) -> None:
        message = self._compose(notification)
        async with self.connect() as client:
            refused, _ = await client.send_message(message)
        for address, reply in refused.items():
            if reply.code < 500:
                raise Unavailable("the mail server", f"it put off {address}")
        if refused:
            raise Rejected("the mail server", f"it refuses {', '.join(refused)}; the other recipients have it", 550)

    def _compose(self, notification: Notification) -> EmailMessage:
        message = EmailMessage()
        message["From"], message["To"] = self.sender, ", ".join(self.recipients)
        subject = _SECOND_PAYMENT if notification.event.get("repeats") else _SUBJECTS[notification.type]
        message["Subject"] = f"[{notification.team}] {subject}"
        message["Date"] = format_datetime(notification.at)
        message["Message-ID"] = f"<{notification.id}@{self.sender.partition('@')[2]}>"
        message["Auto-Submitted"] = "auto-generated"
        message.set_content(_body(notification), cte="quoted-printable")
        return message


def _body(notification: Notification) -> str:
    event, lead = notification.event, notification.lead
    facts = {name: event.get(name) for name in _EVENT_FIELDS}
    if notification.type == "payment_recorded":
        facts["amount"] = money(event["amount"], event["currency"])
    where = {"conversation": notification.conversation_id, "user": notification.user_id}
    if url := NotificationSettings.read().public_url:
        where["console"] = f"{url.rstrip('/')}/console#/clients/{quote(notification.user_id, safe='')}"
    contact = {name: getattr(lead, name) for name in _LEAD_FIELDS} if lead else {}
    contact = (notification.sender or {}) | {name: value for name, value in contact.items() if value}
    return "\n\n".join(filter(None, map(_lines, (facts, contact, lead.profile if lead else {}, where))))


def _lines(values: Json) -> str:
    """Further lines of a value are indented, so that they cannot pass for entries of their own."""
    entries = (
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in values.items()
        if value not in (None, "")
    )
    return "\n".join("\n    ".join(entry.splitlines()) for entry in entries)


@dataclass
class Webhook:
    receiver: Receiver
    name: str = "webhook"
    takes_reminders: bool = False

    @classmethod
    def from_settings(cls) -> Self | None:
        settings = NotificationSettings.read()
        if settings.notify_webhook_url is None:
            return None
        if not settings.notify_webhook_secret:
            raise MootError("webhooks are signed: set MOOT_NOTIFY_WEBHOOK_SECRET to a long random text")
        receiver = Receiver("the firm's webhook", settings.notify_webhook_url, settings.notify_webhook_secret)
        return cls(receiver, takes_reminders=settings.notify_webhook_reminders)

    async def send(self, notification: Notification) -> None:
        if self.takes_reminders or notification.type != "reminder_due":
            await self.receiver.post(notification.id, notification.encode())
