"""How fast `moot rebuild audit` replays the log, and in how much memory.

    python -m tests.bench.rebuild [--events 100000 500000] [--postgres]

The log is one real conversation of five fanout turns, repeated commit for commit under new ids. The time is the whole
command's, from starting Python to its exit, on a copy that is already full. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from moot_bus import streams
from moot_bus.settings import DataFolder
from moot_contracts import subjects
from moot_contracts.base import new_id
from tests.support.model_server import ModelServer
from tests.support.nats import NatsServer
from tests.support.postgres import PostgresServer
from tests.support.record import open_record
from tests.support.stack import MOOT, Stack

TARGET_PER_S = 10_000
MOST_GROWTH = 1.25
_AT_ONCE = 20


def real_conversation(folder):
    """Its id, and its commits."""

    async def read():
        async with stack.bus() as bus:
            return [each async for each in bus.reader.read(streams.LOG, subjects.conversation(chat.id))]

    model = ModelServer(delta_ms=5).start()
    stack = Stack(folder, model)
    try:
        chat = stack.start().chat("fanout")
        for number in range(5):
            chat.ask(f"Question {number}")
        return chat.id, asyncio.run(read())
    finally:
        stack.stop()
        model.stop()


async def grow(nats, data, source, commits, conversations):
    async with open_record(nats, data) as record:
        for start in range(0, conversations, _AT_ONCE):
            ids = [new_id("conv") for _ in range(min(_AT_ONCE, conversations - start))]
            for commit in commits:
                copies = (
                    (commit.subject.replace(source, key), commit.data.replace(source.encode(), key.encode()))
                    for key in ids
                )
                await asyncio.gather(*(record.bus.js.publish(*each, timeout=60) for each in copies))
        await record.copy.catch_up()


def rebuild(nats, data):
    """Events, seconds, seconds of CPU, and the peak of resident megabytes."""
    began = time.perf_counter()
    command = [*MOOT, "rebuild", "audit", "--json", "--data", data.path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"MOOT_NATS_URL": nats.url}) as process:
        peak = 0
        # Not rusage's peak, which a child inherits from this process.
        while (ended := os.wait4(process.pid, os.WNOHANG))[0] == 0:
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak = next((int(line.split()[1]) for line in status.splitlines() if line.startswith("VmHWM")), peak)
            time.sleep(0.02)
        seconds = time.perf_counter() - began
        return json.load(process.stdout)["events"], seconds, ended[2].ru_utime + ended[2].ru_stime, peak / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--events", type=int, nargs="+", default=[100_000, 500_000])
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        source, commits = real_conversation(folder / "stack")
        size = sum(len(json.loads(commit.data)) for commit in commits)
        print(f"a conversation: {size} events in {len(commits)} commits, {sum(len(c.data) for c in commits):,} bytes")
        if options.postgres:
            cleanup.callback((postgres := PostgresServer().start()).stop)
            os.environ["MOOT_DATABASE_URL"] = cleanup.enter_context(postgres.database())
        cleanup.callback((nats := NatsServer(folder / "nats").start()).kill)
        data, stored, peaks = DataFolder(folder / "data"), 0, []
        for wanted in sorted(options.events):
            asyncio.run(grow(nats, data, source, commits, more := -(-wanted // size) - stored))
            stored += more
            events, seconds, cpu_s, peak = rebuild(nats, data)
            assert events == stored * size
            peaks.append(peak)
            rate = events / seconds
            print(f"{events:,} events: {seconds:.1f} s ({cpu_s:.1f} s of CPU), {rate:,.0f} a second, {peak:.0f} MB")
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
    return rate < TARGET_PER_S or peaks[-1] > peaks[0] * MOST_GROWTH


if __name__ == "__main__":
    sys.exit(main())
