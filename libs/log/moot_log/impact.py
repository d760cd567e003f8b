"""Asking the audit service who was affected, for the gateway and the command alike."""

import csv
import io
from zoneinfo import ZoneInfo

from moot_bus.bus import Bus
from moot_contracts.search import (
    DOCUMENT_TITLES,
    FIND_IMPACT,
    AffectedClient,
    DocumentQuery,
    Impact,
    ImpactFilter,
    ImpactQuery,
    client_of,
)
from moot_contracts.text import as_text


async def find_impact(bus: Bus, asked: ImpactFilter, teams: list[str] | None = None) -> Impact:
    """All of it. `teams` are those that the asker is limited to."""
    query = ImpactQuery(filter=asked, teams=teams, titles=await _titles(bus, asked))
    clients: dict[tuple[str, str], AffectedClient] = {}
    while True:
        page = await bus.request(FIND_IMPACT, query, "")
        for each in page.clients:
            known = clients.setdefault((client_of(each.user_id, each.turns[0].conversation_id), each.team), each)
            if known is not each:
                known.turns += each.turns
        if page.after is None:
            break
        query.after = page.after
    ordered = sorted(clients.values(), key=lambda each: (not each.name, (each.name or "").casefold()))
    turns = sum(len(each.turns) for each in ordered)
    return Impact(clients=ordered, client_count=len(ordered), turn_count=turns, unknown=page.unknown)


def as_csv(impact: Impact, timezone: str) -> bytes:
    """One turn a row, with the byte order mark that Excel needs to read UTF-8."""
    sheet, zone = io.StringIO(), ZoneInfo(timezone)
    writer = csv.writer(sheet, quoting=csv.QUOTE_ALL)
    contact, ids = ("Name", "Phone", "WeChat", "Email"), ("Team", "User id", "Conversation", "Turn")
    writer.writerow([*contact, f"Time ({timezone})", "Question", "Rested on", *ids])
    for client in impact.clients:
        reached = [as_text(each or "") for each in (client.name, client.phone, client.wechat, client.email)]
        for turn in client.turns:
            rested_on = "\n".join(f"{each.name} ({each.via})" for each in turn.rested_on)
            texts = (turn.question, rested_on, client.team, client.user_id, turn.conversation_id, turn.turn_id)
            writer.writerow([*reached, f"{turn.at.astimezone(zone):%Y-%m-%d %H:%M:%S}", *map(as_text, texts)])
    return sheet.getvalue().encode("utf-8-sig")


async def _titles(bus: Bus, asked: ImpactFilter) -> list[str]:
    """Without them, the turns of release 0.1.0 could be left out unnoticed. So if context is down, this fails."""
    if asked.document is None:
        return []
    return (await bus.request(DOCUMENT_TITLES, DocumentQuery(team=asked.team, name=asked.document), "")).titles
