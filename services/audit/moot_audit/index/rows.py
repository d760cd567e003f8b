"""Reading and writing the index's rows, within a transaction."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Table, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from moot_audit.index import tables
from moot_audit.index.conversations import Change, Contact, Listed
from moot_audit.index.postings import Entry, postings
from moot_audit.index.tables import micros
from moot_audit.index.words import label_terms, prose_terms, term
from moot_contracts.base import Json
from moot_contracts.http import ConversationSummary
from moot_sql.database import Database

Client = tuple[str, str]
"""A user and a team. What a user told one team is not shown to another's staff."""

_MOST_OF_ONE_CLIENT = 500
"""The latest conversations that a new contact leads to. A user with more is a program."""


async def contacts_of(connection: AsyncConnection, user_ids: Collection[str]) -> defaultdict[Client, list[Contact]]:
    """Each client's, with the one that counts most last."""
    found, columns = defaultdict(list), tables.contacts.c
    query = select(columns.user_id, columns.team, columns.data).where(columns.user_id.in_(user_ids))
    for user_id, team, data in await connection.execute(query):
        found[user_id, team].append(Contact.model_validate_json(data))
    for contacts in found.values():
        contacts.sort(key=lambda each: (each.is_stated, micros(each.at)))
    return found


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
    known = select(listing.conversation_id, listing.place).where(listing.conversation_id.in_(changes))
    before = {row[0]: row[1] for row in await connection.execute(known)}
    places = await _places(connection, changes, before)
    if forks := [key for key, change in changes.items() if change.is_fork]:
        for table in tables.turns, tables.uses:
            await connection.execute(table.delete().where(table.c.conversation_id.in_(forks)))
    rows: dict[Table, list[Json]] = defaultdict(list)
    for key, change in changes.items():
        _add_rows(rows, key, places[key], change)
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
    named = {(each.listed.summary.user_id, each.listed.summary.team) for each in changes.values() if each.contacts}
    await _index_words(connection, moved | await _conversations_of(connection, named), new_texts)


async def forget(connection: AsyncConnection, keys: Collection[str]) -> bool:
    """Remove all that the index has of these conversations. Returns whether there was anything."""
    contacts, uses, sources = tables.contacts.c, tables.uses.c, tables.sources.c
    named = await connection.execute(select(contacts.user_id, contacts.team).where(contacts.conversation_id.in_(keys)))
    clients = {(user_id, team) for user_id, team in named}
    used = set(await connection.scalars(select(uses.source_id).where(uses.conversation_id.in_(keys))))
    await postings(connection).take(keys)
    deleted = 0
    for table in tables.BY_CONVERSATION:
        deleted += (await connection.execute(table.delete().where(table.c.conversation_id.in_(keys)))).rowcount
    is_used = exists().where(uses.source_id == sources.source_id)
    await connection.execute(tables.sources.delete().where(sources.source_id.in_(used), ~is_used))
    # A name that was given in one of these must no longer lead to the client's other conversations.
    others = await _conversations_of(connection, clients, most=None)
    await postings(connection).take(others)
    texts = await texts_of(connection, others)
    await _index_words(connection, others, {key: [text for _, text in each] for key, each in texts.items()})
    return deleted > 0


async def clear(connection: AsyncConnection) -> None:
    await postings(connection).clear()
    for table in (*tables.BY_CONVERSATION, tables.sources):
        await connection.execute(table.delete())


def _add_rows(rows: dict[Table, list[Json]], key: str, place: int, change: Change) -> None:
    summary, of = change.listed.summary, {"conversation_id": key}
    owned = of | {"user_id": summary.user_id, "team": summary.team}
    rows[tables.listing].append(owned | {"place": place, "data": change.listed.encode().decode()})
    rows[tables.texts] += (of | {"seq": seq, "source": by, "text": text} for seq, (by, text) in change.texts.items())
    rows[tables.contacts] += (owned | {"seq": n, "data": each.encode().decode()} for n, each in change.contacts.items())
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


async def _conversations_of(
    connection: AsyncConnection, clients: Collection[Client], most: int | None = _MOST_OF_ONE_CLIENT
) -> set[str]:
    found, listing = set[str](), tables.listing.c
    for user_id, team in clients:
        # Concatenated, so that no planner prefers the index by team, which leads through everybody's.
        theirs = select(listing.conversation_id).where(listing.user_id == user_id, listing.team + "" == team)
        found.update(await connection.scalars(theirs.order_by(listing.place.desc()).limit(most)))
    return found


async def _index_words(connection: AsyncConnection, keys: Collection[str], texts: Mapping[str, list[str]]) -> None:
    """Add the terms of these texts to those that each conversation has, at its present place."""
    if not keys:
        return
    listing = tables.listing.c
    rows = await connection.execute(select(listing.place, listing.data).where(listing.conversation_id.in_(keys)))
    summaries = {place: Listed.model_validate_json(data).summary for place, data in rows}
    contacts = await contacts_of(connection, {each.user_id for each in summaries.values()})
    before, entries = await postings(connection).take(keys), {}
    for place, summary in summaries.items():
        key = summary.conversation_id
        given = [value for each in contacts[summary.user_id, summary.team] for value in each.fields.values()]
        found = {term("team", summary.team), term("user", summary.user_id)}
        found |= label_terms("\n".join([*given, *(text for _, text in labels_of(summary))]))
        found |= prose_terms("\n".join([*given, *texts.get(key, ())]))
        if not summary.sandbox:
            entries[key] = Entry(place, frozenset(found).union(before[key].terms if key in before else ()))
    await postings(connection).put(entries)
