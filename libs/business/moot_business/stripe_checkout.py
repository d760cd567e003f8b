"""Stripe Checkout. The SDK is slow to import, so only a process that uses it does."""

import asyncio
import contextlib
import importlib
import json
import logging
import re
from collections.abc import AsyncIterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from moot_bus.errors import Unavailable
from moot_business.contracts import Payment
from moot_business.settings import StripeSettings

if TYPE_CHECKING:
    from stripe.checkout import SessionService
    from stripe.params.checkout import SessionCreateParams

logger = logging.getLogger("moot.payments")


def is_configured() -> bool:
    return StripeSettings.read().stripe_secret_key is not None


async def open_link(payment: Payment, idempotency_key: str, local_url: str | None = None) -> Payment:
    """The payment with a link. The same key gives the same link again.

    Stripe must be told where the payer goes afterwards. `local_url` is this stack's own, for when none is set.
    """
    settings = StripeSettings.read()
    if not (return_url := settings.stripe_return_url or settings.public_url or local_url):
        logger.error("Stripe needs an address to send a payer back to: set MOOT_PUBLIC_URL or MOOT_STRIPE_RETURN_URL")
        raise Unavailable("The payment provider", "it is not fully set up, and nobody was charged")
    request: SessionCreateParams = {
        "mode": "payment",
        "line_items": [
            {
                "quantity": 1,
                "price_data": {
                    "currency": payment.currency,
                    "unit_amount": payment.amount,
                    "product_data": {"name": payment.product},
                },
            }
        ],
        "allowed_payment_method_types": ["card", "alipay", "wechat_pay"],
        "payment_method_options": {"wechat_pay": {"client": "web"}},
        "client_reference_id": payment.payment_id,
        "success_url": return_url,
    }
    async with _sessions() as sessions:
        session = await sessions.create_async(request, {"idempotency_key": idempotency_key})
    expires_at = datetime.fromtimestamp(session.expires_at, UTC)
    return payment.model_copy(update={"url": session.url, "session_id": session.id, "expires_at": expires_at})


def stripe_id(payment: Payment) -> str | None:
    """Of its link. The events of 0.1.0 have it only as the last part of the link's path."""
    return payment.session_id or urlsplit(payment.url or "").path.rpartition("/")[2] or None


async def close_link(payment: Payment) -> Literal["closed", "paid", "paying", "refused", "no_key"]:
    """Stop a link from taking money, and say what became of it. It expires by itself within a day."""
    if not (session_id := stripe_id(payment)):
        return "closed"
    if not is_configured():
        return "no_key"
    try:
        async with _sessions() as sessions:
            import stripe

            try:
                session = await sessions.expire_async(session_id)
            except stripe.InvalidRequestError:  # Only an open one can be closed.
                session = await sessions.retrieve_async(session_id)
    except Unavailable:
        return "refused"
    if session.status == "complete":
        return "paid" if session.payment_status == "paid" else "paying"
    return "closed" if session.status == "expired" else "refused"


async def try_key() -> None:
    """One request that changes nothing. Raises Unavailable, whose cause is Stripe's own error."""
    async with _sessions() as sessions:
        await sessions.list_async({"limit": 1})


def paid_session(body: bytes, signature: str | None, secret: str) -> str | None:
    """The id of the link that a webhook's event says is paid, if any. Raises ValueError unless Stripe sent it."""
    import stripe

    try:
        stripe.WebhookSignature.verify_header(body, signature, secret, stripe.Webhook.DEFAULT_TOLERANCE)
    except (stripe.SignatureVerificationError, TypeError) as error:  # TypeError: a signature that is not ASCII
        raise ValueError("the signature is wrong") from error
    match json.loads(body):
        case {
            "type": "checkout.session.completed" | "checkout.session.async_payment_succeeded",
            "data": {"object": {"id": str(session_id), "payment_status": "paid"}},
        }:
            return session_id
    return None


def own_reference(body: bytes) -> str | None:
    """The payment's id in an event about a paid link, if it has the form that Moot gives one."""
    reference = str(json.loads(body)["data"]["object"].get("client_reference_id"))
    return reference if re.fullmatch("pay_[0-9a-f]{20}", reference) else None


@contextlib.asynccontextmanager
async def _sessions() -> AsyncIterator["SessionService"]:
    # In a thread, so that the worker's other turns keep streaming meanwhile.
    await asyncio.to_thread(importlib.import_module, "stripe.checkout._session_service")
    import stripe

    stripe.enable_telemetry = False  # It would keep an id of this machine in the home folder, and send it.
    http, settings = stripe.AIOHTTPClient(timeout=8), StripeSettings.read()
    client = stripe.StripeClient(
        settings.stripe_secret_key or "",
        base_addresses={"api": settings.stripe_base_url or stripe.DEFAULT_API_BASE},
        http_client=http,
        max_network_retries=2,
    )
    try:
        yield client.v1.checkout.sessions
    except stripe.StripeError as error:
        # Stripe's message is for the firm: it can quote part of the key, and a model would repeat it to the user.
        logger.warning("a request to Stripe failed: %s", " ".join(str(error).split()))
        raise Unavailable("The payment provider", "the request failed, and nobody was charged") from error
    finally:
        await http.close_async()  # type: ignore[no-untyped-call]
