"""Telling the firm. Each channel has an outbox of its own."""

import contextlib
import logging
from collections.abc import AsyncIterator, Collection
from datetime import timedelta
from functools import partial
from operator import attrgetter
from typing import Protocol

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.webhooks import Rejected
from moot_business.contracts import ChannelStatus, Notification, RefusedNotification
from moot_business.leads import read_leads
from moot_business.notifications.channels import Email, Webhook
from moot_business.records import read_records
from moot_business.settled_links import settling_links
from moot_contracts import subjects
from moot_contracts.base import Json, now
from moot_contracts.events import Event, NotificationRefused, NotificationRetried
from moot_log.cursor import consumer_progress
from moot_log.log import Log
from moot_log.outbox import sending

logger = logging.getLogger("moot.notifications")

_SHOWN_FOR = timedelta(days=30)
_SENT_AT_ONCE = 4
_CONSUMER = "notify~"
_SENDER = ("channel", "name", "phone")


class Channel(Protocol):
    name: str

    async def send(self, notification: Notification) -> None:
        """Raises Unavailable unless it was delivered: Rejected, if it never will be as things are."""


def configured_channels() -> list[Channel]:
    return [channel for channel in (Webhook.from_settings(), Email.from_settings()) if channel]


@contextlib.asynccontextmanager
async def job(log: Log) -> AsyncIterator[None]:
    async with notifying(log, configured_channels()), settling_links(log):
        yield


@contextlib.asynccontextmanager
async def notifying(log: Log, channels: list[Channel]) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as running:
        for channel in channels:
            send, consumer = partial(_notify, log, channel), _CONSUMER + channel.name
            await running.enter_async_context(
                sending(log, consumer, _for_the_firm, send, at_once=_SENT_AT_ONCE, to=subjects.FOLLOW_UP)
            )
        yield


async def channel_status(bus: Bus, channels: list[Channel]) -> list[ChannelStatus]:
    """Of these channels, and of any that a follow-up service with other settings is sending to."""
    consumers = await consumer_progress(bus)
    pulled = [name.removeprefix(_CONSUMER) for name, each in consumers.items() if each.is_pulled and _CONSUMER in name]
    waiting = {name: each.unacknowledged for name, each in consumers.items()}
    names = dict.fromkeys([*(each.name for each in channels), *pulled])
    return [ChannelStatus(name=name, waiting=waiting.get(_CONSUMER + name, 0)) for name in names]


async def _notify(log: Log, channel: Channel, record: Json) -> None:
    conversation_id = record["conversationId"]
    if record["type"] == "notification_retried":
        seq = record["aboutSeq"]
        found = [each async for each in log.read(conversation_id, seq - 1, seq)]
        if record["channel"] != channel.name or not found:
            return
        record = found[0]
    try:
        if notification := await _notification(log, record):
            await channel.send(notification)
    except Rejected as error:
        logger.error("%s; it is not tried again until staff ask", error, extra={"conversation_id": conversation_id})
        about = {"about_seq": record["seq"], "about_type": record["type"]}
        await _append(log, conversation_id, NotificationRefused(channel=channel.name, reason=error.cause, **about))


async def refused_notifications(log: Log, teams: Collection[str] | None) -> list[RefusedNotification]:
    """Those that can still be sent, newest first."""
    everybody = (await read_records(log.bus, ["refusal"], teams=teams)).values()
    recent = [each for records in everybody for each in records.refusals if each.at > now() - _SHOWN_FOR]
    ids = {each.conversation_id for each in recent}
    erased = {id for id in ids if (await log.last_event(id)).get("type") == "conversation_erased"}
    return sorted((each for each in recent if each.conversation_id not in erased), key=attrgetter("at"), reverse=True)


async def send_again(log: Log, teams: Collection[str] | None, by: str) -> None:
    for each in reversed(await refused_notifications(log, teams)):
        await _append(
            log, each.conversation_id, NotificationRetried(channel=each.channel, about_seq=each.about_seq, by=by)
        )


async def _append(log: Log, conversation_id: str, event: Event) -> None:
    with contextlib.suppress(Refused):  # It was erased, and there is nothing left to tell.
        async with log.open(conversation_id) as conversation:
            await conversation.append(lambda state: [event] if state.user_id else [])


def _for_the_firm(commit: list[Json]) -> list[Json]:
    return [record for record in commit if _concerns_the_firm(record, commit)]


def _concerns_the_firm(record: Json, commit: list[Json]) -> bool:
    match record["type"]:
        case "approval_requested" | "handover_requested" | "reminder_due" if subjects.is_sandbox(
            record["conversationId"]
        ):
            return False
        case "approval_requested":
            return record.get("approver") != "user"
        case "handover_requested":
            # Staff who step in unasked request and take in one commit.
            return not any(other["type"] == "handover_taken" for other in commit)
        case other:
            return other in ("lead_recorded", "payment_recorded", "reminder_due", "notification_retried")


async def _notification(log: Log, record: Json) -> Notification | None:
    async with log.open(record["conversationId"]) as conversation:
        user_id, team = conversation.state.user_id, conversation.state.team
        metadata = conversation.state.context.metadata
    if not user_id:  # erased
        return None
    sender = {name: text for name in _SENDER if isinstance(text := metadata.get(name), str)}
    return Notification(
        id=record["id"],
        type=record["type"],
        at=record["at"],
        team=team,
        user_id=user_id,
        conversation_id=record["conversationId"],
        event=record,
        lead=next(iter(await read_leads(log.bus, team, user_id, needs_memory=False, log=log)), None),
        sender=sender if "channel" in sender else None,
    )
