"""Every entry of a user's list leads to a conversation."""

from moot_audit import archive, comparison
from moot_audit.comparison import verify
from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_audit.restoring import restore
from moot_bus.settings import DataFolder
from moot_contracts.base import now
from moot_contracts.events import ConversationErased
from moot_contracts.http import ConversationSummary
from moot_log.listing import all_conversations, entry_key, list_conversation
from tests.support.record import open_record, wipe

GHOST = ConversationSummary(conversation_id="conv_ghost", user_id="ann", team="shop", created_at=now())


async def listed(record):
    return [each.conversation_id for each in await all_conversations(record.bus)]


async def test_a_backup_leaves_out_a_conversation_that_begins_while_it_is_made(record):
    early, lines, late = await record.create(), [], None
    async for line in as_json_lines(record.log, Selection()):
        lines.append(line.decode())
        late = late or (early in lines[-1] and await record.create())
    assert (early in lines[-2], late in "".join(lines)) == (True, False)


async def test_an_older_backup_with_such_an_entry_is_imported_without_it(record, nats_server, tmp_path):
    key = await record.create()
    *lines, _ = [line async for line in as_json_lines(record.log, Selection())]
    lines.append(archive.encode(archive.TableRow.of("conversations", entry_key("ann", "conv_ghost"), GHOST.encode())))
    (backup := tmp_path / "backup.jsonl").write_bytes(
        b"".join([*lines, archive.encode(archive.Finish(lines=len(lines)))])
    )
    wipe(nats_server)
    async with open_record(nats_server, DataFolder(tmp_path / "later")) as later:
        await import_export(later.log, backup)
        assert (await listed(later), (await verify(later.copy)).ok) == ([key], True)


async def test_verify_names_such_an_entry_and_a_restore_removes_it(record, monkeypatch):
    monkeypatch.setattr(comparison, "_BEGINNING_S", 0)
    key = await record.create()
    await list_conversation(record.bus, GHOST)
    report = await verify(record.copy)
    assert (report.ok, report.listed_without_events) == (False, ["conv_ghost"])
    await restore(record.copy)
    assert (await listed(record), (await verify(record.copy)).ok) == ([key], True)


async def test_one_that_is_deleted_while_a_backup_is_made_does_not_come_back(record, nats_server, tmp_path):
    gone, kept, lines = await record.create(), await record.create(), []
    await record.begin(gone, "Refund it")
    async for line in as_json_lines(record.log, Selection()):
        lines.append(line)
        if len(lines) == 2:
            await record.write(gone, lambda draft: draft.add(ConversationErased(cause="request", alone=True)))
    (backup := tmp_path / "backup.jsonl").write_bytes(b"".join(lines))
    wipe(nats_server)
    async with open_record(nats_server, DataFolder(tmp_path / "later")) as later:
        assert ((await import_export(later.log, backup)).resumed, await listed(later)) == (0, [kept])
