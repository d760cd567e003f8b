"""The index of what is asked across conversations. It starts empty, and fills itself from the log."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _table("listing", {"conversation_id": sa.Text}, user_id=sa.Text, team=sa.Text, place=sa.BigInteger, data=sa.Text)
    op.add_column("audit_listing", sa.Column("shelf", sa.Integer, nullable=False, server_default="0"))
    op.create_index("audit_listing_place", "audit_listing", ["place"], unique=True)
    op.create_index("audit_listing_team", "audit_listing", ["team", "place"])
    op.create_index("audit_listing_user", "audit_listing", ["user_id", "place"])

    of_event = {"conversation_id": sa.Text, "seq": sa.BigInteger}
    _table("texts", of_event, source=sa.Text, text=sa.Text)
    _table("contacts", of_event, client=sa.Text, team=sa.Text, data=sa.Text)
    op.create_index("audit_contacts_client", "audit_contacts", ["client"])

    of_turn = {"conversation_id": sa.Text, "turn_id": sa.Text}
    _table("turns", of_turn, user_id=sa.Text, team=sa.Text, at=sa.BigInteger, data=sa.Text)
    op.add_column("audit_turns", sa.Column("reasons", sa.Text))
    is_open = sa.text("reasons IS NOT NULL")
    op.create_index("audit_turns_open", "audit_turns", ["at"], sqlite_where=is_open, postgresql_where=is_open)

    described = dict.fromkeys(("kind", "team", "name", "cites", "document", "text"), sa.Text)
    _table("sources", {"source_id": sa.BigInteger}, **described)
    _table("uses", of_turn | {"source_id": sa.BigInteger}, at=sa.BigInteger, via=sa.Text)
    op.create_index("audit_uses_source", "audit_uses", ["source_id", "at"])

    is_sqlite = op.get_bind().dialect.name == "sqlite"
    terms = sa.LargeBinary if is_sqlite else ARRAY(sa.Integer)
    _table("terms", {"conversation_id": sa.Text}, place=sa.BigInteger, terms=terms, shelf=sa.Integer)
    _table("shelves", {"shelf": sa.Integer}, has_erased=sa.Boolean)
    if not is_sqlite:
        op.create_index("audit_terms_place", "audit_terms", ["place"])
        op.create_index("audit_postings", "audit_terms", ["terms"], postgresql_using="gin")


def _table(table: str, key: dict[str, Any], **columns: Any) -> None:
    op.create_table(
        f"audit_{table}",
        *(sa.Column(name, kind, primary_key=True, autoincrement=False) for name, kind in key.items()),
        *(sa.Column(name, kind, nullable=False) for name, kind in columns.items()),
    )
