"""`make bench`: Moot beside its peers, then Moot alone. Name measures to run only those."""

import argparse
import asyncio
import collections
import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import uvloop
from rich.console import Console

from tests.bench import alone, workload
from tests.bench.contestant import model_process, running_moot
from tests.bench.figures import BARE, BEST, LANGGRAPH, MOOT, TARGETS, TUNED, report, summary

PEERS = {
    LANGGRAPH: ("on_langgraph", "plain"),
    TUNED: ("on_langgraph", "tuned"),
    "Pydantic AI, nothing stored": ("on_pydantic_ai", "memory"),
    "Pydantic AI on DBOS, SQLite": ("on_pydantic_ai", "dbos"),
    BARE: ("bare_sdk", "plain"),
}
PARTS = (
    *("realistic", "slow_sync", "context", "rebuild", "code_index", "subscribers"),
    *("retrieval", "cost", "tool_calls", "sleeping_flows", "store"),
)
"""Benchmarks of one part each, which are modules of their own."""
SHORT = ("speed", "paced", "in_flight_200", "idle")
NO_TELEMETRY = {
    "LANGSMITH_TRACING": "false",
    "PYDANTIC_AI_NO_VERSION_CHECK": "1",
    "PYDANTIC_AI_NO_BANNER": "1",
    "OTEL_SDK_DISABLED": "true",
    "DO_NOT_TRACK": "1",
}
GIVE_UP_S = 150

console = Console(width=120)
failed = []


async def measure_moot(model, name):
    async with running_moot(model) as moot, asyncio.timeout(GIVE_UP_S):
        return await workload.MEASURES[name](moot)


def measure_peer(python, peer, model, name):
    env = os.environ | NO_TELEMETRY | {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": model.api_key}
    command = [python, "-m", "tests.bench.peers", *PEERS[peer], name]
    try:
        done = subprocess.run(command, env=env, stdout=subprocess.PIPE, timeout=GIVE_UP_S, check=True)
    except subprocess.TimeoutExpired:
        console.print(f"{peer} did not finish `{name}` in {GIVE_UP_S} s")
        return {}
    except subprocess.CalledProcessError:
        failed.append(f"`{name}` of {peer}")
        return {}
    return json.loads(done.stdout.splitlines()[-1])


def rivals(name, short):
    """Of the frameworks, tuned LangGraph has added the least time to a paced turn."""
    named = {TUNED if target.rival == BEST else target.rival for target in TARGETS if target.measure == name}
    return [peer for peer in PEERS if peer in named or not short]


def side_by_side(names, python, short):
    """One run: each contestant's figures."""
    run = collections.defaultdict(dict)
    for name in names:
        with model_process(paced=name in workload.PACED) as model:
            for contestant in (MOOT, *(rivals(name, short) if python else ())):
                is_moot = contestant == MOOT
                got = (
                    uvloop.run(measure_moot(model, name)) if is_moot else measure_peer(python, contestant, model, name)
                )
                print(f"{name}: {contestant}: {', '.join(f'{each:,.1f}' for each in got.values())}", file=sys.stderr)
                run[contestant] |= got
    return dict(run)


def measure_alone(name):
    with model_process() as model:
        return uvloop.run(alone.MEASURES[name](model))


def main():
    known = [*workload.MEASURES, *alone.MEASURES, *PARTS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=", ".join(known))
    parser.add_argument("--peers", metavar="PYTHON", help="the interpreter that has the peers; without it, Moot only")
    parser.add_argument(
        "--runs", type=int, default=3, help="how often to measure; a part's own module decides for itself"
    )
    parser.add_argument(
        "--short", action="store_true", help=f"only the peers that a target names, and by default {', '.join(SHORT)}"
    )
    arguments = parser.parse_args()
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    if unknown := set(wanted := arguments.measures or (SHORT if arguments.short else known)) - set(known):
        parser.error(f"there is no measure {min(unknown)}: choose from {', '.join(known)}")
    if not Path("/proc/self/smaps_rollup").exists():
        parser.error("the benchmarks read /proc, so they need Linux")
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    if shared := [name for name in wanted if name in workload.MEASURES]:
        for table in report([side_by_side(shared, arguments.peers, arguments.short) for _ in range(arguments.runs)]):
            console.print(table, "")
    for name in (name for name in wanted if name not in shared):
        console.rule(name)
        if name in PARTS:
            if subprocess.run([sys.executable, "-m", f"tests.bench.{name}"]).returncode:
                failed.append(f"`{name}`")
            continue
        runs = [measure_alone(name) for _ in range(arguments.runs)]
        for label in runs[0]:
            console.print(f"{summary([run[label] for run in runs], 2):>32}  {label}", highlight=False)
    if failed:
        sys.exit(f"Failed, or missed a target of its own: {', '.join(failed)}")


main()
