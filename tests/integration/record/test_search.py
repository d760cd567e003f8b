"""The staff's list and its search, from the audit service's index."""

import itertools
from datetime import timedelta

import pytest
from sqlalchemy import text

from moot_audit.erasure import erase_older_than, erase_user, finish_erasures
from moot_audit.index import tables
from moot_audit.index.listing import list_conversations
from moot_audit.index.words import term
from moot_audit.restoring import restore
from moot_bus.errors import Unavailable
from moot_contracts import events as e
from moot_contracts.base import now
from moot_contracts.search import ConversationQuery
from moot_gateway.directory import Directory
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.people import end_handover, request_handover, take_handover
from moot_log.forks import fork
from tests.support.record import approval, files_holding, open_record, wipe
from tests.support.record_index import add, ask


@pytest.fixture(autouse=True)
def _plain_ids(monkeypatch):
    """A search also looks in ids, where a random one could hold its digits."""
    numbers = itertools.count()
    monkeypatch.setattr("tests.support.record.new_id", lambda kind: f"{kind}_{next(numbers)}x")


async def listed(record, q="", **query):
    return (await ask(record, list_conversations, ConversationQuery(q=q, **query))).conversations


async def found(record, q="", **query):
    return [each.conversation_id for each in await listed(record, q, **query)]


@pytest.mark.both_databases
async def test_words_are_found_in_any_message_in_either_script_and_however_a_number_is_spaced(record):
    ann, bob = await record.create("ann"), await record.create("bob")
    await record.turn(ann, "Hello")
    await record.turn(ann, "請問高才通B類續簽要幾耐？ My number is 9123 4567, or ask José.")
    answer = [e.Text(content=each, agent_name="lead") for each in ("The rene", "wal costs HK$1,300. ")]
    await record.turn(bob, "优才计划 13812345678", *answer)
    await add(record, bob, e.HumanMessage(message_id="m", content="Bring your payslips 🙂", by="mei"))
    for expected, queries in {
        (ann,): ("续签", "高才通 b类", "高才通B類", "hello 續簽", "jose", "91234567", "+852 9123-4567", "85291234567"),
        (bob,): ("優才計劃", "renewal", "RENEW", "1300", "ＨＫ$1,300", "+86 138 1234 5678", "payslips?", "🙂", "5678"),
        (bob, ann): ("才", "re"),
        (): ("续签 payslips", "签续", "newal", "9123 4568", "13912345678", '"', "%", "a' OR 1=1 --", "NEAR(x*", "\0"),
    }.items():
        for q in queries:
            assert tuple(await found(record, q)) == expected, q

    [row] = await listed(record, "续签 91234567")
    parts = ["請問高才通B類", "續簽", "要幾耐？ My number is ", "9123 4567", ", or ask José."]
    assert [(each.source, each.parts) for each in row.matches] == [("user", parts)]


async def test_text_that_was_retracted_or_never_shown_is_not_found(record):
    key = await record.create()
    await record.begin(key, "Hi", e.Text(content="A first draft. ", agent_name="lead"))
    await record.copy.index.catch_up()
    hidden = e.ToolComplete(tool_name="look", tool_use_id="t", duration_ms=1, output="secret")
    final = e.Text(content="The final word.", agent_name="lead")
    await record.write(key, lambda draft: draft.add(e.TextRetracted(from_seq=1), hidden, final, run_id=draft.turn.id))
    await record.write(key, lambda draft: end_turn(draft, Ending(), "stable"))
    assert [await found(record, q) for q in ("final", "draft", "secret")] == [[key], [], []]


@pytest.mark.both_databases
async def test_a_contact_leads_to_all_of_a_clients_conversations_with_that_team_and_no_other(record):
    earlier, elsewhere = await record.create("ann"), await record.create("ann", "desk")
    await record.copy.index.catch_up()
    profile = {"channel": "whatsapp", "name": "Siu Ming", "phone": "+85291234567"}
    lead = await record.create("ann", metadata=profile)
    await add(record, lead, e.LeadRecorded(name="陳小明", wechat="wxid_cxm88", consent="Yes"))
    await add(record, earlier, e.ClientChanged(email="Ming.Chan@example.com"))
    await record.create("eve", client_metadata={"name": "陳小明"})
    await record.copy.index.catch_up()
    later = await record.create("ann")
    for q in ("陈小明", "siu ming", "9123 4567", "WXID_CXM88", "cxm", "ming.chan@example.com"):
        assert await found(record, q) == [later, lead, earlier], q
    assert (await listed(record, "小明"))[0].matches[0].as_json() == {"source": "name", "parts": ["陳", "小明", ""]}
    assert await found(record, "小明", teams=["desk"]) == await found(record, teams=[]) == []
    assert await found(record, "ann", teams=["desk"]) == await found(record, teams=["desk"]) == [elsewhere]
    assert await found(record, user_id="ann", teams=["shop"]) == [later, lead, earlier]


