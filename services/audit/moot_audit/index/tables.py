"""The index's tables. Times are microseconds since 1970."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    bindparam,
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
metadata = MetaData()

listing = Table(
    "audit_listing",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("team", Text, nullable=False),
    # Its latest activity, moved on as far as it takes to be unique.
    Column("place", BigInteger, nullable=False),
    Column("data", Text, nullable=False),
    Column("shelf", Integer, nullable=False, server_default="0"),
)

texts = Table(
    "audit_texts",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("source", Text, nullable=False),
    Column("text", Text, nullable=False),
)

contacts = Table(
    "audit_contacts",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("seq", BigInteger, primary_key=True, autoincrement=False),
    Column("client", Text, nullable=False),
    Column("team", Text, nullable=False),
    Column("data", Text, nullable=False),
)

terms = Table(
    "audit_terms",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("place", BigInteger, nullable=False),
    Column("terms", LargeBinary().with_variant(ARRAY(Integer), "postgresql"), nullable=False),
    Column("shelf", Integer, nullable=False),
)

shelves = Table(
    "audit_shelves",
    metadata,
    Column("shelf", Integer, primary_key=True, autoincrement=False),
    Column("has_erased", Boolean, nullable=False),
)
"""SQLite's full-text tables."""

turns = Table(
    "audit_turns",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("turn_id", Text, primary_key=True),
    Column("user_id", Text, nullable=False),
    Column("team", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    # Why staff should look at it, with spaces between. Null: they need not.
    Column("reasons", Text),
    Column("data", Text, nullable=False),
)

sources = Table(
    "audit_sources",
    metadata,
    Column("source_id", BigInteger, primary_key=True, autoincrement=False),
    *(Column(name, Text, nullable=False) for name in ("kind", "team", "name", "cites", "document", "text")),
)
"""What answers can rest on: passages, tools, models and releases."""

uses = Table(
    "audit_uses",
    metadata,
    Column("conversation_id", Text, primary_key=True),
    Column("turn_id", Text, primary_key=True),
    Column("source_id", BigInteger, primary_key=True, autoincrement=False),
    Column("at", BigInteger, nullable=False),
    Column("via", Text, nullable=False),
)

BY_CONVERSATION = (listing, texts, contacts, turns, uses)
"""With `terms`, whose rows only `Postings` may change."""


def micros(at: datetime) -> int:
    return (at.replace(tzinfo=at.tzinfo or UTC) - _EPOCH) // timedelta(microseconds=1)


def among(column: ColumnElement[int], source_ids: Collection[int]) -> ColumnElement[bool]:
    """In the statement's text, because a large document has more passages than a statement may have parameters."""
    return column.in_(bindparam(None, [*source_ids], BigInteger, expanding=True, literal_execute=True))
