"""A client's record: reading it whole, and what staff add to it."""

import asyncio
from collections.abc import Collection
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, model_validator

from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_business import leads
from moot_business.contact_forms import half_width, is_email, is_phone
from moot_business.contracts import DETAILS, ClientRecord, LeadStatus
from moot_business.details import details_of, facts_of, given_details, name_of
from moot_business.records import read_records
from moot_business.reminders import with_status
from moot_contracts.base import Incoming
from moot_contracts.events import ClientChanged
from moot_log.listing import conversations_of
from moot_log.log import Log

Line = Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]
HalfWidth = Annotated[Line, AfterValidator(half_width)]


class ForClient(Incoming):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)

    team: str | None = None
    """Whose record it goes in. Absent: that of the client's latest conversation."""


class NewClientChange(ForClient):
    """Give only the fields to change, so that a colleague's change to another stays. An empty one is cleared."""

    name: Line | None = Field(None, max_length=200)
    wechat: HalfWidth | None = Field(None, max_length=100)
    phone: HalfWidth | None = Field(None, max_length=100)
    email: HalfWidth | None = Field(None, max_length=254)
    owner: Line | None = Field(None, max_length=100)
    status: LeadStatus | None = None
    next_date: date | Literal[""] | None = None
    reminded: str | None = Field(None, min_length=1, max_length=100)
    """The `waitId` of a due reminder that has been followed up."""

    @model_validator(mode="after")
    def _usable(self) -> Self:
        if self.phone and not is_phone(self.phone):
            raise ValueError("the phone number needs at least 7 digits")
        if self.email and not is_email(self.email):
            raise ValueError("the email address must look like name@example.com")
        if all(value is None for name, value in self if name != "team"):
            raise ValueError("give at least one field to change")
        return self


class NewClientNote(ForClient):
    text: str = Field(min_length=1, max_length=10_000)
    note_id: str | None = Field(None, pattern="^[A-Za-z0-9_-]{1,64}$")
    """Choose one, and a request that is sent again adds no second note."""


async def read_client(log: Log, user_id: str, teams: Collection[str] | None) -> ClientRecord:
    """`teams` are those that the reader is limited to."""
    bus = log.bus
    conversations = await conversations_of(bus, user_id, teams)
    records = (await read_records(bus, (*leads.KINDS, "note"), [user_id], teams))[user_id]
    if not (conversations or records.contacts or records.payments or records.notes or records.changes):
        raise _unknown()
    facts = await facts_of(bus, user_id, teams)
    details, reminders = await details_of(bus, user_id, records, teams, facts), await with_status(log, records)
    return ClientRecord(
        user_id=user_id,
        **details,
        facts=facts and [fact for fact in facts if fact.kind not in ("assessment", "order")],
        assessment=leads.assessment_in(facts or []),
        leads=[leads.lead_of(each, records, details, facts or [], reminders) for each in leads.contacts_in(records)],
        reminders=reminders[::-1],
        payments=records.payments[::-1],
        conversations=conversations,
        notes=records.notes[::-1],
        changes=records.changes[::-1],
    )


async def read_names(bus: Bus, user_ids: list[str], teams: Collection[str] | None) -> dict[str, str]:
    records = await read_records(bus, ("lead", "change"), user_ids, teams)
    names = await asyncio.gather(*(name_of(bus, each, records[each], teams) for each in user_ids))
    return {user_id: name for user_id, name in zip(user_ids, names, strict=True) if name}


async def where_to_file(log: Log, user_id: str, team: str | None, teams: Collection[str] | None) -> str:
    """The client's latest conversation: being in its log, what staff add is backed up and erased with it."""
    listed = [each for each in await conversations_of(log.bus, user_id, teams) if team in (None, each.team)]
    for each in listed:
        if (await log.last_event(each.conversation_id)).get("type") not in (None, "conversation_erased"):
            return each.conversation_id
    raise _unknown(f" with a conversation in the team {team!r}" if team else " with a conversation")


async def changed_event(
    log: Log, user_id: str, change: NewClientChange, teams: Collection[str] | None
) -> ClientChanged:
    records = (await read_records(log.bus, ("lead", "reminder"), [user_id], teams))[user_id]
    if change.reminded:
        statuses = {each.wait_id: each.status for each in await with_status(log, records)}
        if statuses.get(change.reminded) != "due":
            raise Refused("conflict", f"this client has no reminder {change.reminded!r} that is due")
    fields = change.model_dump(mode="json", by_alias=False, exclude_none=True, exclude={"team"})
    corrects = {name: value for name, value in given_details(records).items() if name in DETAILS and name in fields}
    return ClientChanged(**fields, corrects=corrects or None)


def _unknown(which: str = "") -> Refused:
    return Refused("not_found", f"there is no such client{which}")
