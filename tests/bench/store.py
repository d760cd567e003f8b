"""What the list, a search, the figures and one erasure cost, at two sizes of the store.

    python -m tests.bench.store [--conversations 20000 200000] [--folder KEEP_HERE] [--postgres]

The store is synthetic: `store_filling.py` says how. With `--folder` it is kept, and a build that was cut short goes on
(on SQLite only).
The audit and memory services run in this process, on a nats-server that syncs every write and is kept warm as in a
stack. A request goes through NATS, without HTTP, and a run of it is the median of seven. A run of the erasure is one
person: an early, a middle and a late one, each with 64 commits, a file, a lead, facts and a token. Afterwards the
files' bytes are searched for them.
"""

import argparse
import asyncio
import contextlib
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import timedelta
from pathlib import Path

from moot_audit.erasure import erase_older_than, erase_user
from moot_audit.service import service as audit_service
from moot_bus.service import Options
from moot_bus.settings import DataFolder
from moot_bus.warming import keep_warm
from moot_contracts.audit import STATS, StatsQuery
from moot_contracts.search import LIST_CONVERSATIONS, ConversationQuery
from moot_contracts.subjects import key_of
from moot_memory.service import service as memory_service
from tests.bench.search import ENGLISH, phone, word_in
from tests.bench.store_filling import DAYS, STREAMED, fill, user_of
from tests.support.nats import NatsServer, nats_program
from tests.support.postgres import PostgresServer
from tests.support.record import open_record

TARGETS_MS = {"The list": 50, "The figures": 500, "One erasure": 5000}


async def build(folder, size):
    """On a server that does not sync, which takes a fraction of the time."""
    print(f"Building a store of {size:,} conversations", flush=True)
    nats = NatsServer(folder / "nats")
    command = [nats_program(), "--jetstream", "--store_dir", nats.folder, "--addr", "127.0.0.1", "-p", str(nats.port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:  # noqa: ASYNC220
        try:
            next(line for line in server.stderr if "Server is ready" in line)
            async with open_record(nats, data := DataFolder(folder / "data")) as record:
                await fill(record, data, size)
                if (engine := record.copy.database.engine).name == "postgresql":  # As autovacuum would have done.
                    async with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
                        await connection.exec_driver_sql("VACUUM ANALYZE")
        finally:
            server.terminate()
    (folder / "built").touch()


async def timed(work):
    began = time.perf_counter()
    result = await work
    return (time.perf_counter() - began) * 1000, result


async def measure(folder, size):
    with contextlib.ExitStack() as stopping:
        stopping.callback((nats := NatsServer(folder / "nats").start()).stop)
        async with (
            open_record(nats, data := DataFolder(folder / "data")) as record,
            audit_service(record.bus, Options(data)),
            memory_service(record.bus, Options(data)),
        ):
            record.bus.spawn(keep_warm(record.bus))
            found, people = await requests(record, size), await people_to_erase(record, size)
            found["One erasure"] = []
            for user in people:
                ms, erasure = await timed(erase_user(record.copy, user, "bench"))
                assert erasure.conversations == 2
                found["One erasure"].append(ms)
                await asyncio.sleep(3)
        for path in folder.rglob("*"):
            assert not (path.is_file() and holds(path, people)), path
    return found


def holds(path, people):
    with path.open("rb") as file:
        while piece := file.read(1 << 26):
            if any(user.encode() in piece for user in people):
                return True
    return False


async def requests(record, size):
    def listing(words=""):
        return lambda: record.bus.request(LIST_CONVERSATIONS, ConversationQuery(limit=20, q=words), "")

    asked = {
        "The list": (listing(), lambda page: len(page.conversations) == 20),
        "A search for a common word": (listing(word_in(0.5, ENGLISH[:20])), lambda page: len(page.conversations) == 20),
        "A search for a phone number": (listing(phone(1)), lambda page: len(page.conversations) == 2),
        "The figures": (lambda: record.bus.request(STATS, StatsQuery(), ""), lambda all: all.total.turns > 0.9 * size),
        "Retention with nothing due": (lambda: erase_older_than(record.copy, timedelta(days=DAYS * 100)), lambda _: 1),
    }
    await asyncio.sleep(5)  # The services' start.
    found = {}
    for name, (ask, is_right) in asked.items():
        times = [await timed(ask()) for _ in range(22)]
        assert all(is_right(result) for _, result in times), name
        found[name] = [statistics.median(ms for ms, _ in times[1 + run :: 3]) for run in range(3)]
    return found


async def people_to_erase(record, size):
    """A store that is used again has lost those of the earlier runs."""
    people = []
    for start in (size * sixths // 6 // STREAMED * STREAMED for sixths in range(3)):
        for user in map(user_of, range(start, size // 2, STREAMED)):
            if user not in people and await record.bus.table("records").rows(f"{key_of(user)}.lead.*"):
                people.append(user)
                break
    if len(people) < 3:
        raise SystemExit("too many people were erased from this store: delete its folder")
    return people


def report(found):
    """Returns the measures that missed a target."""
    missed = []
    print(f"{'ms: median of three (range)':30}", *(f"{size:>24,}" for size in found), "  ratio  target")
    for name in next(iter(found.values())):
        runs = [sorted(each[name]) for each in found.values()]
        cells = (f"{f'{middle:,.1f} ({low:,.1f} to {high:,.1f})':>24}" for low, middle, high in runs)
        target = f", and under {TARGETS_MS[name]:,} ms" if name in TARGETS_MS else ""
        print(f"{name:30}", *cells, f"{runs[-1][1] / runs[0][1]:7.1f}  2{target}")
        if runs[-1][1] > min(2 * runs[0][1], TARGETS_MS.get(name, math.inf)):
            missed.append(name)
    return missed


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--folder", type=Path, default=os.environ.get("BENCH_STORE"), help="or set BENCH_STORE")
    parser.add_argument("--postgres", action="store_true")
    options, found = parser.parse_args(), {}
    for size in options.conversations:
        with contextlib.ExitStack() as stack:
            is_kept = options.folder and not options.postgres
            folder = Path(options.folder if is_kept else stack.enter_context(tempfile.TemporaryDirectory())) / str(size)
            if options.postgres:
                stack.callback((server := PostgresServer().start()).stop)
                os.environ["MOOT_DATABASE_URL"] = stack.enter_context(server.database())
            if not (folder / "built").exists():
                asyncio.run(build(folder, size))
            found[size] = asyncio.run(measure(folder, size))
    if missed := report(found):
        sys.exit(f"Missed a target: {'; '.join(missed)}")


if __name__ == "__main__":
    main()
