"""Sending a conversation's messages, one at a time and in order. Each try is in the log before it is made.

Whoever starts a delivery goes on until nothing waits. If that process dies, the outbox gives its event to another.

WhatsApp's API cannot recognise a repeat, so a message whose answer was lost may be shown twice, unless Meta's status
webhook comes first. On WeChat a repeat has the same `msgid`, and Moot relies on WeCom to refuse it. Meta does not
promise to show messages in the order in which it took them.
"""

import contextlib
from collections.abc import AsyncIterator
from datetime import timedelta
from functools import partial

from moot_bus.errors import Refused, Unavailable
from moot_channels.adapter import MESSAGE_LIMIT, OUTSIDE_WINDOW, Channel, Outgoing, Undelivered
from moot_channels.composing import compose
from moot_channels.ledger import Delivery, Ledger
from moot_channels.ledgers import Ledgers
from moot_channels.messages import SETTLING
from moot_channels.outcomes import excerpt_of, record_outcome
from moot_contracts.base import Json, now
from moot_contracts.events import DeliveryFailed, DeliveryStarted
from moot_contracts.subjects import key_of
from moot_log.conversation import Conversation
from moot_log.draft import Draft
from moot_log.log import Log
from moot_log.outbox import NotYet, sending

TELL_STAFF_AFTER = timedelta(minutes=1)
_ABANDONED_AFTER = timedelta(minutes=1)
"""Longer than any request to a platform may take."""
_TEMPLATE_EVERY = timedelta(hours=24)
_AT_ONCE = 32
_WAKING = SETTLING | {"channel_received", "delivery_failed"}


@contextlib.asynccontextmanager
async def delivering(log: Log, channel: Channel) -> AsyncIterator[None]:
    await (ledgers := Ledgers(log, channel)).start()

    def select(commit: list[Json]) -> list[Json]:
        return [each for each in commit if each["type"] in _WAKING and ledgers.carries(each["conversationId"])][-1:]

    async with sending(log, f"channel~{channel.name}", select, _Sender(log, channel, ledgers).drain, at_once=_AT_ONCE):
        yield


class _Sender:
    def __init__(self, log: Log, channel: Channel, ledgers: Ledgers) -> None:
        self._log, self._channel, self._ledgers = log, channel, ledgers

    async def drain(self, record: Json) -> None:
        async with self._log.open(record["conversationId"]) as conversation:
            if conversation.state.seq < record["seq"]:
                raise NotYet("the replica that was read lags")
            try:
                while events := await self._ledgers.write(conversation, partial(self._next, conversation.id, record)):
                    if isinstance(started := events[0], DeliveryStarted):
                        await self._try(conversation, started.delivery_id)
            except Refused:
                if not conversation.state.erased:
                    raise

    def _next(self, conversation_id: str, record: Json, ledger: Ledger, draft: Draft) -> None:
        delivery_id = key_of(f"{conversation_id} {record['id']} {ledger.channel_seq}")
        start = partial(DeliveryStarted, channel=self._channel.name, order=record["seq"])
        if flying := ledger.in_flight:
            if flying.last_try.order != record["seq"] and now() - flying.last_try.at < _ABANDONED_AFTER:
                raise NotYet("an earlier message is being sent")
            draft.add(start(delivery_id=flying.start.delivery_id))
        elif code := ledger.why_closed(now()):
            self._hold(ledger, draft, code, start(delivery_id=delivery_id))
        elif ledger.returned:
            first = ledger.returned[0].start
            same = {"text": first.text, "buttons": first.buttons, "message_seqs": first.message_seqs}
            draft.add(start(delivery_id=delivery_id).model_copy(update=same | {"replaces": first.delivery_id}))
        # Where replies are counted, the notice shares one with the first answer.
        elif any(each.kind != "notice" or ledger.rules.messages is None for each in ledger.waiting):
            is_last = ledger.used + 1 == ledger.rules.messages
            bubble = compose(ledger.waiting, ledger.rules, ledger.language, is_last=is_last)
            draft.add(start(delivery_id=delivery_id, **vars(bubble)))

    def _hold(self, ledger: Ledger, draft: Draft, code: str, start: DeliveryStarted) -> None:
        """The messages wait for the user to write. A template asks them to, or else staff are told."""
        news = [each for each in ledger.waiting if each.seq not in ledger.reported]
        if not (news := [each for each in news if each.kind not in ("notice", "courtesy")]):
            return
        if code == OUTSIDE_WINDOW and ledger.rules.has_template:
            if ledger.template is None or now() - ledger.template.start.at > _TEMPLATE_EVERY:
                draft.add(start.model_copy(update={"template": True, "message_seqs": [each.seq for each in news]}))
                return
            if not ledger.template.has_failed:
                return
        hours = ledger.rules.window // timedelta(hours=1)
        limit = f"{ledger.rules.messages} replies" if code == MESSAGE_LIMIT else f"replies for only {hours} hours"
        reason = f"{self._channel.title} allows {limit} after the client's last message."
        for message in news:
            excerpt = excerpt_of(message.text[message.sent :])
            draft.add(
                DeliveryFailed(
                    channel=self._channel.name, message_seq=message.seq, excerpt=excerpt, code=code, reason=reason
                )
            )

    async def _try(self, conversation: Conversation, delivery_id: str) -> None:
        ledger = await self._ledgers.read(conversation)
        delivery, outcome = ledger.deliveries[delivery_id], partial(record_outcome, self._channel, delivery_id)
        try:
            platform_id = await self._channel.send(_outgoing(ledger, delivery))
        except Undelivered as refusal:
            await self._ledgers.write(conversation, partial(outcome, refusal))
        except Unavailable as error:
            waited = now() - delivery.start.at
            is_given_up = waited > ledger.rules.window
            if waited >= TELL_STAFF_AFTER:
                failure = Undelivered("undeliverable" if is_given_up else "unavailable", str(error))
                await self._ledgers.write(conversation, partial(outcome, failure))
            if not is_given_up:
                raise
        else:
            await self._ledgers.write(conversation, partial(outcome, platform_id))


def _outgoing(ledger: Ledger, delivery: Delivery) -> Outgoing:
    assert ledger.latest
    start, latest = delivery.start, ledger.latest
    return Outgoing(
        start.delivery_id, latest.contact_id, latest.reply_to, ledger.language, start.text, start.buttons or {}
    )
