"""What staff keep about a client is reached by backup, restore and erasure. Mail goes out as its login."""

from datetime import timedelta

import pytest

from moot_audit.erasure import erase_user
from moot_audit.exporting import Selection, as_json_lines
from moot_audit.importing import import_export
from moot_audit.restoring import restore
from moot_bus.service import Options
from moot_bus.webhooks import Rejected
from moot_business.contracts import Notification
from moot_business.notifications.channels import Email
from moot_business.records import Records, read_records
from moot_business.reminders import with_status
from moot_contracts import events as e
from moot_contracts.base import now
from moot_log.forks import fork
from moot_memory import service as memory_service
from tests.integration.record.test_business import add, store_rows
from tests.support.firm_inbox import FirmInbox
from tests.support.record import files_holding, open_record, wipe


async def kept(record):
    records = (await read_records(record.bus, ("note", "change", "reminder")))["ann"]
    await with_status(record.log, records)
    return records


@pytest.mark.parametrize("way", ["restore", "import"])
async def test_notes_changes_and_reminders_come_back_once_after_the_log_is_lost(record, nats_server, data, way):
    first, second = await record.create(), await record.create()
    await add(record, first, *(e.ClientNoted(note_id=each, text=f"Note {each}", by="olive") for each in "ab"))
    await add(record, second, e.ClientNoted(note_id="a", text="", by="olive"), e.ClientChanged(owner="Bo", by="olive"))
    await add(record, first, e.MessageScheduled(wait_id="r", until=now() + timedelta(days=9), content="C", consent="Y"))
    await add(record, first, e.MessageScheduled(wait_id="plain", until=now() + timedelta(days=9), content="C"))
    await fork(record.log, first, 4, "olive")
    await store_rows(record)
    before = await kept(record)
    assert [each.text for each in before.notes] == ["Note b"]
    assert ([each.status for each in before.reminders], len(before.changes)) == (["scheduled"], 1)
    await record.copy.catch_up()
    (backup := data.path / "backup").write_bytes(b"".join([x async for x in as_json_lines(record.log, Selection())]))

    wipe(nats_server)
    async with open_record(nats_server, data) as later:
        await (restore(later.copy) if way == "restore" else import_export(later.log, backup))
        await store_rows(later)
        assert await kept(later) == before


async def test_erasure_leaves_no_note_or_correction_in_any_file(record, nats_server, data, monkeypatch):
    monkeypatch.setattr("moot_memory.memory.best_matches", lambda *_: [])
    note, change = e.ClientNoted(note_id="a", text="zebra7731", by="olive"), e.ClientChanged(name="zebra7731")
    await add(record, await record.create(), note, change)
    await store_rows(record)
    assert files_holding("zebra7731", nats_server.folder)
    async with memory_service.service(record.bus, Options(data)):
        await erase_user(record.copy, "ann", "olive")
    await store_rows(record)
    assert (await kept(record), files_holding("zebra7731", nats_server.folder, data.path)) == (Records(), [])


@pytest.mark.parametrize(
    ("login", "recipients", "sender", "refusal"),
    [
        ("robot@firm.example", "staff@firm.example", "robot@firm.example", None),
        ("apikey", "staff@firm.example", "staff@firm.example", None),
        ("robot@firm.example", "nobody@firm.example", None, "550 No such user"),
        ("robot@firm.example", "nobody@firm.example,staff@firm.example", "robot@firm.example", "refuses nobody@"),
    ],
)
async def test_mail_is_from_the_login_and_a_5xx_is_final(monkeypatch, login, recipients, sender, refusal):
    news = Notification(id="1", type="lead_recorded", at=now(), team="t", user_id="u", conversation_id="c", event={})
    with FirmInbox(login=(login, "secret")) as inbox:
        for name, value in (inbox.settings | {"MOOT_NOTIFY_EMAIL": recipients}).items():
            monkeypatch.setenv(name, value)
        if refusal:
            with pytest.raises(Rejected, match=refusal):
                await Email.from_settings().send(news)
        else:
            await Email.from_settings().send(news)
    assert [each["From"] for each in inbox.mails] == [sender] * bool(sender)