async def test_whatever_the_search_of_titles_and_ids_finds_is_still_found(record):
    directory = Directory(record.bus)
    for user, title in (("member-7@Example", "Große Straße 12, 34 (C++?)"), ("a.b *>@例子", "Unrenewable… İstanbul")):
        await record.turn(key := await record.create(user), title)
        await directory.set_title(user, key, title)
        for whole in (title, user, key, "shop"):
            for q in {whole[start : start + size] for size in (1, 2, 5, 30) for start in range(0, len(whole), 3)}:
                assert {each.conversation_id for each in await directory.listed(None, q)} <= {
                    *await found(record, q)
                }, q
    assert len(await found(record, "STRASSE 34 12")) == 1


@pytest.mark.both_databases
async def test_pages_follow_the_latest_activity_even_where_the_times_are_equal(record, monkeypatch):
    monkeypatch.setattr("moot_audit.index.postings._BATCH", 2)
    monkeypatch.setattr("moot_audit.index.postings._RECENT", 3)
    keys, at = [f"conv_{number}" for number in range(7)], now() - timedelta(days=1)
    for key in keys:
        created = e.ConversationCreated(conversation_id=key, seq=1, at=at, user_id="ann", team="shop")
        await record.publish(key, [created.as_json()])
        await record.copy.index.catch_up()
    await record.turn(keys[2], "Back again")
    await add(record, keys[0], e.NoticeAccepted(notice="No activity"))
    for q in ("", "shop"):
        pages = [await ask(record, list_conversations, ConversationQuery(q=q, offset=n, limit=3)) for n in (0, 3, 6)]
        assert [each.conversation_id[-1] for page in pages for each in page.conversations] == [*"2654310"]
        assert [page.next for page in pages] == [3, 6, None]


async def test_the_status_says_what_a_conversation_waits_for(record):
    async def after(*steps):
        for step in steps:
            await (record.write(key, step) if callable(step) else add(record, key, step))
        [row] = await listed(record)
        return row.status, row.held_by

    key, request = await record.create(), approval().model_copy(update={"approver": "operator"})
    await record.begin(key, "A refund")
    assert await after(e.TurnRated(turn_id="another", rating="up")) == ("answering", None)
    assert await after(request) == ("needs_approval", None)
    decided = e.ApprovalDecided(decision_id="d1", verdict="denied")
    assert await after(decided, lambda draft: end_turn(draft, Ending(), "stable")) == ("idle", None)
    assert await after(e.WaitStarted(wait_id="w1", signal="paid")) == ("waiting", None)
    assert await after(e.QuestionAsked(wait_id="w2", question="Which?")) == ("waits_for_user", None)
    assert await after(*(e.WaitEnded(wait_id=each, outcome="cancelled") for each in ("w1", "w2"))) == ("idle", None)
    assert await after(lambda draft: request_handover(draft, "ann", "", 60)) == ("needs_person", None)
    assert await after(lambda draft: end_handover(draft, "stable", "Nobody came.")) == ("missed", None)
    assert await after(e.DealtWith(seqs=[(await record.events())[key][-1]["seq"]])) == ("idle", None)
    assert await after(lambda draft: take_handover(draft, "mei", "stable")) == ("held", "mei")
    assert await after(lambda draft: end_handover(draft, "stable")) == ("idle", None)


async def test_a_sandbox_is_listed_as_one_and_never_found(record, memory):
    await record.turn(key := await record.create(), "Renewal")
    last = (await record.events())[key][-1]["seq"]
    plain, sandbox = await fork(record.log, key, last, "op"), await fork(record.log, key, last, "op", sandbox=True)
    assert [each.sandbox and each.conversation_id for each in await listed(record)] == [sandbox, None, None]
    assert await found(record, "renewal") == await found(record, "shop") == [plain, key]


@pytest.mark.both_databases
async def test_the_index_fills_itself_behind_the_copy_and_is_the_same_after_a_rebuild(record):
    key = await record.rich_conversation()
    await record.copy.catch_up()
    assert await record.rows(tables.listing) == []
    with pytest.raises(Unavailable, match="still reading the log"):
        await record.copy.index.be_current(0, stale_s=60)
    assert await found(record, "hello.pdf 香港") == [key]

    before = [await record.rows(table) for table in tables.metadata.sorted_tables]
    await record.copy.rebuild()
    assert await found(record, "hello.pdf 香港") == [key]
    await record.sql(tables.texts.delete())
    assert await record.copy.index.rebuild() == 1
    assert [await record.rows(table) for table in tables.metadata.sorted_tables] == before
    assert await found(record, "hello.pdf 香港") == [key]


