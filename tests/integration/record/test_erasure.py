import asyncio
import contextlib
import json
from datetime import timedelta

import pytest

from moot_audit import erasure, tables, whereabouts
from moot_audit.comparison import verify
from moot_audit.erasure import erase_older_than, erase_user
from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_audit.restoring import restore
from moot_audit.service import service as audit_service
from moot_bus.errors import MootError, Refused, Unavailable
from moot_bus.service import Options
from moot_contracts import events as e
from moot_contracts.base import now
from moot_contracts.http import ConversationSummary
from moot_contracts.requests import RECALL_FACTS, SAVE_FACTS, NewFact, RecallFacts, SaveFacts
from moot_contracts.subjects import key_of
from moot_log import forks
from moot_log.decisions.closing import Ending, end_turn
from moot_log.erasing import check_not_erasing
from moot_log.forks import fork
from moot_log.listing import all_conversations, listed_first
from moot_memory import service as memory_service
from tests.support.record import files_holding, open_record, wipe

MARKER, OTHER = "zebra7731", "otter5519"
ANN = "ann@example.org"


@pytest.fixture
async def record(record, data, monkeypatch):
    """With the memory service, less the dictionaries that it takes seconds to load."""
    monkeypatch.setattr("moot_memory.memory.best_matches", lambda *_: [])
    async with memory_service.service(record.bus, Options(data)):
        yield record


async def remember(record, user, value):
    request = SaveFacts(user_id=user, facts=[NewFact(key="name", value=value)], origin="form")
    await record.bus.request(SAVE_FACTS, request, user)


async def recall(record, user):
    return [fact.value for fact in (await record.bus.request(RECALL_FACTS, RecallFacts(user_id=user), user)).facts]


async def give_token(record, key, user, days=1):
    token = {"userId": user, "expiresAt": (now() + timedelta(days=days)).isoformat()}
    await record.bus.table("tokens").put(key, json.dumps(token).encode())


async def populate(record, user, word):
    key = await record.rich_conversation(user, word)
    await fork(record.log, key, len((await record.events())[key]), "operator")
    for value in (f"{word} before a correction", word):
        await remember(record, user, value)
        await recall(record, user)
        await record.bus.table("records").put(f"{key_of(user)}.lead.shop", value.encode())
        await record.bus.table("snapshots").put(key, value.encode())
    await give_token(record, f"customer.{key_of(user)}", user)
    await record.copy.catch_up()
    assert files_holding(word, record.folder), "a search that finds nothing now proves nothing later"
    return key


async def in_sql(record):
    return repr([await record.rows(table) for table in tables.COPIED])


@pytest.mark.both_databases
async def test_an_erased_person_is_in_no_file_and_nothing_brings_them_back(record, nats_server, data):
    key, kept = await populate(record, ANN, MARKER), await populate(record, "bob", OTHER)
    before = await record.events()
    assert files_holding(MARKER, nats_server.folder)

    assert (await erase_user(record.copy, ANN, "olive")).conversations == 2
    for text in (MARKER, ANN):
        assert files_holding(text, nats_server.folder, data.path) == []
    [noted] = (await record.bus.table("records").rows("erasures.>")).values()
    assert json.loads(noted)["by"] == "olive"
    with pytest.raises(Refused, match="erased"):
        await record.turn(key, "anyone there?")

    await record.copy.rebuild()
    await restore(record.copy)
    after = await record.events()
    assert [event["type"] for event in after[key]] == ["conversation_erased"]
    assert MARKER not in repr(after) + await in_sql(record)
    assert (after[kept], await recall(record, "bob"), await recall(record, ANN)) == (before[kept], [OTHER], [])
    assert await record.bus.table("records").get(f"{key_of('bob')}.lead.shop") == OTHER.encode()
    assert (await verify(record.copy)).ok
    assert await erase_user(record.copy, ANN, "olive") is None


@pytest.mark.parametrize("step", ["_bury", "_delete_rows", "shred", "end_block"])
async def test_an_erasure_that_crashed_is_finished_by_the_next(record, nats_server, data, monkeypatch, step):
    await populate(record, ANN, MARKER)
    module = whereabouts if step == "end_block" else erasure
    real = getattr(module, step)

    async def crash_afterwards(*arguments):
        await real(*arguments)
        raise InterruptedError

    with monkeypatch.context() as patch:
        patch.setattr(module, step, crash_afterwards)
        with pytest.raises(InterruptedError):
            await erase_user(record.copy, ANN, "olive")
    # The server may compact a block as it ends.
    assert step == "end_block" or files_holding(MARKER, nats_server.folder, data.path)
    await erase_user(record.copy, ANN, "olive")
    assert files_holding(MARKER, nats_server.folder, data.path) == []
    assert await record.bus.table("records").rows("erasures.>")


