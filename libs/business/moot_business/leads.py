"""Reading leads. Profile and assessment come from memory each time, so what a user has deleted is gone here too."""

import asyncio
from collections.abc import Collection
from datetime import timedelta

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_business.contracts import DETAILS, Contact, Filed, Lead, Reminder
from moot_business.details import details_of, facts_of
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
    opened = log or Log(bus)

    async def leads_of(user: str, records: Records) -> list[Lead]:
        if not (contacts := [each for each in contacts_in(records) if team in (None, each.team)]):
            return []
        if (facts := await facts_of(bus, user, within)) is None and needs_memory:
            raise Unavailable("memory")
        details, reminders = await details_of(bus, user, records, within, facts), await with_status(opened, records)
        return [lead_of(each, records, details, facts or [], reminders) for each in contacts]

    users = [*(await read_records(bus, KINDS, [user_id] if user_id else None, within)).items()]
    leads: list[Lead] = []
    for start in range(0, len(users), _READ_AT_ONCE):
        for found in await asyncio.gather(*(leads_of(*each) for each in users[start : start + _READ_AT_ONCE])):
            leads += found
    return sorted(leads, key=lambda lead: lead.recorded_at, reverse=True)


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
