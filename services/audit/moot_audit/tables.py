"""The audit service's tables. They have the prefix because services may share a database."""

from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, MetaData, Table, Text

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
