"""The routes that the plug-in adds to the gateway."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Header, Query, Request, Response

from moot_business import client_routes
from moot_business.contracts import Channels, Leads, Payment, Payments
from moot_business.leads import page_of_leads, read_leads
from moot_business.notifications.delivery import channel_status, configured_channels, refused_notifications, send_again
from moot_business.payments import STRIPE, find_payment, record_by_hand, record_payment
from moot_business.records import read_payments
from moot_business.settings import StripeSettings
from moot_business.sheet import as_csv, as_sheet, zone_named
from moot_business.stripe_checkout import own_reference, paid_session, stripe_id
from moot_business.wording import Language
from moot_gateway.access import Admin, Shared, Staff
from moot_gateway.bodies import MAX_BODY_BYTES, read_upload
from moot_gateway.problems import HttpProblem

router = APIRouter(prefix="/v1", tags=["business"])
router.include_router(client_routes.router)

Offset = Annotated[int, Query(ge=0)]
Limit = Annotated[int | None, Query(ge=1, le=500, description="Absent: all of them.")]


@router.get("/leads", response_model_exclude_none=True)
async def list_leads(
    gateway: Shared,
    caller: Staff,
    team: str | None = None,
    user_ids: Annotated[list[str] | None, Query(alias="userId", max_length=100)] = None,
    offset: Offset = 0,
    limit: Limit = None,
    brief: Annotated[bool, Query(description="Leave out what comes from memory or a channel. Much faster.")] = False,
) -> Leads:
    """Each with the user's profile and latest assessment."""
    return await page_of_leads(gateway.log, team, user_ids, caller.teams, offset, limit, brief=brief)


@router.get("/leads.csv", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
async def export_leads(
    gateway: Shared,
    caller: Staff,
    team: str | None = None,
    language: Annotated[Language | None, Query(description="Of the headings. Absent: the API's names.")] = None,
    timezone: Annotated[str, Query(max_length=100, description="With `language`, such as Asia/Hong_Kong.")] = "",
    label: Annotated[list[str] | None, Query(description="A profile field's heading, as FIELD=WORDS.")] = None,
) -> Response:
    """The same for a spreadsheet."""
    zone, labels = zone_named(timezone), dict(each.partition("=")[::2] for each in label or ())
    leads = await read_leads(gateway.bus, team, within=caller.teams, log=gateway.log)
    headers = {"Content-Disposition": 'attachment; filename="leads.csv"', "Cache-Control": "no-store"}
    content = as_sheet(leads, language, zone, labels) if language else as_csv(leads)
    return Response(content, media_type="text/csv", headers=headers)


@router.get("/notifications", response_model_exclude_none=True)
async def list_notification_channels(gateway: Shared, caller: Staff) -> Channels:
    """The channels that are set up. A `waiting` that stays above zero means that deliveries are failing."""
    channels = await channel_status(gateway.bus, configured_channels())
    return Channels(channels=channels, refused=await refused_notifications(gateway.log, caller.teams))


@router.post("/notifications/retry", status_code=204)
async def retry_notifications(gateway: Shared, caller: Staff) -> None:
    """Send again those that were refused, once the cause is mended."""
    await send_again(gateway.log, caller.teams, caller.name)


@router.get("/payments", response_model_exclude_none=True)
async def list_payments(gateway: Shared, caller: Staff, offset: Offset = 0, limit: Limit = None) -> Payments:
    payments = [each for each in await read_payments(gateway.bus) if caller.has_team(each.team)]
    end = offset + (limit or len(payments))
    return Payments(payments=payments[offset:end], next=end if end < len(payments) else None)


@router.post("/payments/{id}/record", response_model_exclude_none=True)
async def record_payment_by_hand(id: str, gateway: Shared, caller: Admin, again: bool = False) -> Payment:
    """The firm has the money. The link is closed, and a payment that is already recorded stays as it is.

    409 if the client has paid for the product already, unless they paid `again`.
    """
    return await record_by_hand(gateway.log, await find_payment(gateway.log, id), caller.name, again=again)


@router.post("/payments/stripe", status_code=204)
async def receive_stripe_event(
    request: Request, gateway: Shared, stripe_signature: Annotated[str | None, Header()] = None
) -> None:
    """Stripe's webhook. It takes no token: the signature is the proof. Events about anything else are ignored."""
    if (secret := StripeSettings.read().stripe_webhook_secret) is None:
        raise HttpProblem(404, "not_configured", "Set MOOT_STRIPE_WEBHOOK_SECRET to receive Stripe's events.")
    body = await read_upload(request, MAX_BODY_BYTES)
    try:
        session_id = await asyncio.to_thread(paid_session, body, stripe_signature, secret)
    except ValueError as error:
        raise HttpProblem(400, "invalid_signature", "This is not a recent event with Stripe's signature.") from error
    # By Stripe's own id of the session: a payer can choose the reference of some other, cheaper checkout.
    payments = await read_payments(gateway.bus) if session_id else []
    if payment := next((each for each in payments if stripe_id(each) == session_id), None):
        await record_payment(gateway.log, payment, STRIPE)
    elif session_id and (ours := own_reference(body)) and all(each.payment_id != ours for each in payments):
        # Stripe tries again for three days, in which a lost log can be restored.
        raise HttpProblem(503, "unavailable", f"The payment {ours} is unknown here: was the log lost?")
