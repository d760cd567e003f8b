"""Erasure, retention and the figures read and write what they are about, whatever else the store holds."""

import asyncio
import contextlib
import random
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from itertools import combinations_with_replacement

import pytest
from sqlalchemy import text

from moot_audit import tables, whereabouts
from moot_audit.erasure import erase_older_than, erase_user, finish_erasures
from moot_audit.figures import summing
from moot_audit.index import postings
from moot_audit.index.listing import list_conversations
from moot_audit.stats import compute_stats
from moot_bus import streams
from moot_business import leads
from moot_contracts import events as e
from moot_contracts.audit import StatsQuery, StoredToken
from moot_contracts.base import now
from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from moot_contracts.search import ConversationQuery
from moot_contracts.subjects import key_of
from tests.support.record import files_holding, model_call, open_record
from tests.support.record_index import add, ask

MARKER, SECTION = "zebra7731", 100
LEAD = f"{key_of('ann')}.lead.shop"


@pytest.fixture(autouse=True)
def small_sections(monkeypatch):
    monkeypatch.setattr(whereabouts, "SECTION_WRITES", SECTION)


async def crowd(record, sections, *, is_noted=True):
    """Others' rows and tokens. Returns the rows."""
    rows = {}
    for _ in range(sections):
        users = [key_of(str(random.random())) for _ in range(SECTION)]
        rows |= (fresh := {f"{user}.lead.shop": user.encode() for user in users})
        await asyncio.gather(*(record.bus.table("records").put(*row) for row in fresh.items()))
        await record.bus.table("tokens").put(f"customer.{users[0]}", StoredToken(user_id=users[0]).encode())
        if is_noted:
            await record.copy.whereabouts.keep_up()
    return rows


async def moved_by(record, work):
    """How many rows of others it wrote again."""

    async def positions():
        found = [row for name in ("records", "tokens") async for row in record.bus.table(name).changes()]
        return {row.key: row.position for row in found if row.value}

    before = await positions()
    await work
    return sum(before.get(key, position) != position for key, position in (await positions()).items())


async def test_an_erasure_moves_only_the_sections_that_ever_held_the_person(record, nats_server, data, memory):
    table, others = record.bus.table("records"), await crowd(record, 1)
    await record.bus.table("tokens").put("customer.ann", f'{{"userId": "ann", "claims": "{MARKER}"}}'.encode())
    for values in ["first"], ["replaced before it was seen", "last"]:
        for value in values:
            await table.put(LEAD, f"{MARKER} {value}".encode())
        others |= await crowd(record, 3)
    assert len(files_holding(MARKER, nats_server.folder)) == 3

    assert 0 < await moved_by(record, erase_user(record.copy, "ann", "olive")) <= 2 * SECTION
    assert files_holding(MARKER, nats_server.folder) == []
    nats_server.kill()
    nats_server.start()
    async with open_record(nats_server, data) as later:
        assert await later.bus.table("records").rows("*.lead.*") == others


async def test_an_older_store_is_swept_once(record, nats_server, memory):
    table, tokens = record.bus.table("records"), record.bus.table("tokens")
    await table.put(LEAD, MARKER.encode())
    await table.put(f"{key_of('bob')}.lead.shop", b"otter5519")
    for _ in range(2):  # As an erasure of somebody else left it, when it was cut short.
        await tokens.put("customer.ann", f'{{"userId": "ann", "claims": "{MARKER}"}}'.encode())
    others = await crowd(record, 6, is_noted=False)
    await table.delete(LEAD)

    assert await moved_by(record, erase_user(record.copy, "ann", "olive")) > len(others)
    assert files_holding(MARKER, nats_server.folder) == []
    assert await moved_by(record, erase_user(record.copy, "bob", "olive")) <= 200
    assert files_holding("otter5519", nats_server.folder) == []
    assert await table.rows("*.lead.*") == others


async def test_a_sweep_reaches_what_another_tool_has_purged(record, nats_server, memory):
    await record.bus.table("records").put(LEAD, MARKER.encode())
    await crowd(record, 1, is_noted=False)
    await whereabouts.end_block(record.bus, "records")
    await record.bus.js.purge_stream(
        record.bus.table("records").stream, subject=f"$KV.{streams.bucket('records')}.{LEAD}"
    )
    await crowd(record, 1)
    assert files_holding(MARKER, nats_server.folder)
    await record.copy.whereabouts.distrust()
    await erase_user(record.copy, "ann", "olive")
    assert files_holding(MARKER, nats_server.folder) == []


async def test_a_deleted_conversations_fact_leaves_the_files_even_if_it_is_saved_anew(record, nats_server, memory):
    async def save(key, value):
        fact = SaveFacts(user_id="ann", facts=[NewFact(key="pet", value=value)], origin="lead", conversation_id=key)
        await record.bus.request(SAVE_FACTS, fact, "ann")

    await save(gone := await record.create(), MARKER)
    await save(await record.create(), "otter5519")
    await add(record, gone, e.ConversationErased(cause="request", alone=True))
    await finish_erasures(record.copy)
    assert files_holding(MARKER, nats_server.folder) == []
    assert files_holding("otter5519", nats_server.folder)


async def test_a_search_spans_the_shelves_and_an_erasure_merges_only_its_own(record, memory, monkeypatch):
    async def found():
        page = await ask(record, list_conversations, ConversationQuery(q="renewal"))
        return [each.conversation_id for each in page.conversations]

    async def pages():
        async with record.copy.database.transaction() as connection:
            return [(await connection.execute(text(f"SELECT * FROM audit_postings_{n}_data"))).all() for n in range(3)]

    monkeypatch.setattr(postings, "SHELF_CONVERSATIONS", 2)
    monkeypatch.setattr(postings, "_BATCH", 4)
    keys = []
    for number in range(6):
        keys.append(await record.create(f"user{number}"))
        await record.copy.index.catch_up()
    for key in (order := [keys[number] for number in (3, 0, 5, 2, 4, 1)]):
        await record.turn(key, "renewal")
    assert await found() == order[::-1]
    before = await pages()
    await erase_user(record.copy, "user3", "olive")
    assert [old == new for old, new in zip(before, await pages(), strict=True)] == [True, False, True]
    assert await found() == order[:0:-1]


