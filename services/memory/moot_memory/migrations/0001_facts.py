"""Each user's facts."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "memory_facts",
        sa.Column("user_key", sa.String, primary_key=True),
        sa.Column("fact_key", sa.String, primary_key=True),
        sa.Column("sequence", sa.BigInteger, nullable=False),
        sa.Column("fact", sa.Text),
    )
