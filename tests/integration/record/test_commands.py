import asyncio
import json

import pytest

from moot_audit.service import service as audit_service
from moot_bus import streams
from moot_bus.errors import MootError
from moot_bus.service import Options
from moot_cli import console
from moot_cli.main import moot
from moot_log.blobs import STREAM, list_objects
from moot_memory import service as memory_service


@pytest.fixture
def command(nats_server, data, monkeypatch, capfd):
    monkeypatch.setenv("MOOT_NATS_URL", nats_server.url)

    async def run(*arguments):
        arguments = [*map(str, arguments), "--data", str(data.path)]
        capfd.readouterr()
        await asyncio.to_thread(moot.main, arguments, standalone_mode=False)
        return capfd.readouterr().out

    return run


async def test_the_commands_back_up_mend_and_erase_a_record(record, data, command, tmp_path, monkeypatch):
    await record.turn(key := await record.create(), "hello")
    before = await record.events()
    count = len(before[key])
    await command("export", "-o", backup := tmp_path / "backup.jsonl")
    assert backup.stat().st_mode & 0o077 == 0
    assert (await command("export")).splitlines()[1:] == backup.read_text().splitlines()[1:]
    rebuilt = {"events": count, "conversations": len(await record.events()), "facts": 0, "snapshots": 0}
    assert json.loads(await command("rebuild", "--json")) == rebuilt

    for mend in ("audit", "restore"), ("import", backup):
        await record.bus.js.purge_stream(streams.LOG)
        with pytest.raises(MootError, match="`moot audit restore` refills the log"):
            await command("audit", "verify")
        assert f"{count} events of 1 conversation" in await command(*mend)
        assert await record.events() == before
    assert "no holes" in await command("audit", "verify")

    with pytest.raises(MootError, match="not complete, so run it again: memory"):
        await command("erase", "ann", "--yes")
    monkeypatch.setattr("moot_memory.memory.best_matches", lambda *_: [])
    async with memory_service.service(record.bus, Options(data)):
        await command("erase", "ann", "--yes")
    assert "hello" not in await command("export")


async def test_an_export_says_when_nothing_matches_and_when_a_file_is_lost(record, command, monkeypatch):
    monkeypatch.setattr(console, "note", (notes := []).append)
    await record.turn(key := await record.create(), "see this", attachments=[await record.attach(key, b"x" * 300_000)])
    await command("export")
    await command("export", "--user", "ann")
    assert notes == []

    await command("export", "--user", "anne")
    damaged = await anext(list_objects(record.bus))
    await record.bus.js.purge_stream(STREAM, subject=damaged.chunks, keep=1)
    await command("export")
    assert "no event matches" in notes[0]
    assert f"{damaged.name} cannot be read" in notes[1]


async def test_a_command_refuses_a_database_that_is_not_the_services(record, data, command, tmp_path, monkeypatch):
    async with audit_service(record.bus, Options(data)):
        monkeypatch.setenv("MOOT_DATABASE_URL", f"sqlite:///{tmp_path}/other.db")
        with pytest.raises(MootError, match="another database"):
            await command("erase", "ann", "--yes")
