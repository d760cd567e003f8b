"""An async engine for SQLite or PostgreSQL, set up for several processes and for personal data."""

import inspect
import sqlite3
import time
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, event, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

_BUSY_S = 10
_PRAGMAS = (
    "secure_delete = ON",
    "foreign_keys = ON",
    # A power cut may lose the last transactions, but whole: a projection reads them again.
    "synchronous = NORMAL",
    "wal_autocheckpoint = 64",
    "journal_size_limit = 262144",
)


def create_engine(url: str) -> AsyncEngine:
    """Parameters are left out of errors, which end up in logs."""
    address = make_url(url)
    if address.get_backend_name() != "sqlite":
        return _postgresql_engine(address)
    if address.database in (None, "", ":memory:"):
        raise ValueError("an SQLite URL must name a file")
    _prepare_file(Path(str(address.database)))
    # IMMEDIATE: a transaction that takes the write lock late fails at once instead of waiting for it.
    engine = create_async_engine(
        address, hide_parameters=True, connect_args={"timeout": _BUSY_S, "isolation_level": "IMMEDIATE"}
    )
    event.listen(engine.sync_engine, "connect", _configure)
    return engine


def _postgresql_engine(address: URL) -> AsyncEngine:
    """Hosted databases hand out URLs with libpq's options, which asyncpg reads only from a URL of its own."""
    import asyncpg  # type: ignore[import-untyped]

    # SQLAlchemy makes each option an argument of `connect`, except this one of its own.
    arguments = {*inspect.signature(asyncpg.connect).parameters, "prepared_statement_cache_size"}
    libpq = {name: values[-1] for name, values in address.normalized_query.items() if name not in arguments}
    address = address.difference_update_query(libpq)
    for name in libpq.keys() & {"sslrootcert", "sslcert", "sslkey", "sslcrl"}:
        # Later, its error would not name the file.
        Path(libpq[name]).stat()
    timeout_s = float(libpq.pop("connect_timeout", 0)) or _BUSY_S
    options = {"timeout": timeout_s} | ({"dsn": f"postgresql://?{urlencode(libpq)}"} if libpq else {})
    return create_async_engine(address, hide_parameters=True, pool_pre_ping=True, connect_args=options)


def _prepare_file(path: Path) -> None:
    # SQLite gives its journal files the permissions of this one.
    if not path.exists():
        path.touch(mode=0o600)
    deadline = time.monotonic() + _BUSY_S
    while True:
        connection = sqlite3.connect(path, timeout=_BUSY_S)
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # When two processes switch a new file at once, one is refused without the usual wait.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        finally:
            connection.close()


def _configure(connection: Any, _record: Any) -> None:
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()
