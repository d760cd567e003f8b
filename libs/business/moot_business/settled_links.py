"""Once a product is paid for, no conversation of that user offers a link for it any more."""

import contextlib
from functools import partial

from moot_bus.errors import Refused
from moot_business.records import read_payments
from moot_contracts import subjects
from moot_contracts.base import Json
from moot_contracts.events import PaymentLinkSettled
from moot_log.listing import conversations_of
from moot_log.log import Log
from moot_log.outbox import sending

_CONSUMER = "payments~settle"


def settling_links(log: Log) -> contextlib.AbstractAsyncContextManager[None]:
    return sending(log, _CONSUMER, _sales, partial(_settle, log), at_once=4, to=subjects.FOLLOW_UP)


def _sales(commit: list[Json]) -> list[Json]:
    # A link too, since one may be shown in the moment that another conversation records the payment.
    return [record for record in commit if record["type"] in ("payment_recorded", "payment_link_created")]


async def _settle(log: Log, sale: Json) -> None:
    if not (user_id := (await log.first_event(sale["conversationId"])).get("userId")):
        return
    if any((each.product, each.status) == (sale["product"], "paid") for each in await read_payments(log.bus, user_id)):
        for each in await conversations_of(log.bus, user_id):
            await _settle_in(log, each.conversation_id, sale["product"])


async def _settle_in(log: Log, conversation_id: str, product: str) -> None:
    offered: set[str] = set()
    async for record in log.read(conversation_id):
        if record["type"] == "payment_link_created" and record["product"] == product:
            offered.add(record["paymentId"])
        elif record["type"] in ("payment_recorded", "payment_link_settled"):
            offered.discard(record["paymentId"])
    if offered:
        with contextlib.suppress(Refused):  # It was erased meanwhile.
            async with log.open(conversation_id) as conversation:
                await conversation.append(lambda _: [PaymentLinkSettled(payment_id=each) for each in offered])
