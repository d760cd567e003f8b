"""Who was affected: the clients whose answers rested on a passage, a document, a tool, a model or a release."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Row, Table, exists, select, tuple_
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import tables
from moot_audit.index.rows import Client, contacts_of
from moot_audit.index.tables import among, micros
from moot_audit.index.turns import Source, Turn
from moot_audit.index.words import fold, letters
from moot_contracts.search import (
    AffectedClient,
    AffectedTurn,
    ImpactFilter,
    ImpactPage,
    ImpactQuery,
    Reliance,
    SourceKind,
    SourceNames,
    SourceQuery,
    client_of,
)

_PAGE, _MOST_NAMED, _LONGEST = 200, 5, 200
_letters = lru_cache(maxsize=10_000)(letters)


async def find_impact(connection: AsyncConnection, query: ImpactQuery) -> ImpactPage:
    asked, titles, teams = query.filter, {*map(fold, query.titles)}, query.teams
    if asked.team:
        teams = [asked.team] if teams is None or asked.team in teams else []
    fitting = {
        kind: _fitting(await _sources(connection, kind, teams), kind, name, titles)
        for kind, name in asked.named.items()
    }
    if unknown := [kind for kind, found in fitting.items() if not found]:
        return ImpactPage(unknown=unknown)

    uses, (first, *others) = tables.uses.c, fitting.values()
    order = (uses.at, uses.conversation_id, uses.turn_id)
    chosen = select(*order).where(among(uses.source_id, first), *_days(asked)).distinct().order_by(*order)
    for sources in others:
        also = tables.uses.alias().c
        same_turn = (also.conversation_id == uses.conversation_id) & (also.turn_id == uses.turn_id)
        chosen = chosen.where(exists().where(same_turn, among(also.source_id, sources)))
    if query.after:
        chosen = chosen.where(uses.at >= query.after[0], tuple_(*order) > query.after)
    page = [tuple(row) for row in await connection.execute(chosen.limit(_PAGE))]
    names = {source_id: source.name for found in fitting.values() for source_id, source in found.items()}
    clients = await _clients(connection, [(key, turn_id) for _, key, turn_id in page], names)
    return ImpactPage(clients=clients, after=page[-1] if len(page) == _PAGE else None)


async def list_sources(connection: AsyncConnection, query: SourceQuery) -> SourceNames:
    """The names that a question about impact can use."""
    sources, wanted = (await _sources(connection, query.kind, query.teams)).values(), letters(query.q)
    names = {each.document or each.cites if query.kind == "document" else each.name for each in sources}
    return SourceNames(names=sorted(each for each in names if wanted in letters(each))[query.offset :][: query.limit])


async def _sources(connection: AsyncConnection, kind: SourceKind, teams: list[str] | None) -> dict[int, Source]:
    """There are as many as the knowledge has had passages, however many conversations there are."""
    columns = tables.sources.c
    query = select(columns.source_id, *(columns[name] for name in Source._fields))
    query = query.where(columns.kind == ("passage" if kind == "document" else kind))
    rows = await connection.execute(query if teams is None else query.where(columns.team.in_(teams)))
    return {row[0]: Source(*row[1:]) for row in rows}


def _fitting(sources: dict[int, Source], kind: SourceKind, name: str, titles: set[str]) -> dict[int, Source]:
    folded, words = fold(name), letters(name)

    def fits(source: Source) -> bool:
        match kind:
            case "passage":
                return bool(words) and (words in _letters(source.name) or words in _letters(source.text))
            case "document":
                file, title = fold(source.document), fold(source.name.partition(": ")[0])
                names = (file, file.rpartition("/")[2], title, fold(source.cites))
                is_older = not file and (title in titles or fold(source.cites) == folded.rpartition("/")[2])
                return folded in names or is_older or fold(source.name).startswith(f"{folded}: ")
            case "model":
                return folded in fold(source.name)
        return name == source.name

    return {source_id: source for source_id, source in sources.items() if fits(source)}


def _days(asked: ImpactFilter) -> list[ColumnElement[bool]]:
    at, zone = tables.uses.c.at, ZoneInfo(asked.timezone)
    since = [at >= micros(datetime.combine(asked.since, time.min, zone))] if asked.since else []
    return since + ([at <= micros(datetime.combine(asked.until, time.max, zone))] if asked.until else [])


async def _clients(
    connection: AsyncConnection, keys: list[tuple[str, str]], names: dict[int, str]
) -> list[AffectedClient]:
    """Of these conversations' turns."""

    async def rows_of(table: Table) -> Sequence[Row[Any]]:
        query = select(table).where(table.c.conversation_id.in_({key for key, _ in keys}))
        return (await connection.execute(query.where(table.c.turn_id.in_({turn_id for _, turn_id in keys})))).all()

    rested: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    for use in await rows_of(tables.uses):
        if use.source_id in names:
            rested[use.conversation_id, use.turn_id].add((names[use.source_id][:_LONGEST], use.via))
    turns = {(row.conversation_id, row.turn_id): row for row in await rows_of(tables.turns)}
    owners = {key: (client_of(row.user_id, row.conversation_id), row.team) for key, row in turns.items()}
    contacts = await contacts_of(connection, {*owners.values()})
    clients: dict[Client, AffectedClient] = {}
    for key in filter(turns.__contains__, keys):
        row, turn = turns[key], Turn.model_validate_json(turns[key].data)
        if (owner := owners[key]) not in clients:
            known = {name: value or None for name, value in contacts[owner]}
            clients[owner] = AffectedClient(user_id=row.user_id, team=row.team, turns=[], **known)
        clients[owner].turns.append(
            AffectedTurn(
                conversation_id=row.conversation_id,
                turn_id=row.turn_id,
                at=turn.at,
                question=turn.question[:_LONGEST],
                rested_on=[Reliance(name=name, via=via) for name, via in sorted(rested[key])[:_MOST_NAMED]],
            )
        )
    return [*clients.values()]
