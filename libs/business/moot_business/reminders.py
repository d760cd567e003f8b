"""Reminders of a renewal: scheduled messages that a client has asked for. Staff follow up each one that comes due."""

from datetime import date, datetime, timedelta
from functools import partial

from moot_bus.errors import Refused
from moot_business.contracts import Reminder
from moot_business.details import details_of
from moot_business.records import Records, read_records
from moot_business.wording import say
from moot_contracts.base import now
from moot_contracts.events import MessageScheduled
from moot_log.decisions.schedules import unschedule_message
from moot_log.log import Log

_FURTHEST = timedelta(days=3660)


def renewal_reminder(wait_id: str, at: datetime, ends: date | None, consent: str, language: str) -> MessageScheduled:
    """The words are fixed, so that they are right whether a model passes them on or none does."""
    if not now() < at < now() + _FURTHEST:
        raise Refused("invalid_request", "the day of a reminder must be in the future, and within ten years")
    if ends and ends < at.date():
        raise Refused("invalid_request", "the reminder would come after the stay has ended")
    content = say("reminder", language) + (say("stay_ends", language).format(day=ends) if ends else "")
    return MessageScheduled(wait_id=wait_id, until=at, content=content, consent=consent)


async def can_be_reached(log: Log, user_id: str, team: str) -> bool:
    """Outside the page, to which a visitor may never come back."""
    records = (await read_records(log.bus, ("lead", "change"), [user_id], [team]))[user_id]
    return bool((await details_of(log.bus, user_id, records, [team], None)).keys() - {"name"})


async def scheduled_reminders(log: Log, user_id: str, team: str | None = None) -> list[Reminder]:
    records = (await read_records(log.bus, ["reminder"], [user_id], [team] if team else None))[user_id]
    return [each for each in await with_status(log, records) if each.status == "scheduled"]


async def withdraw_reminders(log: Log, user_id: str, team: str, *, but_newest: bool = False) -> list[Reminder]:
    """In whichever conversation they were set. Returns those that it withdrew."""
    found = (await scheduled_reminders(log, user_id, team))[: -1 if but_newest else None]
    for each in found:
        async with log.open(each.conversation_id) as conversation:
            await conversation.write(partial(unschedule_message, name_or_id=each.wait_id))
    return found


async def with_status(log: Log, records: Records) -> list[Reminder]:
    """One is due by the clock alone, so staff see it even if its message could not be written."""
    followed_up = {each.reminded for each in records.changes}
    for each in records.reminders:
        if each.wait_id in followed_up:
            each.status = "followed_up"
            continue
        async with log.open(each.conversation_id) as conversation:
            wait = conversation.state.waits.get(each.wait_id)
        if wait is None or (wait.end and not wait.is_due):
            each.status = "withdrawn"
        elif each.until <= now():
            each.status = "due"
    return records.reminders
