"""A stack of 0.1.0 is upgraded one service at a time under load, and taken back, with no turn lost or repeated."""

import io
import os
import subprocess
import sys
import tarfile
from asyncio import to_thread

import pytest

from moot_client import Client
from tests.chaos.deployment import DEPLOY, NODES, Deployment
from tests.chaos.load import USERS, Load, consult
from tests.chaos.test_deploys import pytestmark, replace  # noqa: F401 - the same marks apply here
from tests.e2e.test_partitions import one_in_each
from tests.support.stack import TEAMS, Stack
from tests.support.workshop import script

RELEASE = "0f6f080"
# The gateway comes first and goes back last, because it hosts followup, which the newer workers rely on.
ORDER = ("gateway", "coordinator", "specialists", "context", "memory", "audit")


def is_about_schedules(line):
    """The release's permissions cannot name that table. docs/operations.md says what waits for today's."""
    return "violation" in line.lower() and "kv_moot_schedules" in line.lower()


@pytest.fixture
def release(tmp_path):
    """The folder of 0.1.0's deployment files, and the settings under which a process runs its code."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=DEPLOY.parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extraction_filter = getattr(tarfile, "data_filter", None)
        tar.extractall(source := tmp_path / "source")
    folders = [each.parent for place in ("contracts", "*/*") for each in source.glob(f"{place}/moot_*")]
    env = {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    where = [sys.executable, "-c", "import moot_bus; print(moot_bus.__file__)"]
    assert subprocess.check_output(where, cwd=tmp_path, env=os.environ | env, text=True).startswith(str(source))
    return source / "infra/deploy", env


@pytest.fixture
def deployment(tmp_path, model, postgres_url, release):
    with Deployment(tmp_path, model, postgres_url, {"MOOT_RATE_LIMIT": "off"}) as deployment:
        deployment.use(release[0])
        yield deployment
        assert [line for line in deployment.errors() if not is_about_schedules(line)] == []


async def test_each_service_is_upgraded_and_taken_back_under_the_releases_nats_permissions(deployment, model, release):
    running, details = deployment.up(old := release[1]), {}

    def consult_and_record_a_lead(request):
        reply = consult(request)
        if reply.calls and "record_lead" in request.tools:
            reply.calls.append(("record_lead", {"consent": "Call me", "email": "ann@example.com", **details}))
        return reply

    async def replace_all(names, env):
        for name in names:
            await to_thread(replace, deployment, running, name, env)
            await load.go_on()

    async with Load.running(deployment.url, deployment.token, model) as load:
        model.script = consult_and_record_a_lead
        await replace_all(ORDER, None)
        details["name"] = "Told only to the newer workers"
        await load.go_on(4 * USERS)
        name = details.pop("name")
        await replace_all(ORDER[::-1], old)

    async with Client(deployment.url, deployment.token) as operator:
        assert [lead.get("name") for lead in (await operator.request("GET", "/v1/leads"))["leads"]] == [name] * USERS
    print(f"{load.turns} turns; {len(load.of('service_unavailable'))} went on without a context block")
    assert load.of("error", "tool_error") == []
    refused = [line for node in NODES for line in running[node].log.read_text().splitlines() if "Violation" in line]
    assert [line for line in refused if not is_about_schedules(line)] == []
    deployment.moot("audit", "verify")


async def test_the_release_works_under_todays_nats_permissions(deployment, model, release):
    """So the nodes can be upgraded before the services."""
    running = {}
    for names, folder, env in ((NODES, DEPLOY, None), (ORDER, *release)):
        deployment.use(folder)
        running |= {name: deployment.start(name, env=env) for name in names}
        for name in names:
            running[name].until_healthy()
    async with Load.running(deployment.url, deployment.token, model) as load:
        pass

    assert load.of("error", "tool_error") == []
    assert [node for node in NODES if "Violation" in running[node].log.read_text()] == []


def test_a_data_folder_that_the_release_made_opens_and_grows_to_four_partitions(tmp_path, model, release):
    teams = tmp_path / "source" / TEAMS.relative_to(TEAMS.parents[1]) / "workshop"
    stack = Stack(tmp_path / "stack", model, teams=[teams], env=release[1])
    script(model, lead=["Noted."])
    try:
        (old := stack.start().chat("workshop", "bob")).ask("Before")
        before = old.events()
        stack.stop()
        stack.env |= {"PYTHONPATH": None, "MOOT_LOG_PARTITIONS": "4"}
        for chat in (old, *one_in_each(stack.start()).values()):
            assert chat.ask("After").text == "Noted."
        assert old.events()[: len(before)] == before
        stack.moot("audit", "verify")
        assert stack.call("GET", "/v1/stats")["total"]["turns"] == 6
    finally:
        stack.stop()