async def traces(record, data, word):
    """The files that hold a word, and the full-text index's pages that hold its term."""
    files = files_holding(word, data.path)
    if record.copy.database.engine.name == "postgresql":
        return [row for row in await record.rows(tables.terms) if term("prose", word) in row[2]]
    async with record.copy.database.transaction() as connection:
        await connection.execute(
            text("CREATE VIRTUAL TABLE IF NOT EXISTS temp.known USING fts5vocab(main, audit_postings_0, row)")
        )
        known = set(await connection.scalars(text("SELECT term FROM temp.known")))
    # Terms are stored without the start that they share with the one before.
    return files + files_holding(f"{term('prose', word):x}"[2:], data.path) + [*known & {f"{term('prose', word):x}"}]


@pytest.mark.both_databases
@pytest.mark.parametrize("cause", ["request", "retention"])
async def test_nothing_of_an_erased_person_stays(record, data, memory, cause):
    passage = e.ContextInjected(kind="knowledge", content="## Fees\nzebrafish\n(source: fees.md)")
    await record.turn(key := await record.create("ann"), "I am zebrafish", passage)
    await add(record, key, e.LeadRecorded(name="zebrafish", consent="Yes"))
    assert await found(record, "zebrafish") == [key]
    await record.turn(key, "Once more")
    await record.copy.index.catch_up()
    assert await traces(record, data, "zebrafish")

    await (erase_user(record.copy, "ann", "op") if cause == "request" else erase_older_than(record.copy, -timedelta(1)))
    assert [await record.rows(table) for table in tables.metadata.sorted_tables if table is not tables.shelves] == [
        []
    ] * 7
    assert await traces(record, data, "zebrafish") == []
    assert await found(record) == []


async def test_an_erasure_that_another_release_finished_reaches_the_index_and_the_clients_other_conversations(
    record, data, memory, monkeypatch
):
    named, other = await record.create("ann"), await record.create("ann")
    await add(record, named, e.LeadRecorded(name="zebrafish", consent="Yes"))
    await record.turn(other, "Hello")
    assert await found(record, "zebrafish") == [other, named]

    async def knows_no_index(*_):
        pass

    monkeypatch.setattr(record.copy.index, "forget", knows_no_index)
    await add(record, named, e.ConversationErased(cause="retention"))
    await finish_erasures(record.copy)
    assert await traces(record, data, "zebrafish")
    assert (await found(record, "zebrafish"), await found(record, "hello")) == ([], [other])
    await finish_erasures(record.copy)
    assert await traces(record, data, "zebrafish") == []


async def test_the_index_of_a_lost_log_is_dropped_and_comes_back_with_a_restore(record, nats_server, data):
    await record.turn(key := await record.create(), "Renewal")
    await record.copy.catch_up()
    assert await found(record, "renewal") == [key]
    wipe(nats_server)
    async with open_record(nats_server, data) as again:
        assert await found(again) == []
        await restore(again.copy)
        assert await found(again, "renewal") == [key]


@pytest.mark.both_databases
async def test_no_event_can_block_the_index(record):
    key = await record.create("nul \0")
    turn = {"v": 1, "id": "x", "at": "0001-01-01T00:00:00", "turnId": "t\0", "runId": "t\0"}
    result = {"type": "tool_complete", "toolName": "search_knowledge", "toolUseId": "t", "durationMs": 1}
    outputs = ('[{"source": 5, "text": null}]', '[{"source": "s", "text": "\\u0000\\ud83d"}]', "[1]", "{", "[" * 5000)
    events = [
        {"type": "run_ordered", "service": "coordinator", "release": "stable", "team": "shop", "userId": "u"},
        {"type": "text", "content": "kept\0", "agentName": "x"},
        {"type": "user_message", "attachments": [None]},
        {"type": "from\0the future", "v": 2},
        {"type": "state_update", "state": {"unanswered": ["not", "text"]}},
        {"type": "claims_changed", "claims": {"name": {"first": "A"}, "phone": 10**30}},
        *(result | {"output": each} for each in outputs),
        {"type": "run_suspended", "decisionIds": []},
        {"type": "human_message", "messageId": "m", "content": "", "by": "b", "at": "9999-12-31T23:59:59-23:00"},
    ]
    await record.publish(key, [turn | each | {"seq": seq} for seq, each in enumerate(events, 2)])
    await record.publish(key, b"\xff")
    assert await found(record, "kept") == [key]
