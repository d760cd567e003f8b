"""Payments: listing them, and the two ways in which one is recorded."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Header, Request

from moot_agents.builtin.payments_records import read_payments
from moot_agents.builtin.payments_stripe import paid_session
from moot_bus.settings import setting
from moot_contracts.business import Payment, Payments
from moot_gateway.access import Admin, Shared, Staff
from moot_gateway.bodies import MAX_BODY_BYTES, read_upload
from moot_gateway.business.payments import find_payment, record_by_hand, record_payment
from moot_gateway.problems import HttpProblem

router = APIRouter(prefix="/v1/payments", tags=["business"])


@router.get("", response_model_exclude_none=True)
async def list_payments(gateway: Shared, caller: Staff) -> Payments:
    return Payments(payments=await read_payments(gateway.bus))


@router.post("/{id}/record", response_model_exclude_none=True)
async def record_payment_by_hand(id: str, gateway: Shared, caller: Admin) -> Payment:
    """The firm has the money. The link is closed, and a payment that is already recorded stays as it is."""
    return await record_by_hand(gateway.log, await find_payment(gateway.log, id), caller.name)


@router.post("/stripe", status_code=204)
async def receive_stripe_event(
    request: Request, gateway: Shared, stripe_signature: Annotated[str | None, Header()] = None
) -> None:
    """Stripe's webhook. It takes no token: the signature is the proof. Events about anything else are ignored."""
    if (secret := setting("MOOT_STRIPE_WEBHOOK_SECRET")) is None:
        raise HttpProblem(404, "not_configured", "Set MOOT_STRIPE_WEBHOOK_SECRET to receive Stripe's events.")
    body = await read_upload(request, MAX_BODY_BYTES)
    try:
        session_id = await asyncio.to_thread(paid_session, body, stripe_signature, secret)
    except ValueError as error:
        raise HttpProblem(400, "invalid_signature", "This is not a recent event with Stripe's signature.") from error
    # By Stripe's own id of the session: a payer can choose the reference of some other, cheaper checkout.
    for payment in await read_payments(gateway.bus) if session_id else ():
        if payment.session_id == session_id:
            await record_payment(gateway.log, payment, "stripe")
