"""Leads as a CSV file, with a column for each profile field and the byte order mark that Excel needs to read UTF-8."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo

from moot_bus.errors import Refused
from moot_business.contracts import Lead
from moot_business.wording import say
from moot_contracts.text import as_text

_IDS = ("team", "userId", "conversationId")
_RAW = ("recordedAt", "name", "wechat", "phone", "email", "note", "consent", "assessment", "paid", *_IDS)
_PLAN = ("owner", "status", "nextDate")
_FOR_PEOPLE = (*_RAW[:5], *_PLAN, "reminderAt", *_RAW[5:9])


def as_csv(leads: list[Lead]) -> bytes:
    """For a program: the API's names, and times in UTC."""
    fields = _profile_fields(leads)
    rows = (
        [*map(values.get, _RAW), *map(lead.profile.get, fields), *map(values.get, _PLAN)]
        for lead in leads
        for values in [lead.as_json()]
    )
    return _encode([[*_RAW, *(f"profile.{field}" for field in fields), *_PLAN], *([*map(_cell, row)] for row in rows)])


def as_sheet(leads: list[Lead], language: str, zone: tzinfo | None, labels: Mapping[str, str]) -> bytes:
    """For a person: headings in words, and times in their zone (None: this machine's). `labels` name profile fields."""
    fields, zone_name = _profile_fields(leads), zone or datetime.now().astimezone().tzname()
    headings = [say(name, language) + f" ({zone_name})" * name.endswith("At") for name in _FOR_PEOPLE]
    headings += [as_text(labels.get(field) or field.replace("_", " ").capitalize()) for field in fields]

    def cell(value: object) -> str:
        return say("yes" if value else "no", language) if isinstance(value, bool) else _cell(value)

    def row(lead: Lead) -> list[str]:
        cells = {name: cell(value) for name, value in lead.as_json().items()}
        # Without an apostrophe, so that a spreadsheet can sort and filter them as dates.
        cells |= {"nextDate": lead.next_date or "", "status": say(lead.status, language)}
        cells["recordedAt"] = f"{lead.recorded_at.astimezone(zone):%Y-%m-%d %H:%M}"
        if lead.reminder:
            cells["reminderAt"] = f"{lead.reminder.until.astimezone(zone):%Y-%m-%d %H:%M}"
        if lead.assessment_outdated:
            cells["assessment"] = say("outdated", language)
        profile = (cell(lead.profile.get(field)) for field in fields)
        return [*(cells.get(name, "") for name in _FOR_PEOPLE), *profile, *(cells[name] for name in _IDS)]

    return _encode([[*headings, *(say(name, language) for name in _IDS)], *map(row, leads)])


def zone_named(name: str | None) -> tzinfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (KeyError, ValueError, OSError):
        raise Refused("invalid_request", f"there is no time zone {name!r}: write it as Asia/Hong_Kong") from None


def _profile_fields(leads: list[Lead]) -> list[str]:
    return sorted({field for lead in leads for field in lead.profile})


def _encode(rows: Iterable[list[str]]) -> bytes:
    sheet = io.StringIO()
    csv.writer(sheet, quoting=csv.QUOTE_ALL).writerows(rows)
    return sheet.getvalue().encode("utf-8-sig")


def _cell(value: object) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)