@contextlib.contextmanager
def folding(monkeypatch):
    """The conversations whose events are read for the sums."""
    folded, real = [], summing._fold
    with monkeypatch.context() as patch:
        patch.setattr(summing, "_fold", lambda connection, keys: folded.extend(keys) or real(connection, keys))
        yield folded


async def history(record, chance):
    """Conversations that come back on some of four days. Returns each turn: its day, team, conversation and so on."""
    turns = []
    for number in range(12):
        key, events = await record.create(f"user{number}", team := chance.choice(["shop", "desk"])), []
        for day in sorted(chance.choices(range(1, 5), k=3)):
            at, run, cents = datetime(2026, 3, day, 9, tzinfo=UTC), f"turn{len(turns)}", chance.randrange(100)
            release, stage, ms = (
                chance.choice(["stable", "v2"]),
                chance.choice("ab"),
                chance.choice([7, 8, 900, 40_001]),
            )
            totals = {"total_tokens": e.Tokens(), "total_cost_usd": 0, "turns_used": 1, "agents_called": []}
            order = e.RunOrdered(service="coordinator", release=release, team=team, user_id="u")
            work = [order, *model_call(cost=cents / 100), e.StateUpdate(state={"currentStage": stage})]
            events += (each.model_copy(update={"at": at, "turn_id": run, "run_id": run}) for each in work)
            events.append(
                e.End(**totals, reason="completed", at=at + timedelta(milliseconds=ms), turn_id=run, run_id=run)
            )
            turns.append(
                {"day": str(at.date()), "team": team, "release": release, "key": key, "user": f"user{number}"}
                | {"cents": cents, "stage": stage, "ms": ms}
            )
        for some in events[:7], events[7:]:  # So that a share is replaced, in the middle of a turn.
            first = (await record.log.last_event(key))["seq"] + 1
            envelope = {"conversationId": key}
            await record.publish(
                key, [each.as_json() | envelope | {"seq": seq} for seq, each in enumerate(some, first)]
            )
            await record.copy.catch_up()
            await summing.catch_up(record.copy.database)
    return turns


def by_hand(turns):
    times = sorted(each["ms"] for each in turns)
    ranks = [
        next(ms for n, ms in enumerate(times, 1) if n * 100 >= len(times) * rank) for rank in (50, 95, 99) if times
    ]
    stages = defaultdict(set)
    for each in turns:
        stages[each["stage"]].add(each["key"])
    funnel = {stage: len(keys) for stage, keys in stages.items()}
    return len({each["key"] for each in turns}), len(turns), sum(each["cents"] for each in turns) / 100, ranks, funnel


def shown(figures):
    ranks = [*figures.latency_ms.as_json().values()] if figures.latency_ms else []
    return figures.conversations, figures.turns, figures.cost_usd, ranks, figures.funnel


async def check_every_filter(record, turns):
    for first, last in combinations_with_replacement([date(2026, 3, day) for day in range(1, 5)], 2):
        for team in None, "shop":
            stats = await compute_stats(record.copy.database, StatsQuery(since=first, until=last, team=team))
            chosen = [each for each in turns if str(first) <= each["day"] <= str(last) and team in (None, each["team"])]
            assert shown(stats.total) == by_hand(chosen)
            for name in "day", "team", "release":
                expected = {one[name]: by_hand([each for each in chosen if each[name] == one[name]]) for one in chosen}
                assert {key: shown(each) for key, each in stats.by[name].items()} == expected


@pytest.mark.both_databases
async def test_figures_equal_sums_made_by_hand_and_only_what_changed_is_read(record, memory, monkeypatch):
    turns = await history(record, random.Random(5))
    with folding(monkeypatch) as folded:
        await check_every_filter(record, turns)
        await erase_older_than(record.copy, now() - datetime(2026, 1, 1, tzinfo=UTC))
        assert folded == []
        await erase_user(record.copy, "user0", "olive")
        await check_every_filter(record, kept := [each for each in turns if each["user"] != "user0"])
        assert {*folded} == {turns[0]["key"]}

    await record.sql(tables.sums.update().values(latencies=b""))
    await record.copy.rebuild()
    await check_every_filter(record, kept)

    # As release 0.1.0 would, which knows nothing of the sums.
    await record.sql(tables.events.delete().where(tables.events.c.conversation_id == turns[-1]["key"]))
    assert shown((await compute_stats(record.copy.database, StatsQuery())).total) == by_hand(kept[:-3])


async def test_memory_is_asked_only_about_the_leads_on_the_page(record, monkeypatch):
    async def facts_of(_bus, user, _teams):
        asked.append(user)
        return []

    async def page(*arguments, **options):
        found = await leads.page_of_leads(record.log, None, *arguments, **options)
        return [each.name for each in found.leads], found.next

    monkeypatch.setattr(leads, "facts_of", facts_of)
    for user in "abcde":
        await add(record, await record.create(user), e.LeadRecorded(name=user.upper(), consent="Yes"))
    asked = []
    assert await page(None, None, brief=True) == ([*"EDCBA"], None)
    assert await page(None, None, 1, 2) == ([*"DC"], 3)
    assert await page(None, None, 3, 2) == ([*"BA"], None)
    assert await page(["e", "a"], None) == ([*"EA"], None)
    assert asked == [*"dcbaea"]
