"""A service's database, SQLite or PostgreSQL: migrated at start, and filled by projections that save their position."""

import asyncio
import contextlib
import sqlite3
import sys
import time
import zlib
from collections.abc import AsyncIterator, Iterator
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from sqlalchemy import (
    URL,
    BigInteger,
    Column,
    Connection,
    MetaData,
    String,
    Table,
    column,
    event,
    func,
    inspect,
    make_url,
    select,
    table,
)
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as NoFreeConnection
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from moot_bus.errors import MootError, Unavailable
from moot_bus.optional_imports import hidden

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

_WIPE = Path(__file__).with_name("unused_space.py")

# Alembic keeps the running migration in module globals, so a process runs one at a time.
_migration_locks: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()

_BUSY_S = 10
_PRAGMAS = (
    "secure_delete = ON",
    "foreign_keys = ON",
    # A power cut may lose the last transactions, but whole: a projection reads them again.
    "synchronous = NORMAL",
    "wal_autocheckpoint = 64",
    "journal_size_limit = 262144",
)


class Position(NamedTuple):
    sequence: int = 0
    mark: str = ""
    """Tells this stream from one that was wiped and has reached the same sequence: a time, or a hash."""


class Overtaken(Exception):
    """Another replica moved the position first. Read it again."""


class Database:
    def __init__(self, engine: AsyncEngine, service: str) -> None:
        self.engine = engine
        self.positions = Table(
            f"{service}_positions",
            MetaData(),
            Column("name", String, primary_key=True),
            Column("sequence", BigInteger, nullable=False),
            Column("mark", String, nullable=False),
        )

    @classmethod
    @contextlib.asynccontextmanager
    async def open(cls, url: str, service: str, migrations: Path) -> AsyncIterator[Self]:
        """Connect and migrate. Replicas may do so at once, and services may share a database."""
        async with cls.unmigrated(url, service) as database:
            with _database_errors():
                await migrate(database.engine, service, migrations, database.positions)
            yield database

    @classmethod
    @contextlib.asynccontextmanager
    async def unmigrated(cls, url: str, service: str) -> AsyncIterator[Self]:
        """With its tables as they are, or without any. An SQLite file is still created if there is none."""
        try:
            with _database_errors():
                engine = create_engine(url)
        except (ArgumentError, ValueError) as error:
            raise MootError(
                "the database URL must be postgresql://USER:PASSWORD@HOST/NAME or sqlite:///FILE"
            ) from error
        try:
            yield cls(engine, service)
        finally:
            await engine.dispose()

    @contextlib.asynccontextmanager
    async def transaction(self) -> AsyncIterator[AsyncConnection]:
        """Raises Unavailable when the database fails."""
        with _database_errors():
            async with self.engine.begin() as connection:
                yield connection

    async def position(self, name: str) -> Position:
        columns = self.positions.c
        async with self.transaction() as connection:
            row = (await connection.execute(select(columns.sequence, columns.mark).where(columns.name == name))).first()
        return Position(*row) if row else Position()

    @contextlib.asynccontextmanager
    async def advance(self, name: str, old: Position, new: Position) -> AsyncIterator[AsyncConnection]:
        """A transaction for the rows that take a projection from one position to another. Raises Overtaken."""
        columns = self.positions.c
        unmoved = (columns.name == name) & (columns.sequence == old.sequence) & (columns.mark == old.mark)
        async with self.transaction() as connection:
            if old == Position():
                await connection.execute(
                    self.insert(self.positions).values(name=name, **old._asdict()).on_conflict_do_nothing()
                )
            if not (await connection.execute(self.positions.update().where(unmoved).values(new._asdict()))).rowcount:
                raise Overtaken(name)
            yield connection

    async def clear(self, *tables: Table) -> None:
        """Empty these tables and forget every position, so that the projections start again."""
        async with self.transaction() as connection:
            if self.engine.dialect.name == "postgresql":
                # Otherwise a replica's open transaction could add rows that outlive their position.
                await connection.exec_driver_sql(f'LOCK TABLE "{self.positions.name}" IN EXCLUSIVE MODE')
            for each in (self.positions, *tables):
                await connection.execute(each.delete())
        await self.scrub()

    async def scrub(self, *, for_good: bool = False) -> None:
        """Take deleted rows out of SQLite's write-ahead log. PostgreSQL reuses their space in its own time.

        `for_good` waits for readers, and also wipes the copies that rows leave behind when they move between pages.
        """
        if self.engine.dialect.name != "sqlite":
            return
        if not for_good:
            async with self.transaction() as connection:
                await connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
            return
        command = sys.executable, "-I", "-S", _WIPE, str(self.engine.url.database)
        wiping = await asyncio.create_subprocess_exec(*command, stderr=asyncio.subprocess.PIPE)
        _, problem = await wiping.communicate()
        if wiping.returncode:
            raise Unavailable("the database", problem.decode(errors="replace").strip() or "wiping it was cut short")

    def insert(self, table: Table) -> "postgresql.Insert | sqlite.Insert":
        """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        # By name, so that the other dialect is never loaded.
        dialect = import_module(f"sqlalchemy.dialects.{self.engine.name}")
        insert: postgresql.Insert | sqlite.Insert = dialect.insert(table)
        return insert


@contextlib.contextmanager
def _database_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # While connecting, asyncpg's own errors come through unwrapped.
        from_driver = type(error).__module__.startswith("asyncpg")
        if not (from_driver or isinstance(error, DBAPIError | NoFreeConnection | OSError | sqlite3.Error)):
            raise
        cause = (str(getattr(error, "orig", error)) or type(error).__name__).splitlines()[0]
        raise Unavailable("the database", f"{cause}; check MOOT_DATABASE_URL, or the data folder") from error


async def migrate(engine: AsyncEngine, service: str, migrations: Path, positions: Table) -> None:
    """Run the Alembic scripts in a folder, all or none. `0001_anything.py` holds the revision "0001"."""
    async with _migration_locks.setdefault(asyncio.get_running_loop(), asyncio.Lock()), engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            await connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            await connection.execute(select(func.pg_advisory_xact_lock(zlib.crc32(f"moot.{service}".encode()))))
        await connection.run_sync(positions.create, checkfirst=True)
        await connection.run_sync(_upgrade, f"{service}_version", migrations)


def _upgrade(connection: Connection, version_table: str, migrations: Path) -> None:
    newest = max(script.name[:4] for script in migrations.glob("[0-9][0-9][0-9][0-9]_*.py"))
    if inspect(connection).has_table(version_table):
        current = connection.scalar(select(column("version_num")).select_from(table(version_table)))
        # Migrations only add, so a release that was rolled back works on a newer one's tables.
        if current and current >= newest:
            return

    with hidden("pygments"):  # Alembic's templates would take 6 MB to colour their errors.
        from alembic import command
        from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": version_table})
    config.set_main_option("path_separator", "newline")
    config.set_main_option("script_location", str(Path(__file__).with_name("environment")).replace("%", "%%"))
    config.set_main_option("version_locations", str(migrations).replace("%", "%%"))
    command.upgrade(config, "head")


def create_engine(url: str) -> AsyncEngine:
    """Set up for several processes. Parameters are left out of errors, which end up in logs."""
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
    arguments = {*signature(asyncpg.connect).parameters, "prepared_statement_cache_size"}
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
