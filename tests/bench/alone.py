"""Measures that no peer has a counterpart of. Each is given a model server and returns named figures."""

import asyncio
import contextlib
import json
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from moot_bus import streams
from moot_contracts import subjects
from tests.bench.contestant import running_moot
from tests.bench.workload import QUESTION, cpu_ms, keep_busy, memory_mb, percentile, timed_turn
from tests.support.stack import MOOT, Stack


async def connected(model, count=1000):
    """Each conversation has had a turn, and a client still follows it."""
    async with running_moot(model) as moot:
        await keep_busy(moot, 10, 2)
        idle = memory_mb(moot.pids)
        async with contextlib.AsyncExitStack() as following:

            async def arrive(names):
                for name in names:
                    await timed_turn(moot, name)
                    await following.enter_async_context(moot.follow(name, 0))

            await asyncio.gather(*(arrive(f"open{n}" for n in range(lane, count, 10)) for lane in range(10)))
            await asyncio.sleep(3)
            held = memory_mb(moot.pids) - idle
        await asyncio.sleep(180)  # NATS collects its garbage every two minutes when it is idle
        return {"MB more, 1,000 connected": held, "MB more, three minutes after they left": memory_mb(moot.pids) - idle}


async def long_conversation(model):
    """A turn's time rises and falls with the history between compactions, so the mean of the last 100 is given too."""

    async def own_ms(moot):
        # The model server's checks take longer as a request grows, and are not Moot's time.
        theirs = _cpu_now(model.pid)
        return await timed_turn(moot, "long") - (_cpu_now(model.pid) - theirs)

    async with running_moot(model) as moot:
        await keep_busy(moot, 1, 1)
        empty, times, stored = await moot.stored_bytes(), [], {}
        for turn in range(1, 1001):
            times.append(await own_ms(moot))
            if turn in (100, 1000):
                stored[f"MB stored after {turn:,} turns"] = (await moot.stored_bytes() - empty) / 1e6
        restarted = []
        for _ in range(5):
            await asyncio.to_thread(moot.stack.restart)
            await timed_turn(moot)  # any first turn of a process pays for connections and for building its parsers
            restarted.append(await own_ms(moot))
        return stored | {
            "ms, turns 6-15": statistics.median(times[5:15]),
            "ms, turns 991-1,000": statistics.median(times[-10:]),
            "ms, mean of turns 901-1,000": statistics.mean(times[-100:]),
            "ms, turns 1,001-1,005, each after a restart": statistics.median(restarted),
        }


