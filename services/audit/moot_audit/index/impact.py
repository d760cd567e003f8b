"""Who was affected: the clients whose answers rested on a passage, a document, a tool, a model or a release."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Row, bindparam, func, intersect, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import tables
from moot_audit.index.rows import contacts_of
from moot_audit.index.tables import micros
from moot_audit.index.turns import Source, Turn
from moot_audit.index.words import fold, letters
from moot_contracts.search import (
    AffectedClient,
    AffectedTurn,
    Impact,
    ImpactFilter,
    ImpactQuery,
    Reliance,
    SourceKind,
    SourceNames,
    SourceQuery,
)

_MOST_NAMED, _LONGEST = 5, 200


async def find_impact(connection: AsyncConnection, query: ImpactQuery) -> Impact:
    asked, titles = query.filter, {*map(fold, query.titles)}
    teams = [each for each in query.teams or () if asked.team in (None, each)] if query.teams is not None else None
    teams = [asked.team] if teams is None and asked.team else teams
    fitting = {
        kind: _fitting(await _sources(connection, kind, teams), kind, name, titles)
        for kind, name in asked.named.items()
    }
    if unknown := [kind for kind, found in fitting.items() if not found]:
        return Impact(clients=[], client_count=0, turn_count=0, unknown=unknown)

    turns, uses = tables.turns.c, tables.uses.c
    each = [
        select(uses.conversation_id, uses.turn_id).where(_among(ids), *_days(asked)).distinct()
        for ids in fitting.values()
    ]
    used = (intersect(*each) if each[1:] else each[0]).subquery()
    chosen = used.join(
        tables.turns, (turns.conversation_id == used.c.conversation_id) & (turns.turn_id == used.c.turn_id)
    )
    by_client = select(func.count()).select_from(chosen).group_by(turns.user_id, turns.team)
    counts = (await connection.scalars(by_client)).all()
    ordered = select(tables.turns).select_from(chosen).order_by(turns.user_id, turns.team, turns.at, turns.turn_id)
    rows = (await connection.execute(ordered.offset(query.offset).limit(query.limit))).all()
    names = {source_id: source.name for found in fitting.values() for source_id, source in found.items()}
    end = query.offset + query.limit
    return Impact(
        clients=await _clients(connection, rows, names),
        client_count=len(counts),
        turn_count=sum(counts),
        next=end if end < sum(counts) else None,
    )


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
                return bool(words) and (words in letters(source.name) or words in letters(source.text))
            case "document":
                file, title = fold(source.document), fold(source.name.partition(": ")[0])
                names = (file, file.rpartition("/")[2], title, fold(source.cites))
                is_older = not file and (title in titles or fold(source.cites) == folded.rpartition("/")[2])
                return folded in names or is_older or fold(source.name).startswith(f"{folded}: ")
            case "model":
                return folded in fold(source.name)
        return name == source.name

    return {source_id: source for source_id, source in sources.items() if fits(source)}


def _among(source_ids: Collection[int]) -> ColumnElement[bool]:
    # In the statement's text, because a large document has more passages than a statement may have parameters.
    return tables.uses.c.source_id.in_(bindparam(None, [*source_ids], expanding=True, literal_execute=True))


def _days(asked: ImpactFilter) -> list[ColumnElement[bool]]:
    at, zone = tables.uses.c.at, ZoneInfo(asked.timezone)
    since = [at >= micros(datetime.combine(asked.since, time.min, zone))] if asked.since else []
    return since + ([at <= micros(datetime.combine(asked.until, time.max, zone))] if asked.until else [])


async def _clients(
    connection: AsyncConnection, rows: Sequence[Row[Any]], names: dict[int, str]
) -> list[AffectedClient]:
    uses = tables.uses.c
    query = select(tables.uses).where(uses.conversation_id.in_({row.conversation_id for row in rows}))
    rested: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    for use in await connection.execute(query.where(uses.turn_id.in_({row.turn_id for row in rows}))):
        if use.source_id in names:
            rested[use.conversation_id, use.turn_id].add((names[use.source_id][:_LONGEST], use.via))
    contacts = await contacts_of(connection, {row.user_id for row in rows})
    clients: dict[tuple[str, str], AffectedClient] = {}
    for row in rows:
        if (key := (row.user_id, row.team)) not in clients:
            known = {name: value or None for each in contacts[key] for name, value in each.fields.items()}
            clients[key] = AffectedClient(user_id=row.user_id, team=row.team, turns=[], **known)
        turn, found = Turn.model_validate_json(row.data), sorted(rested[row.conversation_id, row.turn_id])
        clients[key].turns.append(
            AffectedTurn(
                conversation_id=row.conversation_id,
                turn_id=row.turn_id,
                at=turn.at,
                question=turn.question[:_LONGEST],
                rested_on=[Reliance(name=name, via=via) for name, via in found[:_MOST_NAMED]],
            )
        )
    return [*clients.values()]
