"""`moot up`, `moot serve` and `moot status`."""

import re
import signal
import socket
import stat
import subprocess
import sys

import pytest

from tests.support.stack import alive, wait_until
from tests.support.stack_terminal import Terminal

SERVICES = {"nats", "gateway", "coordinator", "specialists", "context", "memory", "audit"}


def processes_of(stack):
    """Whatever names the stack's data folder."""
    listing = subprocess.run(["ps", "-A", "-ww", "-o", "pid=,args="], capture_output=True, errors="replace").stdout
    return [int(line.split()[0]) for line in listing.splitlines() if str(stack.data) in line]


def test_help_imports_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "moot_cli", "--help"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    assert "moot_cli.options" in imported
    assert imported.isdisjoint({"pydantic", "asyncio", "nats", "yaml", "rich", "sqlalchemy", "aiohttp", "numpy"})
    listed = set(re.findall(r"^  ([a-z]+)  ", result.stdout, re.MULTILINE))
    assert listed >= {"up", "serve", "status", "token", "ask", "chat", "tool", "kb", "log", "route"}


def test_status_lists_a_process_of_its_own_for_each_service_and_secrets_are_the_owners_alone(stack):
    status = stack.status()
    pids = {each["service"]: each["pid"] for each in status["processes"] if each["release"] == "stable"}

    assert status["url"] == stack.url
    assert pids == {service: stack.pid(service) for service in pids}
    assert set(pids) >= SERVICES
    assert len(set(pids.values())) == len(pids)
    for name in ("operator.token", "nats.token", "nats.conf"):
        assert stat.S_IMODE((stack.data / name).stat().st_mode) == 0o600
    assert stack.token not in stack.logs()


def test_a_second_up_on_the_same_data_says_so_and_leaves_the_first_alone(stack):
    assert f"already running on {stack.data} at {stack.url}" in stack.moot_error("up")
    assert stack.request("GET", "/readyz").status_code == 200


def test_a_busy_port_is_named_and_nothing_is_started(new_stack):
    stack = new_stack(start=False)
    with socket.create_server(("127.0.0.1", stack.port)):
        assert f"port {stack.port} is already in use" in stack.moot_error("up", "--port", stack.port)
    assert processes_of(stack) == []


@pytest.mark.parametrize(("version", "cause"), [(None, "does not exist"), ("2.10.27", "2.10.27, which is too old")])
def test_a_missing_or_old_nats_server_is_named_with_the_fix(new_stack, tmp_path, version, cause):
    program = tmp_path / "nats-server"
    if version:
        program.write_text(f"#!/bin/sh\necho 'nats-server: v{version}'\n")
        program.chmod(0o755)
    stack = new_stack(start=False, env={"MOOT_NATS_SERVER": program})

    for command in (("up", "--port", 0), ("ask", "Hi")):
        assert re.search(f"{cause}.*2.12 or later", stack.moot_error(*command))


def test_a_service_that_cannot_start_is_reported_once_and_takes_the_rest_with_it(new_stack, tmp_path):
    (tmp_path / "team.yaml").write_text("name: broken\norchestration: [\n")
    stack = new_stack(start=False)

    assert "team.yaml" in stack.moot_error("up", "--port", 0, "--teams", tmp_path)
    wait_until(lambda: not processes_of(stack), "every process to end")


def test_commands_that_need_a_stack_say_how_to_get_one(new_stack):
    stack = new_stack(start=False)

    assert "start one with `moot up`" in stack.moot_error("status")
    assert "start one with `moot up`" in stack.moot_error("serve", "memory")
    assert "choose one of gateway" in stack.moot_error("serve", "gatway")
    assert "MOOT_NATS_URL must be" in stack.moot_error("status", env={"MOOT_NATS_URL": "http://u:secret@127.0.0.1:x"})


@pytest.mark.cold
def test_ask_starts_a_stack_for_itself_and_leaves_none_behind(new_stack):
    stack = new_stack(start=False)
    answer = stack.moot("ask", "高才通B类需要什么条件？").stdout

    assert answer.startswith("[Reference answer")
    assert ("合资格大学" in answer, "参考答案" in answer) == (True, False)
    assert "ANTHROPIC_API_KEY" in answer.splitlines()[-1]
    assert processes_of(stack) == []


@pytest.mark.cold
def test_what_dies_is_restarted_and_nothing_outlives_a_launcher_that_is_killed(new_stack):
    stack = new_stack(start=False)
    with Terminal(stack, "up", "--port", stack.port) as terminal:
        terminal.expect("Ctrl-C stops it")
        stack.process = terminal.process
        token = re.search(r"/console#token=(\S+)", terminal.shown)[1]
        assert token != stack.token
        assert stack.call("GET", "/v1/me", token=token)["role"] == "admin"

        for service in ("gateway", "nats"):
            pid = stack.kill(service)
            terminal.expect(f"{service} was ended by a signal")
            wait_until(lambda service=service, pid=pid: stack.pid(service) not in (None, pid), "a successor")
        wait_until(lambda: stack.request("GET", "/readyz").status_code == 200, "the stack to be ready again")
        assert stack.chat().ask("What is TTPS?").end["reason"] == "completed"

        pids = processes_of(stack)
        assert len(pids) >= len(SERVICES)
        terminal.process.send_signal(signal.SIGKILL)
        wait_until(lambda: not any(map(alive, pids)), "every process to end")


@pytest.mark.chaos
def test_a_silent_service_is_replaced_and_no_other_although_nats_is_silent_too(new_stack):
    stack = new_stack(env={"MOOT_SILENCE_LIMIT": 3})
    others = {service: stack.pid(service) for service in SERVICES - {"memory"}}
    stack.kill("nats", signal.SIGSTOP)
    try:
        stopped = stack.kill("memory", signal.SIGSTOP)
        wait_until(lambda: "memory was silent for 3 s, because its process is stopped" in stack.logs(), "the cause")
        wait_until(lambda: stack.pid("memory") not in (None, stopped), "a successor")
    finally:
        stack.kill("nats", signal.SIGCONT)
    stack.wait_until_up("memory")
    assert (alive(stopped), {service: stack.pid(service) for service in others}) == (False, others)
