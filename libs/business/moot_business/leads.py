"""Reading leads. Profile and assessment come from memory each time, so what a user has deleted is gone here too."""

import asyncio
from collections.abc import Collection
from datetime import timedelta

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_business.contracts import DETAILS, Contact, Filed, Lead, Leads, Reminder
from moot_business.details import corrected_details, details_of, facts_of
from moot_business.records import Records, read_records
from moot_business.reminders import with_status
from moot_contracts.requests import Fact
from moot_log.log import Log

KINDS = ("lead", "payments", "change", "reminder")
"""The rows that a lead is made from."""
_PLAN = ("owner", "status", "next_date")
_READ_AT_ONCE = 8
_SAME_SAVE = timedelta(seconds=1)


async def read_leads(
    bus: Bus,
    team: str | None = None,
    user_id: str | None = None,
    *,
    needs_memory: bool = True,
    within: Collection[str] | None = None,
    log: Log | None = None,
) -> list[Lead]:
    """Newest first. Without `needs_memory`, they come with no profile or assessment while that service is down.

    `within` are the teams that the reader is limited to.
    """
    user_ids = [user_id] if user_id else None
    return (await page_of_leads(log or Log(bus), team, user_ids, within, needs_memory=needs_memory)).leads


async def page_of_leads(
    log: Log,
    team: str | None,
    user_ids: Collection[str] | None,
    within: Collection[str] | None,
    offset: int = 0,
    limit: int | None = None,
    *,
    needs_memory: bool = True,
    brief: bool = False,
) -> Leads:
    """Memory and the conversations are asked only about those on the page, and with `brief` about none."""
    everybody = await read_records(log.bus, KINDS, user_ids, within)

    async def lead(contact: Contact) -> Lead:
        user, records = contact.user_id, everybody[contact.user_id]
        if brief:
            details = {name: value for name, value in corrected_details(records).items() if value}
            return lead_of(contact, records, details, [], await with_status(log, records))
        if (facts := await facts_of(log.bus, user, within)) is None and needs_memory:
            raise Unavailable("memory")
        details = await details_of(log.bus, user, records, within, facts)
        return lead_of(contact, records, details, facts or [], await with_status(log, records))

    contacts = [each for records in everybody.values() for each in contacts_in(records) if team in (None, each.team)]
    contacts.sort(key=lambda each: (each.recorded_at, each.user_id, each.team), reverse=True)
    page, leads = contacts[offset : (end := offset + (limit or len(contacts)))], []
    for start in range(0, len(page), _READ_AT_ONCE):
        leads += await asyncio.gather(*map(lead, page[start : start + _READ_AT_ONCE]))
    return Leads(leads=leads, next=end if end < len(contacts) else None)


def contacts_in(records: Records) -> list[Contact]:
    """One for each team. A client who left none is a lead from when they ask for a reminder, or staff make a plan."""
    planned = [each for each in records.changes if any(getattr(each, name) for name in _PLAN)]
    firsts: list[Filed] = [*reversed(planned), *reversed(records.reminders)]
    contacts = [
        Contact(
            **each.model_dump(include={"user_id", "team", "conversation_id"}),
            recorded_at=each.at,
            consent=each.consent if isinstance(each, Reminder) else "",
        )
        for each in firsts
    ]
    return [*{each.team: each for each in (*contacts, *records.contacts)}.values()]


def lead_of(
    contact: Contact, records: Records, details: dict[str, str], facts: list[Fact], reminders: list[Reminder]
) -> Lead:
    changes = [each for each in records.changes if each.team == contact.team]
    plan = {name: value for each in changes for name in _PLAN if (value := getattr(each, name)) is not None}
    ours = [each for status in ("due", "scheduled") for each in reminders if each.status == status]
    assessment = assessment_in(facts)
    return Lead(
        **dict(contact) | {name: details.get(name) for name in DETAILS},
        **{name: value for name, value in plan.items() if value},
        profile={fact.key: fact.value for fact in reversed(facts) if fact.kind == "profile"},
        assessment=assessment.text if assessment and not assessment.outdated else None,
        assessment_outdated=bool(assessment and assessment.outdated),
        paid=any(each.status == "paid" and each.team == contact.team for each in records.payments),
        reminder=next((each for each in ours if each.team == contact.team), None),
    )


def assessment_in(facts: list[Fact]) -> Fact | None:
    """The latest of these facts, which are newest first."""
    assessment = next((fact for fact in facts if fact.kind == "assessment"), None)
    if assessment is None or assessment.depends_on is not None:
        return assessment
    # It does not say what it rests on, so memory cannot tell. Any later fact of the profile may bear on it.
    is_outdated = any(fact.kind == "profile" and fact.saved_at > assessment.saved_at + _SAME_SAVE for fact in facts)
    return assessment.model_copy(update={"outdated": is_outdated or None})
