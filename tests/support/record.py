"""A log and its SQL copy in the test's own process, and conversations to put in them."""

import contextlib
import json
import shutil
import subprocess
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from moot_audit import tables
from moot_audit.projection import Copy
from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess
from moot_contracts import events as e
from moot_contracts import subjects
from moot_contracts.base import new_id, now
from moot_log.cursor import scan_all
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.messages import accept_message
from moot_log.decisions.ordering import start_turn
from moot_log.draft import Draft
from moot_log.listing import list_conversation, summary_of
from moot_log.placing import fresh_id
from tests.support.blocks import COMPRESSED, decompressed


@contextlib.asynccontextmanager
async def open_record(nats, data):
    async with Bus.connect(NatsAccess((nats.url,)), "test") as bus, Copy.open(bus, data) as copy:
        yield Record(copy, nats.folder)


def wipe(nats):
    nats.kill()
    shutil.rmtree(nats.folder)
    nats.start()


def files_holding(text, *folders):
    paths = (path for folder in folders for path in Path(folder).rglob("*") if path.is_file())
    return [str(path) for path in paths if text.encode() in _read(path)]


def _read(path):
    if ".db" in path.suffix:  # Closing it here would drop this process's SQLite locks.
        return subprocess.run(["cat", path], capture_output=True).stdout
    try:
        data = path.read_bytes()
    except FileNotFoundError:  # A running server may drop a file at any time.
        return b""
    return decompressed(data) if path.suffix == ".blk" and data.startswith(COMPRESSED) else data


def model_call(agent="lead", cost=0.01, status="completed", **usage):
    call = {"step": new_id("step"), "agent_name": agent, "model": "m"}
    prices = {"reserved_usd": 1, "estimated_input_tokens": 1, "input_price": 1, "output_price": 1}
    return [
        e.ModelStart(**call, **prices, prefix="p", max_tokens=10),
        e.ModelComplete(**call, status=status, cost_usd=cost, usage=e.TokenUsage(**usage)),
    ]


def approval(decision_id="d1"):
    call = {"tool_name": "refund", "tool_use_id": "t1", "input": {}}
    return e.ApprovalRequested(**call, decision_id=decision_id, approver="user", expires_at=now() + timedelta(hours=1))


class Record:
    def __init__(self, copy, folder=None):
        self.copy, self.log, self.bus, self.folder = copy, copy.log, copy.bus, folder

    async def create(self, user="ann", team="shop", **fields):
        created = e.ConversationCreated(user_id=user, team=team, **fields)
        conversation_id = fresh_id(self.log)
        [created] = await self.write(conversation_id, lambda draft: draft.add(created))
        await list_conversation(self.bus, summary_of(created))
        return conversation_id

    async def write(self, conversation_id, rule):
        def decide(state):
            rule(draft := Draft(state))
            return draft.events

        async with self.log.open(conversation_id) as conversation:
            return await conversation.append(decide)

    async def begin(self, conversation_id, text, *events, release="stable", attachments=()):
        """A message, and a turn that gets as far as these events."""
        message = e.UserMessage(message_id=new_id("msg"), content=text, attachments=list(attachments))
        await self.write(conversation_id, lambda draft: accept_message(draft, message, release))

        def work(draft):
            turn = draft.turn
            claim = {"order": turn.own_run.order.seq, "delivery": 1, "holder": "h", "team_hash": "x"}
            draft.add(e.RunClaimed(**claim, release=release, agent_name="lead"), run_id=turn.id)
            start_turn(draft, release)
            draft.add(*events, run_id=turn.id)

        await self.write(conversation_id, work)

    async def turn(self, conversation_id, text, *events, ending=Ending(), **options):  # noqa: B008
        await self.begin(conversation_id, text, *events, e.Text(content=f"Re: {text}", agent_name="lead"), **options)
        await self.write(conversation_id, lambda draft: end_turn(draft, ending, "stable"))

    async def attach(self, conversation_id, content, name="scan.pdf"):
        """As the gateway stores an upload."""
        digest = (await self.log.blobs.put(conversation_id, content)).rpartition("/")[2]
        file = e.Attachment(attachment_id=digest, name=name, media_type="application/pdf", size=len(content), tokens=1)
        await self.log.blobs.put(conversation_id, file.encode(), f"{digest}.json")
        return file

    async def rich_conversation(self, user="ann", word="hello"):
        """With `word` in a message, an attachment, its name, a cut tool result and an event too large for a commit."""
        key = await self.create(user)
        file = await self.attach(key, f"%PDF {word}".encode() * 40_000, f"{word}.pdf")
        await self.turn(key, f"{word} 香港 🙂\u2028", *model_call(input_tokens=3), attachments=[file])
        whole = await self.log.blobs.put(key, f"all of {word}".encode())
        result = e.ToolComplete(tool_name="look", tool_use_id="t", duration_ms=1, output=word, output_blob=whole)
        await self.turn(key, "more", result, e.ContextInjected(kind="notes", content=f"{word} " * 70_000))
        return key

    async def publish(self, conversation_id, data):
        """Past every check that Moot's own writers make."""
        data = data if isinstance(data, bytes) else json.dumps(data).encode()
        start = subjects.events(subjects.partition_of(conversation_id))
        return (await self.bus.js.publish(f"{start}.{conversation_id}.log", data)).seq

    async def events(self):
        """The whole log, by conversation."""
        found = {}
        async for commit in scan_all(self.log):
            found.setdefault(commit.conversation_id, []).extend(commit.records)
        return found

    async def rows(self, table=tables.events):
        async with self.copy.database.transaction() as connection:
            return sorted(map(tuple, await connection.execute(select(table))), key=lambda row: row[:2])

    async def sql(self, statement):
        async with self.copy.database.transaction() as connection:
            await connection.execute(statement)
