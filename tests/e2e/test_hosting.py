"""Several services in one process, the follow-up service apart from the gateway, and a plug-in of somebody else's."""

import pytest

from tests.support.stack import running_stack, wait_until

PLUGIN = """
import contextlib
import os
from pathlib import Path

import click
from fastapi import APIRouter

from moot_gateway.access import Staff

router = APIRouter()


@router.get("/v1/weather")
async def weather(caller: Staff):
    return {"for": caller.name}


@click.command("weather")
def command():
    click.echo("Sunny")


@contextlib.asynccontextmanager
async def job(log):
    assert "NO_WEATHER" not in os.environ
    (mark := Path(f"job-{os.getpid()}")).touch()
    yield
    mark.unlink()
"""
ENTRY_POINTS = """
[moot.routes]
weather = weather:router
[moot.commands]
weather = weather:command
broken = weather:nothing
[moot.jobs]
weather = weather:job
"""


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "weather.py").write_text(PLUGIN)
    (info := folder / "weather-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: weather\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    env = {"PYTHONPATH": folder, "MOOT_HOST_FOLLOWUP": "off", "MOOT_NO_WORKER_TIMEOUT": "1"}
    with running_stack(tmp_path_factory.mktemp("stack"), env=env) as stack:
        yield stack


def test_a_plugin_adds_a_route_and_a_command_and_a_broken_one_is_named(stack):
    assert stack.call("GET", "/v1/weather") == {"for": "operator"}
    assert stack.request("GET", "/v1/weather", token=None).status_code == 401
    assert stack.moot("weather").stdout == "Sunny\n"
    assert "the plug-in weather:nothing of weather cannot be loaded" in stack.moot_error("broken")
    assert "weather" in stack.moot("--help").stdout


def test_a_job_that_cannot_start_is_named_in_one_line(stack):
    said = stack.moot_error("serve", "followup", env={"NO_WEATHER": "1"})
    assert "the plug-in weather:job of weather cannot be loaded (AssertionError())" in said


@pytest.mark.chaos
def test_followup_runs_beside_another_service_under_its_own_user_and_ends_an_order_that_nobody_takes(stack):
    stack.call("POST", "/v1/routes", json={"target": "frontdesk", "weights": {"ghost": 1}, "force": True})
    chat = stack.chat("frontdesk")
    sent = chat.send("Anybody there?")
    assert [*stack.folder.glob("job-*")] == []
    assert "no follow-up service runs" in stack.moot("status").stderr

    process = stack.serve("followup", args=["memory"])

    def hosted():
        return {each["service"] for each in stack.call("GET", "/v1/workers")["workers"] if each["pid"] == process.pid}

    wait_until(lambda: hosted() == {"followup", "memory"}, "both services")
    assert [each["code"] for each in chat.answer(sent).of("error")] == ["no_worker"]
    assert [each.name for each in stack.folder.glob("job-*")] == [f"job-{process.pid}"]
    assert stack.moot("status").stderr == ""
    stack.stop_extras()
    assert (process.returncode, [*stack.folder.glob("job-*")]) == (0, [])
    assert "permissions violation" not in stack.logs()