async def large_store(model, events=1_000_000, interleaved=500):
    """Copies of a real conversation of three turns, stored commit by commit, 500 conversations at a time."""
    async with running_moot(model) as moot, moot.stack.bus() as bus:
        for _ in range(3):
            await timed_turn(moot, "first")
        first = moot.paths["first"].rpartition("/")[2]
        commits = [each.data async for each in bus.reader.read(streams.LOG, subjects.conversation(first))]
        copies = [f"conv_copy{n}" for n in range(-(-events // sum(len(json.loads(data)) for data in commits)))]
        for start in range(0, len(copies), interleaved):
            for data in commits:
                await asyncio.gather(
                    *(
                        bus.js.publish(subjects.commit(key, None), data.replace(first.encode(), key.encode()), 60)
                        for key in copies[start : start + interleaved]
                    )
                )
        await moot.stored_bytes()
        await asyncio.to_thread(moot.stack.restart)
        times = []
        for key in random.Random(1).sample(copies, 300):
            began = time.perf_counter()
            async with moot.http.get(f"/v1/conversations/{key}") as response:
                assert len((await response.json())["messages"]) == 6
            times.append((time.perf_counter() - began) * 1000)
        return {"ms to open, p50": percentile(times, 0.5), "ms to open, p95": percentile(times, 0.95)}


async def first_text(model):
    """From sending a message to its first text, with a model that takes no time."""
    with tempfile.TemporaryDirectory() as folder:
        team = Path(folder, "brief")
        (team / "agents").mkdir(parents=True)
        (team / "agents/lead.md").write_text("Answer.")
        kinds = "[time, state, profile, assessment, memories, knowledge, activity, device]"
        (team / "team.yaml").write_text(f"public: true\ncontext: {kinds}\ncompaction: {{threshold_tokens: 1500}}\n")
        async with running_moot(model, "brief", team) as moot:
            times = [await _until_first_text(moot) for _ in range(205)][5:]
            events = moot.stack.call("GET", moot.paths["brief"] + "/events?after=0")
            kinds = [each["type"] for each in _all_events(moot, events) if each["type"] in ("turn_start", "compacted")]
    compacted = [
        later == "compacted" for kind, later in zip(kinds, [*kinds[1:], ""], strict=True) if kind == "turn_start"
    ]
    plain, summarised = ([t for t, did in zip(times, compacted[5:], strict=True) if did == wanted] for wanted in (0, 1))
    return {
        "ms to first text, p50": percentile(plain, 0.5),
        "ms to first text, p95": percentile(plain, 0.95),
        "ms more with a compaction, p50": percentile(summarised, 0.5) - percentile(plain, 0.5),
    }


async def starting(model):
    def help_s():
        began = time.perf_counter()
        subprocess.run([*MOOT, "--help"], check=True, capture_output=True)
        return time.perf_counter() - began

    def up_s():
        with tempfile.TemporaryDirectory() as folder:
            stack, began = Stack(folder, model, teams=()), time.perf_counter()
            try:
                stack.start()
                return time.perf_counter() - began
            finally:
                stack.stop()

    return {
        "s, moot --help": statistics.median(help_s() for _ in range(9)),
        "s, moot up to ready": statistics.median(up_s() for _ in range(3)),
    }


async def idle(model):
    """`moot up` with the bundled teams and a model, and every process under it. A first start also makes the tables."""

    async def at_rest(stack, which):
        launcher = psutil.Process(stack.process.pid)
        await asyncio.sleep(6)
        pids = [each.pid for each in (launcher, *launcher.children(recursive=True))]
        before = sum(map(_cpu_now, pids))
        await asyncio.sleep(5)
        share = (sum(map(_cpu_now, pids)) - before) / 5000
        return {f"MB, idle after {which} (target: 350)": memory_mb(pids), f"% of a core, after {which}": share * 100}

    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(folder, model, teams=())
        try:
            return await at_rest(stack.start(), "a first start") | await at_rest(stack.restart(), "a later start")
        finally:
            stack.stop()


async def replicas(model):
    """The smallest share of the CPU that any of three replicas did. An even spread is 33%."""
    async with running_moot(model) as moot:
        for service in ("coordinator", "specialists") * 2:
            await asyncio.to_thread(moot.stack.serve, service)
        moot.find_processes()
        await keep_busy(moot, 10, 2)
        before = {pid: cpu_ms([pid]) for pid in moot.services}
        await keep_busy(moot, 50, 10)
        shares = {}
        for service in ("coordinator", "specialists"):
            used = [cpu_ms([pid]) - before[pid] for pid, name in moot.services.items() if name == service]
            shares[f"% done by the least busy of 3, {service}"] = min(used) / sum(used) * 100
        return shares


async def profile(model):
    """Where a turn's CPU goes, at 50 conversations."""
    async with running_moot(model) as moot:
        await keep_busy(moot, 5, 1)
        names = moot.services | {model.pid: "the model server (not counted)"}
        before = {pid: cpu_ms([pid]) for pid in names}
        turns, rate, _ = await keep_busy(moot, 50, 10)
        return {"turns a second": rate} | {
            f"CPU-ms a turn, {name}": (cpu_ms([pid]) - before[pid]) / turns for pid, name in names.items()
        }


def _cpu_now(pid):
    """In milliseconds, finer than the clock ticks of /proc/PID/stat."""
    return (
        sum(int(task.joinpath("schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())
        / 1e6
    )


async def _until_first_text(moot):
    heard, began = [], time.perf_counter()
    await moot.turn("brief", lambda _: heard.append(time.perf_counter()), QUESTION)
    return (heard[0] - began) * 1000


def _all_events(moot, page):
    yield from page["events"]
    while page["next"] is not None:
        page = moot.stack.call("GET", f"{moot.paths['brief']}/events?after={page['next']}")
        yield from page["events"]


MEASURES = {
    each.__name__: each
    for each in (profile, first_text, starting, idle, replicas, connected, long_conversation, large_store)
}
