"""Deploying and rolling back under steady load, on what compose.yaml describes, with no message lost or doubled."""

import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from asyncio import to_thread
from datetime import datetime

import pytest

from moot_contracts.base import now
from tests.chaos.deployment import DEPLOY, NODES, SERVICES, Deployment
from tests.chaos.load import Load

pytestmark = [pytest.mark.chaos, pytest.mark.skipif(not shutil.which("wget"), reason="NATS's health check needs wget")]

TROUBLE = ("error", "tool_error", "service_unavailable")
SOURCES = {"context": "context", "knowledge": "context", "memory": "memory"}


@pytest.fixture
def deployment(tmp_path, model, postgres_url):
    with Deployment(tmp_path, model, postgres_url, {"MOOT_RATE_LIMIT": "off"}) as deployment:
        yield deployment
        assert deployment.errors() == []


def replace(deployment, running, name, env=None):
    """Start the new one, then stop the old. What has a port or a store of its own must stop first."""
    old = running[name]
    if name in ("gateway", *NODES):
        old.stop()
    running[name] = deployment.start(name, env=env).until_healthy()
    assert old.stop() == 0 or name in NODES


def seconds(later, earlier):
    return (datetime.fromisoformat(later["at"]) - datetime.fromisoformat(earlier["at"])).total_seconds()


async def test_a_rollback_from_a_release_that_was_killed_moves_its_turns_to_the_other(deployment, model):
    deployment.up()
    candidate = [deployment.start(name, "--release=v2") for name in ("coordinator", "specialists")]
    for container in candidate:
        container.until_healthy()
    async with Load.running(deployment.url, deployment.token, model) as load:
        await to_thread(deployment.moot, "route", "set", "consulting", "v2")
        await load.go_on()
        for container in candidate:
            container.stop(signal.SIGKILL)
        rollback = json.loads(await to_thread(deployment.moot, "route", "rollback", "consulting", "--json"))

    on_v2 = {order["runId"] for order in load.of("run_ordered") if order["release"] == "v2"}
    moved = [claim for claim in load.of("run_claimed") if claim["release"] == "stable" and claim["runId"] in on_v2]
    assert moved
    assert [e for e in load.of("run_ordered") if e["release"] == "v2" and seconds(e, rollback) > 1] == []
    slowest = max(seconds(claim, rollback) for claim in moved)
    print(f"{load.turns} turns; {len(moved)} runs moved, the last {slowest:.1f} s after the rollback")
    assert slowest < 10


async def test_a_rolling_restart_of_every_service_loses_nothing(deployment, model):
    running, handovers = deployment.up(), {}
    async with Load.running(deployment.url, deployment.token, model) as load:
        for name in SERVICES:
            began = now()
            await to_thread(replace, deployment, running, name)
            await load.go_on()
            handovers[name] = began, now()

    # On a busy machine a context block can time out at any moment. Only during its service's restart is that a fault.
    missed = [(SOURCES[e["service"]], datetime.fromisoformat(e["at"])) for e in load.of("service_unavailable")]
    print(f"{load.turns} turns; {len(missed)} went on without a context block")
    assert [(name, at) for name, at in missed if handovers[name][0] <= at <= handovers[name][1]] == []
    assert load.of("error", "tool_error") == []
    deployment.moot("audit", "verify")


async def test_a_rolling_restart_of_the_nats_nodes_loses_nothing(deployment, model):
    running = deployment.up()
    async with Load.running(deployment.url, deployment.token, model) as load:
        for name in NODES:
            await to_thread(replace, deployment, running, name)
            await load.go_on()

    print(f"{load.turns} turns; {len(load.of(*TROUBLE))} calls to other services failed")
    deployment.moot("audit", "verify")


@pytest.fixture
def earlier_wheel(tmp_path):
    """The settings under which a process runs the wheel of EARLIER_COMMIT: by default the last tag, or HEAD~1."""

    def git(*args):
        return subprocess.run(["git", *args], cwd=DEPLOY.parents[1], capture_output=True).stdout

    commit = os.environ.get("EARLIER_COMMIT") or git("describe", "--tags", "--abbrev=0").decode().strip() or "HEAD~1"
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    subprocess.run(["tar", "-x"], cwd=source, input=git("archive", commit), check=True)
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "--no-hooks"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(site)
    env = {"PYTHONPATH": str(site)}
    where = [sys.executable, "-c", "import moot_bus; print(moot_bus.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=os.environ | env, text=True).startswith(str(site))
    return env


async def test_each_service_is_upgraded_alone_and_taken_back_among_an_earlier_commits(deployment, model, earlier_wheel):
    running = deployment.up(earlier_wheel)
    async with Load.running(deployment.url, deployment.token, model) as load:
        for name in SERVICES:
            for env in (None, earlier_wheel):
                await to_thread(replace, deployment, running, name, env)
                await load.go_on()

    print(f"{load.turns} turns; {len(load.of('service_unavailable'))} went on without a context block")
    assert load.of("error", "tool_error") == []
    deployment.moot("audit", "verify")
