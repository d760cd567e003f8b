"""A synthetic store of any size, for the measure `store`.

One conversation is written through the log's own decisions: a message, a turn with a model call and a tool call, and an
answer. Its commits are then published again and again with other ids, words and times, over 90 days whatever the size.
Each user has a token, two conversations that lie half the store apart, and two facts, one of them corrected. One in
ten has a lead and one in a hundred a file. For that one, an answer was streamed in 60 commits. The audit service's own
code copies, indexes and sums all of it. Memory's SQL rows are written directly.
"""

import hashlib
import random
from datetime import timedelta

from pydantic_core import from_json, to_json
from sqlalchemy import func, select

from moot_audit import tables
from moot_audit.figures import summing
from moot_bus import streams
from moot_business.contracts import Contact
from moot_contracts import events as e
from moot_contracts import subjects
from moot_contracts.audit import StoredToken
from moot_contracts.base import now
from moot_contracts.http import ConversationSummary
from moot_contracts.requests import Fact
from moot_contracts.subjects import key_of
from moot_memory.projection import FACTS, Projection
from moot_sql.database import Position
from tests.bench.search import MESSAGES, phone
from tests.support.record import model_call

DAYS = 90
STREAMED = 100
_AT_ONCE = 250


def user_of(number):
    return f"person-{key_of(str(number))[:12]}@example.org"


async def fill(record, data, size):
    bus, template, began = record.bus, await _template(record), now() - timedelta(days=DAYS)
    await record.copy.catch_up()
    async with record.copy.database.transaction() as connection:
        done = await connection.scalar(select(func.count()).where(tables.conversations.c.user_id != "nobody"))
    chance = random.Random(f"{size} {done}")
    for first in range(done, size, _AT_ONCE):
        for number in range(first, min(first + _AT_ONCE, size)):
            at = began + timedelta(days=DAYS) * number / size
            await _conversation(record, template, chance, number % (size // 2), at, is_first=number < size // 2)
        await bus.client.flush()
        await record.copy.whereabouts.keep_up()
        await record.copy.catch_up()
        await record.copy.index.catch_up()
        await summing.catch_up(record.copy.database)
        if first % 10_000 < _AT_ONCE <= first:
            print(f"  {first:,} of {size:,}", flush=True)
    await _copy_memory(bus, data)


async def _template(record):
    key = await record.create("nobody")
    looked = e.ToolComplete(tool_name="look", tool_use_id="t", duration_ms=3, output="The fee is HK$600.")
    calls = model_call(input_tokens=900, output_tokens=80, cache_read_tokens=4000)
    await record.turn(key, "SAID", *calls, looked, e.StateUpdate(state={"currentStage": "advice"}))
    commits = record.bus.reader.read(streams.LOG, subjects.conversation(key))
    return key, [(each.subject, each.data) async for each in commits]


async def _conversation(record, template, chance, person, at, *, is_first):
    publish, (model_id, commits) = record.bus.client.publish, template
    key, user, team = f"conv_{chance.getrandbits(80):020x}", user_of(person), "desk" if person % 20 else "shop"
    said = f"{chance.choice(MESSAGES)} {phone(person)}"
    summary = ConversationSummary(conversation_id=key, user_id=user, team=team, created_at=at)
    seq, changes = 0, {model_id: key, '"nobody"': f'"{user}"', '"shop"': f'"{team}"', "SAID": said}
    for subject, data in commits:
        text = data.decode()
        for old, new in changes.items():
            text = text.replace(old, new)
        batches = [from_json(text)]
        if is_first and person % STREAMED == 0 and batches[0][-1]["type"] == "text":
            batches += [[batches[0][-1] | {"content": f" {user}"}] for _ in range(60 - len(commits))]
        for records in batches:
            at += timedelta(milliseconds=chance.randrange(4000 // len(batches)))
            for each in records:
                each.update(seq=(seq := seq + 1), at=f"{at:%Y-%m-%dT%H:%M:%S.%fZ}")
            await publish(subject.replace(model_id, key), to_json(records))

    async def put(table, name, value):
        await publish(f"$KV.{streams.bucket(table)}.{name}", value.encode())

    owner, saved = key_of(user), {"origin": "lead", "conversation_id": key, "saved_at": at}
    await put("conversations", f"{owner}.{key}", summary)
    await put("conversations", f"{owner}.{key}", summary.model_copy(update={"title": said[:80]}))
    await put("memory", f"{owner}.{key_of('note')}", Fact(key="note", value=f"{user} {said}", **saved))
    if is_first:
        await put("memory", f"{owner}.{key_of('email')}", Fact(key="email", value=user, **saved))
        token = StoredToken(user_id=user, expires_at=at + timedelta(days=365))
        await put("tokens", f"customer.{hashlib.sha256(user.encode()).hexdigest()}", token)
    if person % 10 == 0:
        lead = Contact(user_id=user, team=team, conversation_id=key, recorded_at=at, email=user, consent="Yes")
        await put("records", f"{owner}.lead.{team}", lead)
    if is_first and person % STREAMED == 0:
        await record.log.blobs.put(key, user.encode() * 500)


async def _copy_memory(bus, data):
    rows = [
        dict(zip(FACTS.c.keys(), (*row.key.split("."), row.position, row.value and row.value.decode()), strict=True))
        async for row in bus.table("memory").changes()
    ]
    info = await bus.js.stream_info(bus.table("memory").stream)
    async with Projection.open(bus, data) as memory:
        await memory.database.clear(FACTS)
        swept = Position(info.state.last_seq, str(info.created))
        async with memory.database.advance("sweep", Position(), swept) as connection:
            await connection.execute(FACTS.insert(), rows)