async def test_an_older_backup_does_not_bring_an_erased_person_back(record, nats_server, data, tmp_path):
    key = await populate(record, ANN, MARKER)
    await populate(record, "bob", OTHER)
    backup = tmp_path / "backup.jsonl"
    backup.write_bytes(b"".join([line async for line in as_json_lines(record.log, Selection())]))
    await erase_user(record.copy, ANN, "olive")
    await import_export(record.log, backup)
    assert files_holding(MARKER, nats_server.folder, data.path) == []

    # The log and its tombstones are lost as well, and only the SQL copy knows of the erasure.
    wipe(nats_server)
    async with open_record(nats_server, data) as later:
        await import_export(later.log, backup)
        await erasure.finish_erasures(later.copy)
        assert [event["type"] for event in (await later.events())[key]] == ["conversation_erased"]
        assert files_holding(MARKER, nats_server.folder / "jetstream") == []
        assert await later.bus.table("records").get(f"{key_of('bob')}.lead.shop") == OTHER.encode()


async def test_after_a_restore_a_backup_adds_what_the_copy_lacks_but_nobody_erased(record, nats_server, data, tmp_path):
    await populate(record, ANN, MARKER)
    await record.begin(bobs := await populate(record, "bob", OTHER), "open at the time of the backup")
    backup = tmp_path / "backup.jsonl"
    backup.write_bytes(b"".join([line async for line in as_json_lines(record.log, Selection())]))
    await record.write(bobs, lambda draft: end_turn(draft, Ending(), "stable"))
    await record.turn(await record.create("cy"), "after the backup")
    await erase_user(record.copy, ANN, "olive")
    before = await record.events()

    wipe(nats_server)
    async with open_record(nats_server, data) as later:
        await restore(later.copy)
        assert (await import_export(later.log, backup, merge=True)).left_alone == []
        assert await later.events() == before
        assert await later.bus.table("records").get(f"{key_of('bob')}.lead.shop") == OTHER.encode()
        assert files_holding(MARKER, nats_server.folder) + files_holding(ANN, nats_server.folder) == []


@pytest.mark.both_databases
async def test_retention_erases_silent_conversations_and_with_the_last_one_the_rest(record, nats_server, data):
    async def old(user, word):
        then = now() - timedelta(days=31)
        message = e.UserMessage(message_id="m", content=word, at=then)
        await record.write(key := await record.create(user, at=then), lambda draft: draft.add(message))
        await remember(record, user, word if user == ANN else OTHER)
        return key

    gone = [await old(ANN, MARKER), await old("bob", MARKER), await old("token:site", MARKER)]
    await record.turn(revived := await old("bob", OTHER), "back again")
    await give_token(record, "customer.expired", ANN, days=-1)
    await give_token(record, "customer.live", ANN)
    await give_token(record, "named.site", "token:site", days=-1)

    await erase_older_than(record.copy, timedelta(days=30))
    events = await record.events()
    assert [[event["cause"] for event in events[key]] for key in gone] == [["retention"]] * 3
    assert events[revived][1]["content"] == OTHER
    assert (await recall(record, ANN), await recall(record, "bob")) == ([], [OTHER])
    assert set(await record.bus.table("tokens").rows()) == {"customer.live", "named.site"}
    assert files_holding(MARKER, nats_server.folder, data.path) == []
    assert MARKER not in await in_sql(record)


async def test_retention_records_no_erasure_that_it_could_not_do(nats_server, data):
    async with open_record(nats_server, data) as without_memory:
        await without_memory.create(at=now() - timedelta(days=3))
        with pytest.raises(MootError, match="memory is unavailable"):
            await erase_older_than(without_memory.copy, timedelta(days=2))
        assert await without_memory.bus.table("records").rows("erasures.>") == {}


