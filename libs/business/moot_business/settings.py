"""The settings of payments and notifications."""

import re
from typing import Annotated

from pydantic import BeforeValidator, Field

from moot_bus.service_settings import Settings, Switch
from moot_bus.webhooks import SigningKey, WebAddress

ADDRESS = re.compile(r"[A-Za-z0-9._%+'-]+@[A-Za-z0-9.-]+")


def _addresses(text: str) -> list[str]:
    addresses = text.replace(",", " ").replace(";", " ").split()
    if not all(map(ADDRESS.fullmatch, addresses)):
        raise ValueError("must be plain addresses with commas between, such as leads@example.com")
    return addresses


class StripeSettings(Settings):
    public_url: str | None = None
    stripe_secret_key: str | None = Field(None, repr=False)
    stripe_webhook_secret: str | None = Field(None, repr=False)
    stripe_return_url: str | None = None
    stripe_base_url: str | None = None


class NotificationSettings(Settings):
    public_url: str | None = None
    notify_webhook_url: WebAddress = Field(None, repr=False)
    notify_webhook_secret: SigningKey = Field(None, repr=False)
    notify_webhook_reminders: Switch = False
    """Off unless asked for, since a receiver that was written for 0.1.0 does not know the type."""
    notify_email: Annotated[tuple[str, ...], BeforeValidator(_addresses)] = ()
    notify_email_from: Annotated[tuple[str, ...], BeforeValidator(_addresses)] = ()
    smtp_url: str | None = Field(None, repr=False)
