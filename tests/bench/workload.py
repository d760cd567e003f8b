"""The fan-out turn, and the measures that every contestant is put through. The peers' environment imports this too.

A contestant has `async turn(conversation, hear)`, `pids`, `async settle()` and `async stored_bytes()`. A new name is a
new conversation. `settle` waits for what is done after the answers, such as the copy into SQL, so that it counts too.
"""

import asyncio
import contextlib
import functools
import itertools
import os
import sqlite3
import time
from pathlib import Path

QUESTION = "What should we do next?"
ANSWER = "".join(f"t{index:03d} " for index in range(100))
LEAD_PROMPT = "Ask all three specialists, then answer the user."
SPECIALISTS = {name: f"You are the {name} specialist." for name in ("research", "analysis", "review")}
LARGE, SMALL, MAX_TOKENS = "claude-sonnet-5-6", "claude-haiku-5-5", 1024

FIRST_TOKEN_MS, DELTA_MS = 300, 20
IDEAL_PACED_MS = 3 * FIRST_TOKEN_MS + 2 * 99 * DELTA_MS
"""The lead's call, a specialist's and the answer, one after the other."""

_names = (f"c{number}" for number in itertools.count())


def percentile(values, share):
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def cpu_ms(pids):
    fields = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in pids)
    return sum(int(each[11]) + int(each[12]) for each in fields) * 1000 / os.sysconf("SC_CLK_TCK")


def memory_mb(pids):
    """Proportional set size, so that pages which processes share count once."""
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def sqlite_bytes(path):
    with contextlib.closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]


async def timed_turn(contestant, conversation=None):
    """Milliseconds. A wrong answer ends the benchmark."""
    heard, began = [], time.perf_counter()
    await contestant.turn(conversation or next(_names), heard.append)
    if "".join(heard) != ANSWER:
        raise AssertionError(f"a wrong answer: {''.join(heard)!r}")
    return (time.perf_counter() - began) * 1000


async def keep_busy(contestant, users, seconds):
    """Turns done, turns a second, and CPU-ms a turn."""
    times, began, cpu = [], time.perf_counter(), cpu_ms(contestant.pids)

    async def user():
        while time.perf_counter() < began + seconds:
            times.append(await timed_turn(contestant))

    await asyncio.gather(*(user() for _ in range(users)))
    rate = len(times) / (time.perf_counter() - began)
    await contestant.settle()
    return len(times), rate, (cpu_ms(contestant.pids) - cpu) / len(times)


async def speed(contestant):
    await keep_busy(contestant, 5, 1)
    _, _, alone = await keep_busy(contestant, 1, 5)
    _, rate, busy = await keep_busy(contestant, 50, 10)
    return {"cpu_alone_ms": alone, "cpu_ms": busy, "turns_per_s": rate}


async def arriving(contestant, users, ramp_s):
    """The times of so many turns, begun evenly over so many seconds."""

    async def user(index):
        await asyncio.sleep(ramp_s * index / users)
        return await timed_turn(contestant)

    return await asyncio.gather(*map(user, range(users)))


async def paced(contestant):
    await timed_turn(contestant)
    return {"added_ms": percentile(await arriving(contestant, 200, 2), 0.5) - IDEAL_PACED_MS}


async def in_flight(contestant, users):
    """Apart from `paced`, because reading the memory of a process holds it up."""
    await timed_turn(contestant)
    peak = idle = memory_mb(contestant.pids)
    turns = asyncio.create_task(arriving(contestant, users, 2))
    while not turns.done():
        await asyncio.wait([turns], timeout=0.5)
        peak = max(peak, memory_mb(contestant.pids))
    await turns
    return {f"in_flight_{users}_mb": (peak - idle) * 1000 / users}


async def growth(contestant):
    if (empty := await contestant.stored_bytes()) is None:
        return {}
    for _ in range(100):
        await timed_turn(contestant, "long")
    return {"stored_mb": (await contestant.stored_bytes() - empty) / 1e6}


MEASURES = {
    "speed": speed,
    "paced": paced,
    "in_flight_200": functools.partial(in_flight, users=200),
    "in_flight_1000": functools.partial(in_flight, users=1000),
    "growth": growth,
}
PACED = ("paced", "in_flight_200", "in_flight_1000")