async def test_the_service_applies_the_retention_setting(record, data, monkeypatch):
    old, new = await record.create(at=now() - timedelta(days=3)), await record.create("bob")
    monkeypatch.setenv("MOOT_RETENTION_DAYS", "soon")
    async with contextlib.AsyncExitStack() as running:
        with pytest.raises(MootError, match="MOOT_RETENTION_DAYS must be a number"):
            await running.enter_async_context(audit_service(record.bus, Options(data)))
    monkeypatch.setenv("MOOT_RETENTION_DAYS", "2")
    async with audit_service(record.bus, Options(data)), asyncio.timeout(60):
        while await record.rows(tables.erasures) == [] or not (await record.rows(tables.erasures))[0][-1]:  # noqa: ASYNC110
            await asyncio.sleep(0.05)
    types = {key: [event["type"] for event in events] for key, events in (await record.events()).items()}
    assert types == {old: ["conversation_erased"], new: ["conversation_created"]}


async def test_what_a_user_begins_during_their_erasure_is_refused_or_erased(record, nats_server, data, monkeypatch):
    key, real, late = await record.create(ANN), erasure.finish_erasures, []

    async def meanwhile(*arguments, **options):
        if not late:
            summary = ConversationSummary(conversation_id="conv_refused", user_id=ANN, team="shop", created_at=now())
            with pytest.raises(MootError, match="being erased"):
                async with listed_first(record.log, summary):
                    pass
            # As a gateway of 0.1.0 would, which looks for no mark.
            late.append(await record.create(ANN))
            await record.turn(late[0], MARKER)
            await remember(record, ANN, MARKER)
        await real(*arguments, **options)

    monkeypatch.setattr(erasure, "finish_erasures", meanwhile)
    assert (await erase_user(record.copy, ANN, "olive")).conversations == 2
    assert files_holding(MARKER, nats_server.folder, data.path) == []
    assert (await record.events()).keys() == {key, *late}
    await check_not_erasing(record.bus, ANN)  # One with a stable id, as on a channel, may write again.


async def test_a_sandbox_and_its_facts_go_with_their_user_and_no_backup_brings_them_back(
    record, nats_server, data, tmp_path
):
    await remember(record, ANN, MARKER)
    sandbox = await fork(record.log, await record.create(ANN), 1, "olive", sandbox=True)
    assert await recall(record, sandbox) == [MARKER]
    backup = tmp_path / "backup.jsonl"
    backup.write_bytes(b"".join([line async for line in as_json_lines(record.log, Selection())]))
    assert (await erase_user(record.copy, ANN, "olive")).conversations == 2
    await import_export(record.log, backup)
    assert files_holding(MARKER, nats_server.folder, data.path) == []


async def test_a_deletion_is_finished_later_and_a_backup_brings_back_all_but_it(record, nats_server, data, tmp_path):
    await record.turn(gone := await record.create(ANN), MARKER)
    await record.turn(kept := await record.create(ANN), OTHER)
    fact = SaveFacts(user_id=ANN, facts=[NewFact(key="pet", value=MARKER)], origin="lead", conversation_id=gone)
    await record.bus.request(SAVE_FACTS, fact, ANN)
    await remember(record, ANN, OTHER)
    backup = tmp_path / "backup.jsonl"
    backup.write_bytes(b"".join([line async for line in as_json_lines(record.log, Selection())]))
    await record.write(gone, lambda draft: draft.add(e.ConversationErased(cause="request", alone=True)))
    await erasure.finish_erasures(record.copy)
    assert files_holding(MARKER, nats_server.folder, data.path) == []

    wipe(nats_server)
    async with open_record(nats_server, data) as later, memory_service.service(later.bus, Options(data)):
        await import_export(later.log, backup)
        await erasure.finish_erasures(later.copy)
        assert files_holding(MARKER, nats_server.folder / "jetstream") == []
        assert (await recall(later, ANN), (await later.events())[kept][1]["content"]) == ([OTHER], OTHER)


async def test_what_a_fork_copied_before_it_failed_is_erased_too(record, nats_server, data, monkeypatch):
    async def refuse(*_):
        raise Unavailable("NATS")

    await remember(record, ANN, MARKER)
    monkeypatch.setattr(forks, "write_copies", refuse)
    with pytest.raises(Unavailable):
        await fork(record.log, key := await record.create(ANN), 1, "olive", sandbox=True)
    assert [each.conversation_id for each in await all_conversations(record.bus)] == [key]
    await erase_user(record.copy, ANN, "olive")
    assert files_holding(MARKER, nats_server.folder, data.path) == []
