import asyncio
import contextlib
import random
import sqlite3

from moot_sql.database import Database
from tests.support.record import files_holding


async def test_an_erasure_outwaits_a_reader_of_the_write_ahead_log(tmp_path):
    file = tmp_path / "test.db"
    async with Database.unmigrated(f"sqlite+aiosqlite:///{file}", "test") as database:
        with contextlib.closing(sqlite3.connect(file, isolation_level=None)) as reader:
            reader.executescript("CREATE TABLE notes (text); INSERT INTO notes VALUES ('a secret'); BEGIN")
            assert reader.execute("SELECT * FROM notes").fetchall()
            async with database.transaction() as connection:
                await connection.exec_driver_sql("DELETE FROM notes")
            scrubbing = asyncio.create_task(database.scrub(for_good=True))
            assert not (await asyncio.wait([scrubbing], timeout=0.3))[0]
            reader.rollback()
            await scrubbing
            assert files_holding("a secret", tmp_path) == []


async def test_the_copies_that_rows_left_as_they_moved_are_wiped_and_no_other_row_is_touched(tmp_path):
    chance, file = random.Random(1), tmp_path / "test.db"
    names = [f"{chance.getrandbits(40):x}{chance.choice(['secret', 'public'])}" for _ in range(6000)]
    rows = [(name, name * chance.choice([1, 3, 9] * 20 + [900])) for name in names]
    async with Database.unmigrated(f"sqlite+aiosqlite:///{file}", "test") as database:

        async def run(statement, *parameters):
            async with database.transaction() as connection:
                return await connection.exec_driver_sql(statement, *parameters)

        await run("CREATE TABLE notes (name PRIMARY KEY, text) WITHOUT ROWID")
        await run("INSERT INTO notes VALUES (?, ?)", rows)
        await run("DELETE FROM notes WHERE name LIKE '%secret'")
        await database.scrub()
        assert files_holding("secret", tmp_path) == [str(file)]

        await database.scrub(for_good=True)
        assert files_holding("secret", tmp_path) == []
        assert (await run("PRAGMA integrity_check")).all() == [("ok",)]
        assert (await run("SELECT * FROM notes")).all() == sorted(each for each in rows if "public" in each[0])
        # This connection had cached the pages as they were.
        await run("UPDATE notes SET text = upper(text)")
        await database.scrub()
        assert files_holding("secret", tmp_path) == []
