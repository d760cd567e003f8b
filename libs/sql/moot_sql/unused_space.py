"""Zeroes the unused middle of each page of an SQLite file. Run as `python unused_space.py FILE`.

`secure_delete` overwrites a deleted row, but not the copies that it left there when it moved between pages. VACUUM
removes those by building the whole database again. This only reads it, at about a gigabyte a second, and
changes no byte that SQLite uses: see "B-tree Pages" in https://sqlite.org/fileformat.html.

It is a program of its own because a process that closes a file loses all its locks on it, SQLite's too.
"""

import contextlib
import os
import sqlite3
import struct
import sys
import time
from collections.abc import Iterator
from typing import BinaryIO

_PATIENCE_S = 60
_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By a page's first byte. Any other page begins with a page number, so with 0 or 1 up to `_MOST_PAGES`."""
_MOST_PAGES = 2**25 - 2**20
_CELLS_AND_CONTENT = struct.Struct(">HH")
_ZEROS = memoryview(bytes(65536))
_PAGES_AT_ONCE = 64


def wipe(path: str) -> None:
    with (
        open(path, "r+b", buffering=0) as file,
        contextlib.closing(sqlite3.connect(path, timeout=1, isolation_level=None)) as database,
    ):

        def pragma(name: str) -> int:
            return int(database.execute(f"PRAGMA {name}").fetchone()[0])

        size, has_reserved_bytes = pragma("page_size"), file.read(21)[20:] not in (b"", b"\0")
        if has_reserved_bytes or pragma("auto_vacuum") or pragma("page_count") > _MOST_PAGES:
            database.execute("VACUUM")
        else:
            _stop_writers(database, path)
            _zero_leftovers(file, size)
            os.fsync(file.fileno())
            # Any commit makes other connections drop the pages that they have cached, which they could write back.
            database.execute(f"PRAGMA user_version = {pragma('user_version')}")
            database.execute("COMMIT")
        _empty_the_journal(database)


def _zero_leftovers(file: BinaryIO, size: int) -> None:
    # The first page holds only the schema.
    for offset in range(size, file.seek(0, os.SEEK_END), size * _PAGES_AT_ONCE):
        pages = os.pread(file.fileno(), size * _PAGES_AT_ONCE, offset)
        for page in range(0, len(pages) - size + 1, size):
            if header := _HEADER_BYTES.get(pages[page]):
                cells, content = _CELLS_AND_CONTENT.unpack_from(pages, page + 3)
                start, end = header + 2 * cells, content or 65536
                if start < end <= size and not pages.startswith(zeros := _ZEROS[: end - start], page + start):
                    os.pwrite(file.fileno(), zeros, offset + page + start)


def _stop_writers(database: sqlite3.Connection, path: str) -> None:
    """With the write lock and an empty write-ahead log, nobody else changes the file, not even a checkpoint."""
    for _ in _tries():
        _empty_the_journal(database)
        with contextlib.suppress(sqlite3.OperationalError):
            database.execute("BEGIN IMMEDIATE")
            if not os.path.getsize(f"{path}-wal"):
                return
            database.execute("ROLLBACK")


def _empty_the_journal(database: sqlite3.Connection) -> None:
    for _ in _tries():
        if not database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            return


def _tries() -> Iterator[None]:
    deadline = time.monotonic() + _PATIENCE_S
    while time.monotonic() < deadline:
        yield
        time.sleep(0.02)
    raise TimeoutError("a long reader or writer keeps deleted rows in its write-ahead log")


if __name__ == "__main__":
    try:
        wipe(os.path.realpath(sys.argv[1]))
    except (OSError, sqlite3.Error) as error:
        sys.exit(str(error))
