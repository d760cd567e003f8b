import asyncio
import sys

import pytest
from sqlalchemy import Column, MetaData, String, Table, func, select
from sqlalchemy.ext.asyncio import create_async_engine

from moot_bus.errors import MootError, Unavailable
from moot_bus.settings import DataFolder
from moot_sql.database import Database, Overtaken, Position
from tests.support.ports import free_port

SCRIPT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = {revision!r}, {previous!r}


def upgrade():
    op.create_table({table!r}, sa.Column("text", sa.String))
    {then}
"""
NOTES = Table("notes", MetaData(), Column("text", String))


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite+aiosqlite:///{tmp_path}/test.db"
    return "postgresql+asyncpg://" + request.getfixturevalue("postgres_url").partition("://")[2]


def scripts(folder, *tables, then=""):
    folder = folder / "100% of a, b"
    folder.mkdir(parents=True)
    for number, table in enumerate(tables, 1):
        previous = f"{number - 1:04}" if number > 1 else None
        text = SCRIPT.format(revision=f"{number:04}", previous=previous, table=table, then=then)
        (folder / f"{number:04}_{table}.py").write_text(text)
    return folder


async def notes(database):
    async with database.transaction() as connection:
        return list(await connection.scalars(select(NOTES.c.text)))


async def test_replicas_that_start_at_once_migrate_once(url, tmp_path):
    folder = scripts(
        tmp_path, "notes", then="op.execute(\"INSERT INTO notes VALUES ('x')\"); __import__('time').sleep(0.3)"
    )
    program = (
        "import asyncio, pathlib, sys, alembic.command\n"
        "from moot_sql.database import Database\n"
        "async def main():\n"
        "    async with Database.open(sys.argv[1], 'one', pathlib.Path(sys.argv[2])): pass\n"
        "print(flush=True); input(); asyncio.run(main())"
    )
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    replicas = [await asyncio.create_subprocess_exec(sys.executable, "-c", program, url, folder, **pipes) for _ in "ab"]
    for replica in replicas:
        await replica.stdout.readline()
    await asyncio.gather(*(replica.communicate(b"\n") for replica in replicas))
    assert [replica.returncode for replica in replicas] == [0, 0]
    async with Database.open(url, "one", folder) as database:
        assert await notes(database) == ["x"]


async def test_services_share_a_database_and_an_older_release_still_starts(url, tmp_path):
    old, new = scripts(tmp_path / "old", "first"), scripts(tmp_path / "new", "first", "notes")
    for service, folder in [("one", old), ("two", scripts(tmp_path, "other")), ("one", new), ("one", old)]:
        async with Database.open(url, service, folder):
            pass
    async with Database.open(url, "one", new) as database:
        assert await notes(database) == []


async def test_a_migration_that_fails_leaves_nothing_behind(url, tmp_path):
    with pytest.raises(ZeroDivisionError):
        async with Database.open(url, "one", scripts(tmp_path / "bad", "notes", then="1 / 0")):
            pass
    async with Database.open(url, "one", scripts(tmp_path, "notes")) as database:
        assert await notes(database) == []


async def test_rows_and_their_position_are_saved_together_by_one_replica(url, tmp_path):
    async def write(text, fail=False):
        async with database.advance("log", Position(), Position(7, "mark")) as connection:
            await connection.execute(NOTES.insert().values(text=text))
            if fail:
                raise ZeroDivisionError

    async with Database.open(url, "one", scripts(tmp_path, "notes")) as database:
        with pytest.raises(ZeroDivisionError):
            await write("lost", fail=True)
        assert await database.position("log") == Position()
        outcomes = await asyncio.gather(*(write("kept") for _ in range(4)), return_exceptions=True)
        assert sum(isinstance(outcome, Overtaken) for outcome in outcomes) == 3
        assert (await notes(database), await database.position("log")) == (["kept"], Position(7, "mark"))
        await database.clear(NOTES)
        assert (await notes(database), await database.position("log")) == ([], Position())


async def test_a_postgresql_url_may_have_the_options_that_hosted_databases_hand_out(postgres_url, tmp_path):
    options = "sslmode=prefer&connect_timeout=20&application_name=moot+eu&options=-c%20work_mem%3D5MB"
    url = f"postgresql+asyncpg://{postgres_url.partition('://')[2]}?{options}"
    async with Database.open(url, "one", scripts(tmp_path, "notes")) as database, database.transaction() as connection:
        shown = [
            await connection.scalar(select(func.current_setting(name))) for name in ("application_name", "work_mem")
        ]
    assert shown == ["moot eu", "5MB"]


async def test_a_database_whose_connections_are_all_held_is_unavailable(tmp_path):
    # As when it hangs. The work that repeats in a service survives this error, and no other.
    engine = create_async_engine(f"sqlite+aiosqlite:///{tmp_path}/a.db", pool_size=1, max_overflow=0, pool_timeout=0.01)
    async with (database := Database(engine, "one")).transaction():
        with pytest.raises(Unavailable, match="the database"):
            await database.position("log")
    await engine.dispose()


@pytest.mark.parametrize("name", ["why?not", "a%20b", "資料 #1"])
async def test_a_data_folder_may_have_any_name(name, tmp_path):
    async with Database.open(
        DataFolder(tmp_path / name).database_url("notes"), "notes", scripts(tmp_path / "m", "notes")
    ):
        assert list(tmp_path.rglob("*.db")) == [tmp_path / name / "notes.db"]


async def test_sqlite_files_are_private_and_keep_nothing_deleted(tmp_path):
    async with Database.open(f"sqlite+aiosqlite:///{tmp_path}/a.db", "one", scripts(tmp_path, "notes")) as database:
        async with database.transaction() as connection:
            await connection.execute(NOTES.insert().values(text="passport E1234567"))
        files = [tmp_path / "a.db", tmp_path / "a.db-wal"]
        assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
        assert any(b"E1234567" in file.read_bytes() for file in files)
        await database.clear(NOTES)
        assert not any(b"E1234567" in file.read_bytes() for file in files)


@pytest.mark.parametrize(
    "address",
    [
        "postgresql+asyncpg://me:hunter2@127.0.0.1:{port}/moot?sslmode=require",
        "postgresql+asyncpg://me:hunter2@127.0.0.1:port/moot",
        "sqlite+aiosqlite:///{folder}/missing/a.db",
        "sqlite+aiosqlite:///{folder}/damaged.db",
        "sqlite+aiosqlite://",
    ],
)
async def test_a_database_that_cannot_be_used_is_one_line_without_the_password(address, tmp_path):
    (tmp_path / "damaged.db").write_text("not a database" * 100)
    with pytest.raises(MootError, match="URL") as caught:
        async with Database.open(address.format(port=free_port(), folder=tmp_path), "one", scripts(tmp_path, "notes")):
            pass
    assert "hunter2" not in str(caught.value)
    assert "\n" not in str(caught.value)
