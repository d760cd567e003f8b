"""What lets the figures, erasure and retention read only what they are about. The service fills it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_AGAIN = "ON CONFLICT (conversation_id) DO UPDATE SET times = audit_changed.times + 1"


def upgrade() -> None:
    op.create_index("audit_conversations_user", "audit_conversations", ["user_id"])
    _partial_index("audit_erasures_pending", "audit_erasures", ["conversation_id"], ~sa.column("finished", sa.Boolean))
    _sums()
    _triggers()
    _whereabouts()


def _sums() -> None:
    op.create_table("audit_changed", _key("conversation_id"), sa.Column("times", sa.BigInteger, nullable=False))
    op.create_table(
        "audit_shares",
        _key("conversation_id"),
        sa.Column("last_seq", sa.BigInteger, nullable=False),
        sa.Column("last_at", sa.Text),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_index("audit_shares_last", "audit_shares", ["last_at"])
    op.create_table(
        "audit_sums",
        _key("cell"),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("team", "day", "dimension", "data")),
        sa.Column("latencies", sa.LargeBinary, nullable=False),
    )
    op.create_index("audit_sums_day", "audit_sums", ["day"])


def _triggers() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if not is_sqlite:
        op.execute(
            "CREATE FUNCTION audit_note_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"INSERT INTO audit_changed SELECT DISTINCT conversation_id, 1 FROM touched {_AGAIN}; RETURN NULL; END $$"
        )
    for change, row in ("INSERT", "NEW"), ("UPDATE", "NEW"), ("DELETE", "OLD"):
        note = (
            f"BEGIN INSERT INTO audit_changed VALUES ({row}.conversation_id, 1) {_AGAIN}; END"
            if is_sqlite
            else f"REFERENCING {row} TABLE AS touched FOR EACH STATEMENT EXECUTE FUNCTION audit_note_change()"
        )
        op.execute(f"CREATE TRIGGER audit_events_{change.lower()} AFTER {change} ON audit_events {note}")
    op.execute("INSERT INTO audit_changed SELECT conversation_id, 1 FROM audit_conversations")


def _whereabouts() -> None:
    op.create_table(
        "audit_writes",
        *(_key("owner"), _key("store"), _key("first", sa.BigInteger)),
        sa.Column("last", sa.BigInteger, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("expires_at", sa.BigInteger),
        sa.Column("condemned", sa.Boolean, nullable=False),
    )
    op.create_index("audit_writes_last", "audit_writes", ["last"])
    _partial_index("audit_writes_expiry", "audit_writes", ["expires_at"], sa.column("expires_at").is_not(None))
    _partial_index(
        "audit_writes_condemned", "audit_writes", ["store", "first"], sa.column("condemned", sa.Boolean) == sa.true()
    )
    op.create_table(
        "audit_cuts", _key("store"), _key("last", sa.BigInteger), sa.Column("first", sa.BigInteger, nullable=False)
    )


def _key(name: str, kind: type[sa.Text | sa.BigInteger] = sa.Text) -> sa.Column[object]:
    return sa.Column(name, kind, primary_key=True, autoincrement=False)


def _partial_index(name: str, table: str, columns: list[str], where: sa.ColumnElement[bool]) -> None:
    op.create_index(name, table, columns, sqlite_where=where, postgresql_where=where)
