"""The tools that the plug-in gives every team: recording a lead, and selling the firm's product."""

import contextlib
import re
import unicodedata
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from moot_agents import ToolContext, ToolFailed, tool
from moot_agents.plugins import record_once, require_conversation, require_own_words
from moot_bus.errors import MootError, Unavailable
from moot_business import stripe_checkout as stripe
from moot_business.contracts import Payment
from moot_business.firm import Firm
from moot_business.money import money, smallest_units
from moot_contracts.base import Json, now
from moot_contracts.events import LeadRecorded, PaymentLinkCreated, PaymentLinkReserved
from moot_contracts.subjects import key_of
from moot_contracts.text import clean


class Details(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    consent: str = Field(min_length=1, max_length=1000, description="The user's own words of agreement.")
    name: str | None = Field(None, max_length=200)
    wechat: str | None = Field(None, max_length=100)
    phone: str | None = Field(None, max_length=100)
    email: str | None = Field(None, max_length=254)
    note: str | None = Field(None, max_length=2000, description="What a colleague needs for the first call.")

    @field_validator("wechat", "phone", "email")
    @classmethod
    def _half_width(cls, value: str | None) -> str | None:
        return unicodedata.normalize("NFKC", value) if value else None

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not (self.wechat or self.phone or self.email):
            raise ValueError("give at least one of wechat, phone and email: ask the user for one")
        if self.phone and len(re.findall(r"\d", self.phone)) < 7:
            raise ValueError("the phone number is too short: ask the user for the whole number")
        if self.email and not re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", self.email):
            raise ValueError("the email address is not one: ask the user to check it")
        return self


@tool(idempotent=True)
async def record_lead(ctx: ToolContext, details: Details) -> Json:
    """Record how the firm may contact this user, and tell the firm. Only after the user has agreed to be contacted.

    Copy the details exactly as they gave them. To correct or add one, call it again.
    """
    require_conversation(ctx)
    await require_own_words(ctx, details.consent)
    given = clean({name: value for name, value in details if value})
    await record_once(ctx, LeadRecorded(**given))
    return {"recorded": given}


def _can_sell(firm: Firm) -> bool:
    if not (firm.price and firm.product and stripe.is_configured()):
        return False
    _amount(firm)  # A price that cannot be charged stops the team from loading, rather than a user from paying.
    return True


@tool(idempotent=True, offered=_can_sell, timeout_s=40)
async def create_payment_link(ctx: ToolContext) -> Json:
    """Give the user a link to pay for the firm's product by card, Alipay or WeChat Pay, once they want to buy it.

    It returns the user's open link if they have one, and says so if they have already paid.
    """
    # Not imported with the module, which every load of a team reads.
    from moot_business.payments import remember_payment, standing
    from moot_business.records import read_payments

    require_conversation(ctx)
    bus = await ctx.runtime.connect()
    if (payment := standing(await read_payments(bus, ctx.user_id), str(ctx.firm.product))) is None:
        ours = await _open_link(ctx)
        await ctx.runtime.write(lambda draft: draft.add(PaymentLinkReserved(**_link(ours))))
        payment = standing(await read_payments(bus, ctx.user_id), ours.product)
        if payment is None:
            raise ToolFailed("The link expired at once. Try again.")
        if payment.payment_id != ours.payment_id:
            # Another conversation came first, and nobody has seen this link.
            await stripe.close_link(ours)
    sale = {"product": payment.product, "price": money(payment.amount, payment.currency)}
    if payment.status == "paid":
        return sale | {"status": "paid", "note": "The user has already paid for this, so there is no link."}
    await record_once(ctx, link := PaymentLinkCreated(**_link(payment)))
    with contextlib.suppress(MootError):
        await remember_payment(bus, payment)
    expires_at = link.expires_at.astimezone(ctx.now.tzinfo).isoformat(timespec="minutes")
    return sale | {"status": "open", "url": link.url, "expiresAt": expires_at}


def _link(payment: Payment) -> Json:
    return payment.model_dump(
        include={"payment_id", "product", "url", "amount", "currency", "expires_at", "session_id"}
    )


async def _open_link(ctx: ToolContext) -> Payment:
    payment = Payment(
        payment_id=f"pay_{key_of(ctx.idempotency_key)[:20]}",
        user_id=ctx.user_id,
        team=ctx.team,
        conversation_id=ctx.conversation_id,
        product=str(ctx.firm.product),
        amount=_amount(ctx.firm),
        currency=ctx.firm.currency.lower(),
        created_at=now(),
    )
    try:
        return await stripe.open_link(payment, ctx.idempotency_key)
    except Unavailable as error:
        raise ToolFailed(f"{error}.") from error


def _amount(firm: Firm) -> int:
    """From the firm's settings, so nothing that a model says can change it."""
    try:
        return smallest_units(f"{firm.price:f}", firm.currency)
    except ValueError as error:
        raise MootError(f"the firm's price cannot be charged: {error}") from error
