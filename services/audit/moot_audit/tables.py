"""The audit service's tables, and an event as a row. The names have a prefix because services may share a database."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json, to_json
from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, MetaData, Table, Text

from moot_contracts.base import Json

_COLUMNS = {"type": "type", "at": "at", "id": "id", "turnId": "turn_id", "runId": "run_id"}
metadata = MetaData()

events = Table(
    "audit_events",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("type", Text),
    Column("at", Text),
    Column("id", Text),
    Column("turn_id", Text),
    Column("run_id", Text),
    # Text, because PostgreSQL's JSON types refuse some of what JSON can say.
    Column("data", Text, nullable=False),
)

conversations = Table(
    "audit_conversations",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("team", Text, nullable=False),
)

files = Table(
    "audit_files",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

erasures = Table(
    "audit_erasures",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("finished", Boolean, nullable=False),
)
"""Outlives a rebuild, so that no older log brings a conversation back."""

COPIED = (events, conversations, files)

changed = Table(
    "audit_changed",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("times", BigInteger, nullable=False),
)
"""The conversations whose events have changed since their share was folded. Triggers fill it."""

shares = Table(
    "audit_shares",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("last_seq", BigInteger, nullable=False),
    Column("last_at", Text),
    Column("data", Text, nullable=False),
)
"""What each conversation has added to `sums`."""

sums = Table(
    "audit_sums",
    metadata,
    Column("cell", Text, primary_key=True),
    *(Column(name, Text, nullable=False) for name in ("team", "day", "dimension", "data")),
    Column("latencies", LargeBinary, nullable=False),
)
"""A team's day: in all, and for each agent and release."""

writes = Table(
    "audit_writes",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("store", Text, primary_key=True),
    Column("first", BigInteger, primary_key=True, autoincrement=False),
    Column("last", BigInteger, nullable=False),
    Column("key", Text, nullable=False),
    Column("expires_at", BigInteger),
    Column("condemned", Boolean, nullable=False),
)
"""Between these positions, a NATS table or the Object Store may hold something of this owner's."""

cuts = Table(
    "audit_cuts",
    metadata,
    Column("store", Text, primary_key=True),
    Column("last", BigInteger, primary_key=True, autoincrement=False),
    Column("first", BigInteger, nullable=False),
)
"""Between these positions, a block of a NATS table ends."""


def to_row(conversation_id: str, record: Json) -> Json:
    """A field that its column could not hold stays in `data`, where JSON escapes it."""
    rest = dict(record)
    row = {"conversation_id": conversation_id, "seq": rest.pop("seq")}
    if rest.get("conversationId") == conversation_id:
        del rest["conversationId"]
    for field, column in _COLUMNS.items():
        value = rest.get(field)
        row[column] = rest.pop(field) if type(value) is str and "\0" not in value else None
    row["data"] = to_json(rest).decode()
    return row


def to_record(row: Sequence[Any]) -> Json:
    """`row` has all the columns of the events table, in order."""
    conversation_id, seq, *envelope, data = row
    record = {"conversationId": conversation_id, "seq": seq}
    record |= {field: value for field, value in zip(_COLUMNS, envelope, strict=True) if value is not None}
    try:
        return record | dict(from_json(data))
    except (ValueError, TypeError):
        # Somebody edited the row. It then differs from the log's event, which is how that is found.
        return record | {"data": data}
