"""The copy of the log."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "audit_events",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.Text) for name in ("type", "at", "id", "turn_id", "run_id")),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_table(
        "audit_conversations",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("user_id", sa.Text, nullable=False),
        sa.Column("team", sa.Text, nullable=False),
    )
    op.create_table(
        "audit_files",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "audit_erasures",
        sa.Column("conversation_id", sa.Text, primary_key=True),
        sa.Column("finished", sa.Boolean, nullable=False),
    )
