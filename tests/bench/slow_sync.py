"""How late the last of many streaming turns ends when the disk syncs slowly. It needs strace.

strace delays each fsync of nats-server, and notes its file. The figure for 0 ms is without strace. A consumer's state
is written with O_SYNC and then its folder is synced, and only the second is delayed.

The team is the fan-out one, with an answer of 500 deltas at 20 ms. `--team consulting` gives the realistic turn, of
which 300 keep two cores so busy that the disk hardly shows.
"""

import argparse
import asyncio
import itertools
import re
import resource
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

import uvloop
from rich.console import Console
from rich.table import Table

from moot_bus.nats_program import find_nats_server
from tests.bench.realistic.model import TURN_S
from tests.bench.realistic.turn import spread, turn, warm_stack
from tests.bench.workload import cpu_ms

RAMP_S = 2
TARGET = (8, 4, 1.5)
"""On so many partitions, with so many ms more a sync, at most so many times as late as with none."""


def slowed_server(folder, delay_ms):
    """With -D, nats-server keeps the process id, and so gets the launcher's signals."""
    strace = ["strace", "-D", "-f", "--seccomp-bpf", "-qq", "-y", "-o", folder / "syncs", "-e", "signal=none"]
    strace += ["-e", "trace=fsync,fdatasync", "-e", f"inject=fsync,fdatasync:delay_exit={delay_ms * 1000}"]
    script = folder / "nats-server"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, [*strace, find_nats_server()]))} "$@"\n')
    script.chmod(0o755)
    return script


def syncs(folder):
    """By what was synced: the log, its consumers, the files, or a table."""
    trace = (folder / "syncs").read_text() if (folder / "syncs").exists() else ""
    found = re.findall(r"sync\(\d+<.*/streams/(?:KV_moot_|OBJ_moot_)?([A-Za-z_]+?)(?:_\d+)?(/obs)?[/>]", trace)
    return Counter("consumers" if consumer else stream.replace("MOOT_LOG", "log") for stream, consumer in found)


async def one_run(team, turns, partitions, delay_ms):
    async def user(index):
        await asyncio.sleep(RAMP_S * index / turns)
        return (await turn(moot))[1] - TURN_S

    with tempfile.TemporaryDirectory() as name:
        folder, env = Path(name), {"MOOT_LOG_PARTITIONS": partitions}
        async with warm_stack(
            team, env | ({"MOOT_NATS_SERVER": slowed_server(folder, delay_ms)} if delay_ms else {})
        ) as moot:
            async with moot.stack.bus() as bus:
                logs = [each for each in await bus.js.streams_info() if each.config.name.startswith("MOOT_LOG")]
            assert len(logs) == partitions, f"the log has {len(logs)} partitions"
            before, cpu = syncs(folder), cpu_ms(moot.pids)
            late = await asyncio.gather(*map(user, range(turns)))
            synced = syncs(folder) - before
            assert not delay_ms or synced["log"] > turns, "strace saw too few syncs, so it may have slowed none"
            return max(late), (cpu_ms(moot.pids) - cpu) / turns, synced


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--team", choices=["fanout", "consulting"], default="fanout")
    parser.add_argument("--turns", type=int, default=300)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--partitions", type=int, nargs="+", default=[1, 8])
    parser.add_argument("--sync-ms", type=int, nargs="+", default=[0, 4, 10])
    options = parser.parse_args()
    if any(options.sync_ms) and not shutil.which("strace"):
        parser.error("install strace, which slows the syncs")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    results = {case: [] for case in itertools.product(options.partitions, options.sync_ms)}
    for case in [*results] * options.runs:
        results[case].append(run := uvloop.run(one_run(options.team, options.turns, *case)))
        print(f"{case[0]} partitions, {case[1]} ms: {run[0]:.1f} s late", file=sys.stderr)
    title = f"{options.turns} turns of {TURN_S:.0f} s, begun within {RAMP_S} s: median (range)"
    table = Table("Partitions", "ms more a sync", "Seconds late, at most", "CPU-ms a turn", "Syncs a turn", title=title)
    late = {}
    for case, runs in results.items():
        seconds, cpu, synced = zip(*runs, strict=True)
        each = (
            f"{what} {count / options.turns / len(runs):.1f}" for what, count in sum(synced, Counter()).most_common()
        )
        table.add_row(*map(str, case), spread(seconds), spread(cpu, 0), ", ".join(each))
        late[case] = median(seconds)
    Console(width=120).print(table)
    partitions, delay_ms, most = TARGET
    if {(partitions, delay_ms), (partitions, 0)} <= late.keys():
        times = late[partitions, delay_ms] / late[partitions, 0]
        print(f"On {partitions} partitions, {delay_ms} ms makes it {times:.2f} times as late. The target is {most}.")
        sys.exit(times > most)


main()
