"""What a ten-second answer and the realistic turn store, and the CPU that they take.

Bytes on disk are those of the log's files. `--s2` shows what NATS's compression would leave of them, though Moot does
not use it: see `moot_bus/streams.py`. Only a full block is compressed, so each run is then followed by filler.
"""

import argparse
import asyncio
import signal
import sys
from collections import Counter, defaultdict
from statistics import median

import uvloop
from nats.js.api import StoreCompression
from rich.console import Console
from rich.table import Table

from moot_bus import streams
from moot_contracts import subjects
from tests.bench.realistic.model import EXPERTS
from tests.bench.realistic.turn import spread, turn, warm_stack
from tests.bench.workload import cpu_ms
from tests.support.blocks import fill_block, full_blocks, wait_until_compressed

AT_ONCE = 10
"""Few enough that no worker counts as crowded, which would make it write less."""
KINDS = {"A ten-second answer": True, "The realistic turn": False}
TARGETS = {"Commits": 60, "kB on disk": 15}


async def turn_on_s2(moot):
    async with moot.stack.bus() as bus:
        await bus.js.update_stream(streams.partition_configuration(0).evolve(compression=StoreCompression.S2))
    await asyncio.to_thread(moot.stack.kill, "nats", signal.SIGTERM)
    await asyncio.to_thread(moot.stack.wait_until_up, "nats")
    moot.find_processes()


async def plain_bytes(moot, _):
    return sum(each.stat().st_size for each in moot.stack.data.rglob(f"{streams.LOG}/msgs/*.blk"))


async def compressed_bytes(moot, bus):
    await fill_block(bus, moot.stack.data)
    await asyncio.to_thread(wait_until_compressed, moot.stack.data)
    await asyncio.sleep(1.5)  # for those who read the filler, whose CPU is not a turn's
    return sum(each.stat().st_size for each in full_blocks(moot.stack.data))


async def bytes_beside_the_log(bus):
    """Files and tables."""
    return sum(each.state.bytes for each in await bus.js.streams_info() if each.config.name != streams.LOG)


async def one_run(moot, bus, alone):
    beside, cpu = await bytes_beside_the_log(bus), cpu_ms(moot.pids)
    turns = await asyncio.gather(*(turn(moot, alone=alone) for _ in range(AT_ONCE)))
    await moot.settle()
    cpu = cpu_ms(moot.pids) - cpu
    commits = [each.data for key, _ in turns async for each in bus.reader.read(streams.LOG, subjects.conversation(key))]
    kinds = ("tool_complete", "tool_error", "service_unavailable")
    found = Counter({kind: b"".join(commits).count(f'"type":"{kind}"'.encode()) for kind in kinds})
    assert found == Counter(tool_complete=0 if alone else AT_ONCE * len(EXPERTS)), found
    sizes = {"kB beside the log": await bytes_beside_the_log(bus) - beside, "kB as JSON": sum(map(len, commits))}
    return {"CPU-ms": cpu, "Commits": len(commits)} | {name: size / 1000 for name, size in sizes.items()}


async def measure(runs, s2):
    figures, on_disk = {kind: defaultdict(list) for kind in KINDS}, compressed_bytes if s2 else plain_bytes
    async with warm_stack("consulting", {"MOOT_LOG_PARTITIONS": 1}) as moot:
        if s2:
            await turn_on_s2(moot)
        async with moot.stack.bus() as bus:
            stored = await on_disk(moot, bus)
            for kind, alone in [*KINDS.items()] * runs:
                totals, before = await one_run(moot, bus, alone), stored
                stored = await on_disk(moot, bus)
                for name, total in (totals | {"kB on disk": (stored - before) / 1000}).items():
                    figures[kind][name].append(total / AT_ONCE)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--s2", action="store_true")
    figures = uvloop.run(measure(**vars(parser.parse_args())))
    answer = figures["A ten-second answer"]
    table = Table("", *answer, caption="For each new conversation with the consulting team: median (range)")
    for kind, columns in figures.items():
        table.add_row(kind, *map(spread, columns.values()))
    Console(width=140).print(table)
    if missed := [f"{most} {name}" for name, most in TARGETS.items() if median(answer[name]) > most]:
        sys.exit(f"A ten-second answer takes more than {' and '.join(missed)}")


main()
