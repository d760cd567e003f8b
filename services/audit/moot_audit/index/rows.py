"""Reading and writing the index's rows, within a transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Table, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.batching import batches
from moot_audit.index import tables
from moot_audit.index.conversations import Change, Contact, Listed
from moot_audit.index.postings import Entry, postings
from moot_audit.index.tables import micros
from moot_audit.index.words import label_terms, prose_terms, term
from moot_contracts.base import Json
from moot_contracts.http import ConversationSummary
from moot_contracts.search import client_of
from moot_sql.database import Database

Client = tuple[str, str]
"""What `client_of` gives, and a team. What a user told one team is not shown to another's staff."""

_AT_ONCE = 500


def client_in(summary: ConversationSummary) -> Client:
    return client_of(summary.user_id, summary.conversation_id), summary.team


async def contacts_of(connection: AsyncConnection, clients: Collection[Client]) -> dict[Client, list[tuple[str, str]]]:
    """Every field and value that each has had. Of a field's values, the last counts."""
    found, columns = defaultdict(list), tables.contacts.c
    query = select(columns.client, columns.team, columns.data).where(columns.client.in_({each for each, _ in clients}))
    for client, team, data in await connection.execute(query):
        found[client, team].append(Contact.model_validate_json(data))

    def fields(contacts: list[Contact]) -> list[tuple[str, str]]:
        best_first = sorted(contacts, key=lambda each: (each.is_stated, micros(each.at)))[::-1]
        return [*dict.fromkeys(field for each in best_first for field in each.fields.items())][::-1]

    return {each: fields(found[each]) for each in clients}


async def texts_of(connection: AsyncConnection, keys: Collection[str]) -> defaultdict[str, list[tuple[str, str]]]:
    """Each conversation's, with their sources, latest first."""
    found, columns = defaultdict(list), tables.texts.c
    query = select(columns.conversation_id, columns.source, columns.text).where(columns.conversation_id.in_(keys))
    for key, source, text in await connection.execute(query.order_by(columns.seq.desc())):
        found[key].append((source, text))
    return found


def labels_of(summary: ConversationSummary) -> list[tuple[str, str]]:
    return [("title", summary.title), ("team", summary.team), ("id", summary.user_id), ("id", summary.conversation_id)]


async def save(database: Database, connection: AsyncConnection, changes: Mapping[str, Change]) -> None:
    listing = tables.listing.c
    query = select(listing.conversation_id, listing.place, listing.shelf).where(listing.conversation_id.in_(changes))
    known = (await connection.execute(query)).all()
    before, shelves = {key: place for key, place, _ in known}, {key: shelf for key, _, shelf in known}
    if new := changes.keys() - shelves.keys():
        shelves |= dict.fromkeys(new, await postings(connection).open_shelf())
    places = await _places(connection, changes, before)
    if forks := [key for key, change in changes.items() if change.is_fork]:
        for table in tables.turns, tables.uses:
            await connection.execute(table.delete().where(table.c.conversation_id.in_(forks)))
    contacts = await contacts_of(
        connection, {client_in(each.listed.summary) for each in changes.values() if each.contacts}
    )
    rows: dict[Table, list[Json]] = defaultdict(list)
    for key, change in changes.items():
        _add_rows(rows, key, {"place": places[key], "shelf": shelves[key]}, change)
    sources = {each["source_id"]: each for each in rows.pop(tables.sources, ())}
    if sources:
        await connection.execute(database.insert(tables.sources).on_conflict_do_nothing(), [*sources.values()])
    for table, added in rows.items():
        if added:
            insert = database.insert(table)
            replaced = {each.name: insert.excluded[each.name] for each in table.c if not each.primary_key}
            await connection.execute(
                insert.on_conflict_do_update(index_elements=table.primary_key, set_=replaced), added
            )

    new_texts = {key: [text for _, text in change.texts.values()] for key, change in changes.items()}
    moved = {key for key in changes if new_texts[key] or places[key] != before.get(key)}
    await _index_words(connection, moved | {key for key, each in changes.items() if each.contacts}, new_texts)
    await _follow_contacts(connection, contacts)


async def forget(connection: AsyncConnection, keys: Collection[str]) -> bool:
    """Remove all that the index has of these conversations. Returns whether there was anything."""
    columns, uses, sources = tables.contacts.c, tables.uses.c, tables.sources.c
    named = await connection.execute(select(columns.client, columns.team).where(columns.conversation_id.in_(keys)))
    contacts = await contacts_of(connection, {(client, team) for client, team in named})
    used = {*await connection.scalars(select(uses.source_id).where(uses.conversation_id.in_(keys)))}
    await postings(connection).take(keys, for_good=True)
    deleted = 0
    for table in tables.BY_CONVERSATION:
        deleted += (await connection.execute(table.delete().where(table.c.conversation_id.in_(keys)))).rowcount
    is_used = exists().where(uses.source_id == sources.source_id)
    await connection.execute(tables.sources.delete().where(tables.among(sources.source_id, used), ~is_used))
    await _follow_contacts(connection, contacts, for_good=True)
    return deleted > 0


