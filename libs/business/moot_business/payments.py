"""Recording a payment. Every step can be repeated, so whoever sees a failure just tries again."""

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_business.clients import where_to_file
from moot_business.contracts import Payment
from moot_business.money import money
from moot_business.records import read_payments
from moot_business.stripe_checkout import close_link
from moot_contracts.base import now
from moot_contracts.events import PaymentLinkClosing, PaymentRecorded
from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from moot_contracts.subjects import is_name, key_of
from moot_log.log import Log

STRIPE = "stripe"
"""What the log has as `by` for a payment through a link."""


def standing(payments: list[Payment], product: str) -> Payment | None:
    """The payment that makes another link unnecessary: one that was made, or else one that is open."""
    found = (each for status in ("paid", "open") for each in payments if each.status == status)
    return next((each for each in found if each.product == product), None)


async def record_payment(log: Log, payment: Payment, by: str) -> Payment:
    """The log decides who recorded it first. The user's other links for the product must not take money again."""
    for other in await _for_product(log.bus, payment):
        if other.payment_id != payment.payment_id and _may_take_money(other):
            await _close(log, other)
    recorded = await _store(log, payment, by)
    if by == STRIPE != recorded.by:
        # The link took money, although its payment had been recorded by hand.
        again = {"payment_id": f"pay_{key_of(f'{payment.payment_id} {STRIPE}')[:20]}", "status": "open"}
        await _note_closing(log, recorded, None)
        recorded = await _store(log, payment.model_copy(update=again), STRIPE)
    return recorded


async def record_by_hand(log: Log, payment: Payment, by: str, *, again: bool = False) -> Payment:
    """Money came some other way. For one that is recorded already, this only tries again to close its links."""
    earlier = standing(await _for_product(log.bus, payment), payment.product)
    if (
        earlier
        and earlier.status == "paid" != payment.status
        and earlier.payment_id != payment.payment_id
        and not again
    ):
        raise Refused(
            "conflict",
            f"this client has already paid {money(earlier.amount, earlier.currency)} for {earlier.product}"
            f" ({earlier.payment_id}). If they paid twice, use `moot payments record --again`",
        )
    if _may_take_money(payment):
        await _close(log, payment)
    return await record_payment(log, payment, by)


async def _store(log: Log, payment: Payment, by: str) -> Payment:
    if payment.status != "paid":
        paid = (each for each in await _for_product(log.bus, payment) if each.status == "paid" and not each.repeats)
        sale = payment.model_dump(include={"payment_id", "product", "amount", "currency"})
        event = PaymentRecorded(**sale, by=by, repeats=next((each.payment_id for each in paid), None))
        async with log.open(await _where_to_record(log, payment)) as conversation:
            await conversation.append(lambda state: [] if payment.payment_id in state.payments else [event])
    payment = await find_payment(log, payment.payment_id, payment.user_id)
    await remember_payment(log.bus, payment)
    return payment


async def _for_product(bus: Bus, payment: Payment) -> list[Payment]:
    return [each for each in await read_payments(bus, payment.user_id) if each.product == payment.product]


def _may_take_money(payment: Payment) -> bool:
    return bool(payment.url and (payment.status == "open" or payment.close_problem))


async def _close(log: Log, payment: Payment) -> None:
    outcome = await close_link(payment)
    await _note_closing(log, payment, None if outcome in ("closed", "paid") else outcome)
    if outcome == "paid":
        # Its webhook is late, or not set up.
        if payment.status == "paid":
            await record_payment(log, payment, STRIPE)
        else:
            await _store(log, payment, STRIPE)


async def _note_closing(log: Log, payment: Payment, problem: str | None) -> None:
    if problem != payment.close_problem:
        event = PaymentLinkClosing(payment_id=payment.payment_id, product=payment.product, problem=problem)
        async with log.open(await _where_to_record(log, payment)) as conversation:
            await conversation.append(lambda _: [event])


async def _where_to_record(log: Log, payment: Payment) -> str:
    """Money can still come after the user has deleted the link's conversation."""
    if (await log.last_event(payment.conversation_id)).get("type") != "conversation_erased":
        return payment.conversation_id
    return await where_to_file(log, payment.user_id, payment.team, None)


async def find_payment(log: Log, payment_id: str, user_id: str | None = None) -> Payment:
    for payment in await read_payments(log.bus, user_id):
        if payment.payment_id == payment_id:
            return payment
    raise Refused("not_found", f"there is no payment {payment_id!r}: `moot payments` lists them")


async def unlinked_payment(
    log: Log, conversation_id: str, product: str, amount: int, currency: str, *, again: bool = False
) -> Payment:
    """A payment that was made without a link. The same sum is the same payment, unless it was paid `again`."""
    user_id = team = ""
    if is_name(conversation_id):
        async with log.open(conversation_id) as conversation:
            user_id, team = conversation.state.user_id, conversation.state.team
    if not user_id:
        raise Refused("not_found", f"there is no conversation {conversation_id!r}: `moot leads` shows each lead's")
    paid = [each for each in await read_payments(log.bus, user_id) if (each.product, each.status) == (product, "paid")]
    for each in paid:
        if each.by != STRIPE and (each.amount, each.currency) == (amount, currency.lower()) and not again:
            return each
    name = f"{user_id} {product} {len(paid)}" if paid else f"{user_id} {product}"
    return Payment(
        payment_id=f"pay_{key_of(name)[:20]}",
        user_id=user_id,
        team=team,
        conversation_id=conversation_id,
        product=product,
        amount=amount,
        currency=currency.lower(),
        created_at=now(),
    )


async def remember_payment(bus: Bus, payment: Payment) -> None:
    """Let the team know of it, in every conversation of this user."""
    price = money(payment.amount, payment.currency)
    if payment.paid_at:
        news = f"Paid {price} on {payment.paid_at:%Y-%m-%d}."
    else:
        news = f"Not paid. A link for {price} was given, open until {payment.expires_at:%Y-%m-%d %H:%M} UTC."
    fact = NewFact(key=f"order:{payment.product}"[:200], value=news, kind="order")
    request = SaveFacts(
        user_id=payment.user_id, facts=[fact], origin="payments", conversation_id=payment.conversation_id
    )
    await bus.request(SAVE_FACTS, request, payment.user_id)
