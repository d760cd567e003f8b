"""The tools that the plug-in gives every team: leads, renewal reminders, and selling the firm's product."""

import contextlib
from datetime import date, datetime, time
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from moot_agents import ToolContext, ToolFailed, tool
from moot_agents.plugins import record_once, require_conversation, require_own_words
from moot_bus.errors import MootError, Refused, Unavailable
from moot_business import stripe_checkout as stripe
from moot_business.contact_forms import half_width, is_email, is_phone
from moot_business.contracts import Payment
from moot_business.firm import Firm
from moot_business.money import money, smallest_units
from moot_contracts.base import Json, now
from moot_contracts.events import LeadRecorded, PaymentLinkCreated
from moot_contracts.subjects import is_sandbox, key_of
from moot_contracts.text import clean

_REMINDED_AT = time(10)


class Reachable(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, coerce_numbers_to_str=True)

    consent: str = Field(min_length=1, max_length=1000, description="The user's own words of agreement.")
    wechat: str | None = Field(None, max_length=100)
    phone: str | None = Field(None, max_length=100)
    email: str | None = Field(None, max_length=254)

    @field_validator("wechat", "phone", "email")
    @classmethod
    def _half_width(cls, value: str | None) -> str | None:
        return half_width(value) or None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if self.phone and not is_phone(self.phone):
            raise ValueError("the phone number is too short: ask the user for the whole number")
        if self.email and not is_email(self.email):
            raise ValueError("the email address is not one: ask the user to check it")
        return self


class Details(Reachable):
    name: str | None = Field(None, max_length=200)
    note: str | None = Field(None, max_length=2000, description="What a colleague needs for the first call.")

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        if not (self.wechat or self.phone or self.email):
            raise ValueError("give at least one of wechat, phone and email: ask the user for one")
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


class Renewal(Reachable):
    day: date = Field(description="When their renewal window opens, or another day that they chose.")
    stay_ends: date | None = None


@tool(idempotent=True, timeout_s=40)
async def remind_of_renewal(ctx: ToolContext, renewal: Renewal) -> Json:
    """Have the user reminded, here and by the firm, to renew their visa. Only after they have agreed to it.

    It replaces their earlier reminder. Give a wechat, phone or email unless the firm has one already.
    """
    # Not imported with the module, which every load of a team reads.
    from moot_business.reminders import can_be_reached, renewal_reminder, withdraw_reminders
    from moot_log.decisions.schedules import schedule_message
    from moot_log.log import Log

    require_conversation(ctx)
    await require_own_words(ctx, renewal.consent)
    log, consent = Log(await ctx.runtime.connect()), clean(renewal.consent)
    wait_id = f"reminder_{key_of(ctx.idempotency_key)[:20]}"
    at = datetime.combine(renewal.day, _REMINDED_AT, ctx.now.tzinfo)
    try:
        reminder = renewal_reminder(wait_id, at, renewal.stay_ends, consent, ctx.language)
    except Refused as error:
        raise ToolFailed(f"No reminder was set: {error}.") from error
    if contact := clean(renewal.model_dump(include={"wechat", "phone", "email"}, exclude_none=True)):
        await record_once(ctx, LeadRecorded(consent=consent, **contact))
    elif not await can_be_reached(log, ctx.user_id, ctx.team):
        raise ToolFailed("The user may never open this chat again: ask for a wechat, phone or email.")
    await ctx.runtime.write(lambda draft: schedule_message(draft, reminder))
    if not is_sandbox(ctx.conversation_id):
        await withdraw_reminders(log, ctx.user_id, ctx.team, but_newest=True)
    return {"day": str(renewal.day), "note": "The user can withdraw it at any time."}


@tool(idempotent=True, timeout_s=40)
async def cancel_reminder(ctx: ToolContext) -> Json:
    """Withdraw the user's renewal reminder, in whichever conversation they asked for it."""
    from moot_business.reminders import withdraw_reminders
    from moot_log.log import Log

    require_conversation(ctx)
    withdrawn = await withdraw_reminders(Log(await ctx.runtime.connect()), ctx.user_id, ctx.team)
    days = [str(each.until.astimezone(ctx.now.tzinfo).date()) for each in withdrawn]
    return {"withdrawn": days, "note": "No reminder is set now."}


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
    from moot_business.reservations import reserve_link

    require_conversation(ctx)
    bus = await ctx.runtime.connect()
    if (payment := standing(await read_payments(bus, ctx.user_id), str(ctx.firm.product))) is None:
        ours = await _open_link(ctx)
        known = await read_payments(bus, ctx.user_id)
        closed = [each.payment_id for each in known]
        payment = standing(known, ours.product) or await reserve_link(bus, ours, closed)
        if payment.status != "paid" and (payment.expires_at or now()) <= now():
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
        local_url = ctx.runtime.data.stack().get("url") if ctx.runtime.data else None
        return await stripe.open_link(payment, ctx.idempotency_key, local_url)
    except Unavailable as error:
        raise ToolFailed(f"{error}.") from error


def _amount(firm: Firm) -> int:
    """From the firm's settings, so nothing that a model says can change it."""
    try:
        return smallest_units(f"{firm.price:f}", firm.currency)
    except ValueError as error:
        raise MootError(f"the firm's price cannot be charged: {error}") from error