async def clear(connection: AsyncConnection) -> None:
    await postings(connection).clear()
    for table in (*tables.BY_CONVERSATION, tables.sources):
        await connection.execute(table.delete())


def _add_rows(rows: dict[Table, list[Json]], key: str, place: Json, change: Change) -> None:
    summary, of = change.listed.summary, {"conversation_id": key}
    owned = of | {"user_id": summary.user_id, "team": summary.team}
    rows[tables.listing].append(owned | place | {"data": change.listed.encode().decode()})
    rows[tables.texts] += (of | {"seq": seq, "source": by, "text": text} for seq, (by, text) in change.texts.items())
    for seq, contact in change.contacts.items():
        client, team = client_in(summary)
        rows[tables.contacts].append(
            of | {"seq": seq, "client": client, "team": team, "data": contact.encode().decode()}
        )
    for turn_id, turn in change.turns.items():
        reasons, data = " ".join(turn.reasons) or None, turn.encode().decode()
        rows[tables.turns].append(owned | {"turn_id": turn_id, "at": micros(turn.at), "reasons": reasons, "data": data})
    for (turn_id, source_id), via in change.uses.items():
        at = micros(change.turns[turn_id].at)
        rows[tables.uses].append(of | {"turn_id": turn_id, "source_id": source_id, "at": at, "via": via})
    for source_id, source in change.sources.items():
        rows[tables.sources].append({"source_id": source_id, "team": summary.team, **source._asdict()})


async def _places(
    connection: AsyncConnection, changes: Mapping[str, Change], before: Mapping[str, int]
) -> dict[str, int]:
    """A conversation only ever moves up, even if the clocks of two servers disagree."""
    summaries = {key: change.listed.summary for key, change in changes.items()}
    wanted = {key: micros(each.active_at or each.created_at) for key, each in summaries.items()}
    places = {key: place for key, place in before.items() if place >= wanted[key]}
    taken: set[int] = set()
    while wanted := {key: place for key, place in wanted.items() if key not in places}:
        column = tables.listing.c.place
        taken.update(await connection.scalars(select(column).where(column.in_(wanted.values()))))
        for key, place in wanted.items():
            if place not in taken:
                taken.add(places.setdefault(key, place))
        trying = set(taken)
        for key in wanted.keys() - places.keys():
            while wanted[key] in trying:
                wanted[key] += 1
            trying.add(wanted[key])
    return places


async def _follow_contacts(
    connection: AsyncConnection, before: Mapping[Client, list[tuple[str, str]]], *, for_good: bool = False
) -> None:
    """A contact leads to all of its client's conversations. So where one has come or gone, index those afresh."""
    listing = tables.listing.c
    for (client, team), fields in (await contacts_of(connection, before) if before else {}).items():
        if {*fields} != {*before[client, team]}:
            theirs = select(listing.conversation_id, listing.team).where(listing.user_id == client)
            keys = [key for key, its_team in await connection.execute(theirs) if its_team == team]
            for some in batches(keys, _AT_ONCE):
                await postings(connection).take(some, for_good=for_good)
                texts = await texts_of(connection, some)
                await _index_words(connection, some, {key: [text for _, text in texts[key]] for key in some})


async def _index_words(connection: AsyncConnection, keys: Collection[str], texts: Mapping[str, list[str]]) -> None:
    """Add the terms of these texts to those that each conversation has, at its present place."""
    if not keys:
        return
    listing = tables.listing.c
    query = select(listing.place, listing.shelf, listing.data).where(listing.conversation_id.in_(keys))
    rows = await connection.execute(query)
    summaries = {(place, shelf): Listed.model_validate_json(data).summary for place, shelf, data in rows}
    contacts = await contacts_of(connection, {*map(client_in, summaries.values())})
    before, entries = await postings(connection).take(keys), {}
    for (place, shelf), summary in summaries.items():
        key = summary.conversation_id
        given = [value for _, value in contacts[client_in(summary)]]
        found = {term("team", summary.team), term("user", summary.user_id)}
        found |= label_terms("\n".join([*given, *(text for _, text in labels_of(summary))]))
        found |= prose_terms("\n".join([*given, *texts.get(key, ())]))
        if not summary.sandbox:
            entries[key] = Entry(place, frozenset(found).union(before[key].terms if key in before else ()), shelf)
    await postings(connection).put(entries)
