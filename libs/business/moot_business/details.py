"""Who a client is: what they gave, as staff have corrected it, or else what their channel or memory says."""

from collections.abc import Collection
from dataclasses import replace

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_business.contracts import DETAILS
from moot_business.records import Records
from moot_contracts.requests import RECALL_FACTS, Fact, RecallFacts
from moot_log.listing import conversations_of, saved_with
from moot_log.store import Store

_RECALL = replace(RECALL_FACTS, timeout_s=10)
_NAMING_FACTS = ("name", "full_name", "preferred_name")
_CONVERSATIONS_ASKED = 10
_LONGEST = 254


def given_details(records: Records) -> dict[str, str]:
    """What the client gave last."""
    return {name: value for each in records.contacts for name in DETAILS if (value := getattr(each, name))}


def corrected_details(records: Records) -> dict[str, str]:
    """Staff's word stands until the client gives something new. What staff cleared is empty."""
    details = given_details(records)
    given_at = {name: each.recorded_at for each in records.contacts for name in DETAILS if getattr(each, name)}
    given = dict(details)
    for change in records.changes:
        for name in DETAILS:
            is_superseded = given_at.get(name, change.at) > change.at and given[name] != (change.corrects or {}).get(
                name
            )
            if (value := getattr(change, name)) is not None and not is_superseded:
                details[name] = value
    return details


async def channel_details(bus: Bus, user_id: str, teams: Collection[str] | None) -> dict[str, str]:
    """From the metadata of their latest conversations, which a channel or the application vouches for."""
    details: dict[str, str] = {}
    for each in (await conversations_of(bus, user_id, teams))[:_CONVERSATIONS_ASKED]:
        metadata = (await Store(bus).first_event(each.conversation_id)).get("metadata") or {}
        details = {name: text for name in DETAILS if (text := _short(metadata.get(name)))} | details
    return details


async def details_of(
    bus: Bus, user_id: str, records: Records, teams: Collection[str] | None, facts: list[Fact] | None
) -> dict[str, str]:
    named = {fact.key: text for fact in facts or () if (text := _short(fact.value))}
    remembered = next(({"name": named[key]} for key in _NAMING_FACTS if key in named), {})
    # What someone says that they are called is better than a profile's nickname.
    details = await channel_details(bus, user_id, teams) | remembered | corrected_details(records)
    return {name: value for name, value in details.items() if value}


async def name_of(bus: Bus, user_id: str, records: Records, teams: Collection[str] | None) -> str | None:
    """Or else a contact."""
    if name := corrected_details(records).get("name"):
        return name
    details = await details_of(bus, user_id, records, teams, await facts_of(bus, user_id, teams, patient=False))
    return next((details[name] for name in DETAILS if name in details), None)


async def facts_of(bus: Bus, user_id: str, teams: Collection[str] | None, *, patient: bool = True) -> list[Fact] | None:
    """Newest first, with an outdated assessment. None while the memory service is down."""
    request = RecallFacts(user_id=user_id, with_outdated=True)
    try:
        found = await bus.request(_RECALL if patient else RECALL_FACTS, request, user_id)
    except Unavailable:
        return None
    return sorted(await saved_with(bus, user_id, found.facts, teams), key=lambda fact: fact.saved_at, reverse=True)


def _short(value: object) -> str:
    return " ".join(value.split())[:_LONGEST] if isinstance(value, str) else ""
