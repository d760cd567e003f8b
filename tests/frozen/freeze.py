"""Freeze this version's data, schemas, API, commands and copied teams, which every later one is tested against.

    python -m tests.frozen.freeze NAME

Run it once for each release. A folder that has been released is never made again: it stands for users' data.
"""

import asyncio
import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from base64 import b64encode
from contextlib import closing
from pathlib import Path
from unittest import mock

from moot_audit.figures import summing
from moot_audit.projection import Copy
from moot_bus import streams
from moot_bus.settings import DataFolder
from moot_memory.projection import rebuild as rebuild_memory
from tests.e2e.test_partitions import one_in_each
from tests.frozen import api
from tests.frozen.copied_teams import answers_of, copy_teams
from tests.support import crew
from tests.support.model_server import Fault, ModelServer, Reply
from tests.support.postgres import PostgresServer
from tests.support.postgres_programs import find_postgres
from tests.support.record_history import make_history
from tests.support.stack import TEAMS, Chat, Stack, wait_until
from tests.support.workshop import script


def take_turns(stack):
    history = make_history(stack)
    script(stack.model, lead=["Another way."])
    forked = Chat(stack, stack.moot("fork", history.ann.id, "--at", 12).stdout.strip(), history.ann.token)
    forked.ask("Try another way")
    (erased := stack.chat("workshop", "cy")).ask("Forget me")
    stack.moot("erase", "cy", "--yes")
    odd = stack.chat("workshop", "dee")
    stack.call("POST", f"{odd.path}/notice", token=odd.token, json={"notice": "We keep a record."})
    script(stack.model, lead=[Reply("Too large for a commit.", thinking="🙂" * 70_000)])
    stack.model.faults.append(Fault("status", status=401))
    assert odd.ask("This fails").end["reason"] == "error"
    odd.ask("This is stored by reference")
    crew.script(stack.model, leader=[crew.hire("Ann")])
    (guild := stack.chat("guild", "eve")).ask("Hire someone")
    crew.at_rest(guild)
    others = [*one_in_each(stack).values(), *work_of_a_firm(stack, history.ann)]
    stack.moot("route", "set", "workshop", "stable=90", "alone=10")
    return [history.ann, history.bob, forked, odd, guild, *others], erased


def work_of_a_firm(stack, ann):
    """A rating, a note, a sandbox, and a flow that waits for an answer."""
    rating = {"turnId": ann.events("end")[0]["turnId"], "rating": "down", "comment": "太慢"}
    stack.call("POST", f"{ann.path}/feedback", token=ann.token, json=rating)
    stack.call("POST", "/v1/clients/ann/notes", json={"text": "Prefers WeChat."})
    wait_until(lambda: asyncio.run(has_a_note(stack)), "the note's row")
    sandbox = stack.call("POST", f"{ann.path}/fork", json={"at": 12, "sandbox": True})["conversationId"]
    (flow := stack.chat("flows", "fay")).ask("greet")
    return Chat(stack, sandbox, stack.token), flow


async def has_a_note(stack):
    async with stack.bus() as bus:
        return await bus.table("records").rows("*.note.*")


def what_was_shown(stack, chats, erased):
    starts = {chat.id: [event["seq"] for event in chat.events("model_start")] for chat in chats}
    return {
        "transcripts": {chat.id: chat.transcript() for chat in chats},
        "modelCalls": starts,
        "erased": erased.id,
        "waiting": chats[1].id,
        "stats": stack.call("GET", "/v1/stats"),
        "memory": {user: stack.call("GET", "/v1/memory", params={"userId": user})["facts"] for user in ("ann", "bob")},
        "routes": stack.call("GET", "/v1/routes"),
    }


async def messages(stack):
    """Every stream, message by message. NATS's own files would tie the tests to one version of it."""
    async with stack.bus() as bus:
        return [
            {
                "subject": stored.subject,
                "headers": {name: value for name, value in stored.headers.items() if not name.startswith("Nats-")},
                "base64": b64encode(stored.data).decode(),
            }
            for stream in streams.configurations(bus.partitions.count)
            async for stored in bus.reader.read(stream.name, ">")
        ]


def sqlite_file(path):
    with closing(sqlite3.connect(path)) as live, closing(sqlite3.connect(copy := path.with_suffix(".copy"))) as still:
        live.backup(still)
    return copy.read_bytes()


async def fill_databases(stack):
    async with stack.bus() as bus, Copy.open(bus, data := DataFolder(stack.data)) as copy:
        await copy.catch_up()
        await copy.index.catch_up()
        await copy.whereabouts.keep_up()
        await summing.catch_up(copy.database)
        await rebuild_memory(bus, data)


def postgres_dump(stack):
    server = PostgresServer().start()
    try:
        with server.database() as url, mock.patch.dict(os.environ, MOOT_DATABASE_URL=url):
            asyncio.run(fill_databases(stack))
            dump = subprocess.check_output([find_postgres() / "pg_dump", "--inserts", "--no-owner", url])
    finally:
        server.stop()
    # Settings and psql's own commands differ between versions of PostgreSQL.
    return b"".join(line for line in dump.splitlines(keepends=True) if not line.startswith((b"SET ", b"\\", b"--")))


def freeze_interfaces(target):
    with tempfile.TemporaryDirectory() as folder:
        teams = copy_teams(Path(folder, "copied"))
        answers = answers_of(teams, Path(folder, "loaded"))
    (target / "teams.tar.gz").write_bytes(gzip.compress(teams, mtime=0))
    (target / "teams.json").write_text(json.dumps(answers, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    (target / "api.txt").write_text(api.describe(), encoding="utf-8")
    shutil.copytree(api.checkout() / "contracts/schemas", target / "schemas")


def main(name):
    if (target := Path(__file__).parent / name).exists():
        sys.exit(f"{name} is already frozen: choose another name")
    model = ModelServer().start()
    with tempfile.TemporaryDirectory() as folder:
        teams = [TEAMS / each for each in ("workshop", "guild", "flows")]
        stack = Stack(folder, model, teams=teams, env={"LOGNAME": "operator", "MOOT_LOG_PARTITIONS": "4"})
        try:
            shown = what_was_shown(stack, *take_turns(stack.start()))
            asyncio.run(fill_databases(stack))
            files = {
                "shown.json": json.dumps(shown, ensure_ascii=False).encode(),
                "streams.json": json.dumps(asyncio.run(messages(stack))).encode(),
                "export.jsonl": stack.moot("export").stdout.encode(),
                "audit.db": sqlite_file(stack.data / "audit.db"),
                "memory.db": sqlite_file(stack.data / "memory.db"),
                "postgres.sql": postgres_dump(stack),
            }
        finally:
            stack.stop()
            model.stop()
    target.mkdir()
    for file, content in files.items():
        (target / f"{file}.gz").write_bytes(gzip.compress(content, mtime=0))
    freeze_interfaces(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
