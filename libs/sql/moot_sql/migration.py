"""Bringing a service's tables up to date as it starts."""

import asyncio
import zlib
from pathlib import Path
from weakref import WeakKeyDictionary

from sqlalchemy import Connection, Table, column, func, inspect, select, table
from sqlalchemy.ext.asyncio import AsyncEngine

# Alembic keeps the running migration in module globals, so a process runs one at a time.
_turns: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Lock] = WeakKeyDictionary()


async def migrate(engine: AsyncEngine, service: str, migrations: Path, positions: Table) -> None:
    """Run the Alembic scripts in a folder, all or none. `0001_anything.py` holds the revision "0001"."""
    async with _turns.setdefault(asyncio.get_running_loop(), asyncio.Lock()), engine.begin() as connection:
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

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": version_table})
    config.set_main_option("path_separator", "newline")
    for name, path in {
        "script_location": Path(__file__).with_name("environment"),
        "version_locations": migrations,
    }.items():
        config.set_main_option(name, str(path).replace("%", "%%"))
    command.upgrade(config, "head")
