"""Asking the audit service who was affected, for the gateway and the command alike."""

import csv
import io
from zoneinfo import ZoneInfo

from moot_bus.bus import Bus
from moot_contracts.search import DOCUMENT_TITLES, FIND_IMPACT, DocumentQuery, Impact, ImpactFilter, ImpactQuery
from moot_contracts.text import as_text

PAGE = 200
"""Turns. At their longest, they fit in one message."""


async def impact_page(bus: Bus, asked: ImpactFilter, teams: list[str] | None, offset: int, limit: int) -> Impact:
    query = ImpactQuery(filter=asked, teams=teams, titles=await _titles(bus, asked), offset=offset, limit=limit)
    return await bus.request(FIND_IMPACT, query, "")


async def whole_impact(bus: Bus, asked: ImpactFilter, teams: list[str] | None = None) -> Impact:
    """Each client once, by name. Those without one come last."""
    query = ImpactQuery(filter=asked, teams=teams, titles=await _titles(bus, asked), limit=PAGE)
    whole = page = await bus.request(FIND_IMPACT, query, "")
    clients = {(each.user_id, each.team): each for each in page.clients}
    while page.next is not None:
        page = await bus.request(FIND_IMPACT, query.model_copy(update={"offset": page.next}), "")
        for each in page.clients:
            client = clients.setdefault((each.user_id, each.team), each)
            # A turn that ends meanwhile pushes another from one page onto the next.
            client.turns = [*{(one.conversation_id, one.turn_id): one for one in (*client.turns, *each.turns)}.values()]
    ordered = sorted(clients.values(), key=lambda each: (not each.name, (each.name or "").casefold()))
    turns = sum(len(each.turns) for each in ordered)
    return Impact(clients=ordered, client_count=len(ordered), turn_count=turns, unknown=whole.unknown)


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
