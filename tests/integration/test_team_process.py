"""A team's code in its own process, as a worker calls it."""

import asyncio
import contextlib
import json
import os
import sys
from datetime import UTC, datetime
from types import SimpleNamespace

import psutil
import pytest

from moot_agents import ToolContext, ToolFailed
from moot_agents.loading import load_team
from moot_agents.loading.describing import describe_source
from moot_agents.team_code import process
from moot_agents.team_code.calls import TeamCodes
from moot_agents.team_code.process import Died, Job
from moot_agents.teams.files import TeamError
from moot_agents.tools.context import Runtime
from moot_agents.tools.execution import Crashed, TimedOut
from tests.support.team_files import write_team

pytestmark = pytest.mark.cold

TOOLS = """
import asyncio, ctypes, dataclasses, enum, os, re, subprocess, sys, threading, time
from pathlib import Path
from pydantic import BaseModel, field_validator
from moot_agents import MootError, ToolContext, ToolFailed, on_start, on_stop, tool, without_model
from moot_agents.builtin.handover import request_human
from moot_business.tools import create_payment_link

HERE, calls = Path(__file__).parent, []

def note(what):
    with (HERE / "notes").open("a") as file:
        file.write(f"{what}\\n")

@on_start
async def connect():
    if (HERE / "database is down").exists():
        raise ConnectionError("password hunter2")
    calls.append(asyncio.get_running_loop())

@on_stop
def disconnect():
    note("stopped")

@tool
async def count():
    calls.append(None)
    return {"calls": len(calls) - 1, "pid": os.getpid(), "same loop": calls[0] is asyncio.get_running_loop()}

def wait(label):
    note(label)
    while not (HERE / "go on").exists():
        time.sleep(0.01)
    return os.getpid()

safe = tool(name="safe", idempotent=True, timeout_s=100)(wait)
unsafe = tool(name="unsafe", timeout_s=100)(wait)

@tool(idempotent=True)
def crash():
    note("crash")
    ctypes.string_at(0)

@tool(idempotent=True, timeout_s=100)
def leak():
    kept = [b"x" * 2**20 for _ in range(400)]
    time.sleep(100)

def count_for_ever():
    try:
        while True:
            time.sleep(0.01)
    finally:
        note("ended")

@tool(timeout_s=0.3)
def spin():
    count_for_ever()

@tool(timeout_s=0.3)
async def spin_in_a_thread():
    await asyncio.to_thread(count_for_ever)

@tool(timeout_s=0.3)
def hog():
    re.fullmatch(r"(\\w+\\.?)+@", "a" * 40)

@tool(timeout_s=0.3)
async def block():
    time.sleep(100)

@tool(timeout_s=100)
async def block_for_long():
    return wait("blocking")

@tool(timeout_s=100)
def run_program():
    with subprocess.Popen(["sleep", "100"]) as program:
        note(program.pid)

@tool
def fail(how: str):
    kinds = {"key": KeyError, "exit": SystemExit, "stop": StopIteration, "moot": MootError, "told": ToolFailed}
    raise kinds[how]("password hunter2")

@tool
async def fail_in_a_group():
    async def fail():
        raise ToolFailed("No such boat.")
    async with asyncio.TaskGroup() as group:
        group.create_task(fail())

@tool
def fail_in_a_thread():
    (thread := threading.Thread(target=fail, args=["key"])).start()
    thread.join()

class Checked(BaseModel):
    text: str

    @field_validator("text")
    @classmethod
    def check(cls, text):
        raise (ValueError if text == "wrong" else KeyError)("hunter2")

@tool
def checked(given: Checked): ...

@tool
def price():
    import tariffs
    return tariffs.DAY

@tool(timeout_s=100)
async def idle(label):
    note(label)
    await asyncio.sleep(100)

@tool(timeout_s=100)
async def start_program():
    program = await asyncio.create_subprocess_exec("sleep", "100")
    note(program.pid)
    await program.wait()

async def serve(queue):
    while reply := await queue.get():
        reply.set_result(await asyncio.to_thread(os.getpid))

@tool(timeout_s=100)
async def queued(label):
    if len(calls) == 1:
        calls.extend([queue := asyncio.Queue(), asyncio.create_task(serve(queue))])
        await idle(label)
    calls[1].put_nowait(reply := asyncio.Future())
    return await reply

@tool
async def fan_out():
    def work():
        time.sleep(0.01)
        return threading.get_ident()
    return len({*await asyncio.gather(*(asyncio.to_thread(work) for _ in range(80)))})

@tool
async def chatty(ctx: ToolContext):
    for row in range(1000):
        ctx.status(f"row {row}")
    await asyncio.to_thread(wait, "chatty")
    return 0

class Who(enum.StrEnum):
    STAFF = "operator"

@tool(needs_approval=Who.STAFF)
async def sell(ctx: ToolContext):
    return await create_payment_link(ctx)

async def by_staff(ctx):
    return "operator"

call_us = dataclasses.replace(request_human, name="call_us", approver=by_staff)

@without_model("clerk")
async def answer(desk):
    return str(await asyncio.to_thread(wait, desk.task))
"""


class Shop:
    def __init__(self, folder, codes):
        self.folder, self.team = folder, load_team(folder, read_code=describe_source)
        self.code, self.statuses = codes.of(self.team.source), []

    def context(self):
        async def connect():
            raise ToolFailed(f"connected in {os.getpid()}")

        runtime = Runtime(connect, None, self.statuses.append, run=SimpleNamespace(id="run"))
        return ToolContext("u", "c", "k", "shop", "a", "en", datetime.now(UTC), None, runtime)

    async def call(self, name, **given):
        return json.loads((await self.code.run(self.team.tools[name], given, self.context())).text)

    async def begun(self, name, label):
        task = asyncio.create_task(self.call(name, label=label))
        await until(lambda: label in self.notes())
        return task

    def notes(self):
        return (self.folder / "notes").read_text().split()

    def let_go(self):
        (self.folder / "go on").touch()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110 - another process brings it about
            await asyncio.sleep(0.01)


def has_ended(pid):
    with contextlib.suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
async def codes():
    async with contextlib.aclosing(TeamCodes()) as codes:
        yield codes


@pytest.fixture
def shop(tmp_path, codes):
    folder = write_team(tmp_path / "shop", "name: shop", ["clerk"], TOOLS)
    (folder / "notes").touch()
    (folder / "tariffs.py").write_text("DAY = 12\n")
    return Shop(folder, codes)


async def test_one_process_keeps_a_modules_state_from_on_start_to_on_stop(shop, codes):
    assert shop.team.source.package not in sys.modules
    first, second = await shop.call("count"), await shop.call("count")
    assert (first["calls"], second["calls"], second["same loop"]) == (1, 2, True)
    assert first["pid"] == second["pid"] != os.getpid()
    await codes.aclose()
    assert shop.notes() == ["stopped"]
    assert has_ended(first["pid"])


async def test_a_start_that_fails_is_tried_again_at_the_next_call(shop):
    (down := shop.folder / "database is down").touch()
    with pytest.raises(ToolFailed, match=r"could not be started: ConnectionError \(reference") as failed:
        await shop.call("count")
    assert "hunter2" not in str(failed.value)
    down.unlink()
    assert (await shop.call("count"))["calls"] == 1


async def test_a_crash_repeats_only_idempotent_calls_and_the_second_time_ends_only_its_cause(shop):
    safe, unsafe = await shop.begun("safe", "safe"), await shop.begun("unsafe", "unsafe")
    with pytest.raises(Died, match="Segmentation fault"):
        await shop.call("crash")
    with pytest.raises(Died):
        await unsafe
    shop.let_go()
    await safe
    assert sorted(shop.notes()) == ["crash", "crash", "safe", "safe", "unsafe"]


async def test_a_process_that_passes_its_memory_limit_is_replaced(shop, monkeypatch):
    monkeypatch.setenv("MOOT_TOOL_MEMORY_MB", "200")
    with pytest.raises(Died, match="memory limit of 200 MB"):
        await shop.call("leak")
    assert (await shop.call("count"))["calls"] == 1


async def test_a_timeout_stops_python_in_a_thread_and_leaves_other_calls_alone(shop):
    other = await shop.begun("unsafe", "other")
    for name in ("spin", "spin_in_a_thread"):
        with pytest.raises(TimedOut):
            await shop.call(name)
    await until(lambda: shop.notes().count("ended") == 2)
    shop.let_go()
    assert await other


@pytest.mark.parametrize("name", ["hog", "block"])
async def test_a_timeout_ends_a_process_that_no_longer_answers(shop, name):
    pid = (await shop.call("count"))["pid"]
    with pytest.raises(TimedOut):
        await shop.call(name)
    assert (await shop.call("count"))["pid"] != pid
    await until(lambda: has_ended(pid))


@pytest.mark.parametrize("name", ["run_program", "start_program"])
async def test_a_cancel_ends_a_calls_programs_at_once_and_its_process_when_the_other_calls_are_done(shop, name):
    other, running = await shop.begun("unsafe", "other"), asyncio.create_task(shop.call(name))
    await until(lambda: len(shop.notes()) == 2)
    running.cancel()
    await until(lambda: has_ended(int(shop.notes()[1])))
    shop.let_go()
    pid = await other
    await until(lambda: has_ended(pid))


async def test_a_call_that_blocks_within_its_timeout_finishes_and_others_go_to_a_new_process(shop, monkeypatch):
    blocking = asyncio.create_task(shop.call("block_for_long"))
    await until(shop.notes)
    monkeypatch.setattr(process, "_BEGIN_S", 1)
    other = await shop.call("count")
    shop.let_go()
    assert await blocking != other["pid"]


async def test_a_cancel_spares_another_users_call_that_blocks_within_its_timeout(shop, monkeypatch, caplog):
    monkeypatch.setattr(process, "_SILENCE_S", 0.1)
    idle, blocking = await shop.begun("idle", "idle"), asyncio.create_task(shop.call("block_for_long"))
    await until(lambda: "blocking" in shop.notes())
    idle.cancel()
    await until(lambda: "the process of the team shop" in caplog.text)
    shop.let_go()
    assert await blocking


async def test_a_call_that_stops_before_the_ping_is_answered_costs_no_process(shop, monkeypatch):
    def lose_pings(channel, name, *arguments):
        return (0, asyncio.Future()) if name == "ping" else ask(channel, name, *arguments)

    ask = process.Channel.ask
    monkeypatch.setattr(process.Channel, "ask", lose_pings)
    monkeypatch.setattr(process, "_STOP_JOB_S", 60)
    other, idle = await shop.begun("unsafe", "other"), await shop.begun("idle", "idle")
    idle.cancel()
    pids = {(await shop.call("count"))["pid"] for _ in range(20)}
    shop.let_go()
    assert pids == {await other}


async def test_a_background_task_outlives_the_cancel_of_the_call_that_started_it(shop):
    (await shop.begun("queued", "first")).cancel()
    pid = (await shop.call("price"), await shop.call("queued", label="second"))[1]
    assert await shop.call("queued", label="third") == pid


async def test_one_call_has_a_limited_number_of_threads_and_of_statuses(shop):
    assert await shop.call("fan_out") <= 32
    chatty = asyncio.create_task(shop.call("chatty"))
    await until(lambda: "row 999" in shop.statuses)
    shop.let_go()
    await chatty
    assert shop.statuses == ["row 0", "row 999"]


async def test_answers_that_a_crash_caught_share_a_few_processes(shop):
    rest = {"language": "en", "user_id": "u", "context": {}, "metadata": {}, "claims": {}, "client_metadata": {}}
    fields = [rest | {"task": f"task{number}"} for number in range(6)]
    jobs = [Job("answer_of", ("clerk", each), directs=True) for each in fields]
    answers = asyncio.gather(*map(shop.code.supervisor.run, jobs))
    await until(lambda: len(shop.notes()) == 6)
    psutil.Process((await shop.call("count"))["pid"]).kill()
    await until(lambda: len(shop.notes()) >= 10)
    shop.let_go()
    assert len({*await answers}) <= 5


async def test_a_team_can_wrap_a_built_in_tool_or_change_its_options(shop):
    assert shop.team.tools["sell"].needs_approval == "operator"
    with pytest.raises(ToolFailed, match=f"connected in {os.getpid()}"):
        await shop.call("sell")
    assert await shop.code.approver(shop.team.tools["call_us"], shop.context()) == "operator"


async def test_only_tool_failed_gives_its_text_and_the_log_has_the_rest_by_reference(shop, capfd):
    with pytest.raises(ToolFailed, match="hunter2"):
        await shop.call("fail", how="told")
    for how, kind in {"key": "KeyError", "exit": "SystemExit", "stop": "StopIteration", "moot": "MootError"}.items():
        with pytest.raises(Crashed, match=rf"^{kind} \(reference \w+ in the diagnostics\)$") as crashed:
            await shop.call("fail", how=how)
        logged = capfd.readouterr().err
        assert str(crashed.value) in logged
        assert 'tools.py", line' in logged
    with pytest.raises(ToolFailed, match="No such boat"):
        await shop.call("fail_in_a_group")
    await shop.call("fail_in_a_thread")
    assert "a thread raised KeyError (reference" in capfd.readouterr().err
    checked = shop.team.tools["checked"]
    assert await shop.code.input_problem(checked, {"text": "wrong"}) == "text: hunter2"
    assert (await shop.code.input_problem(checked, {"text": "odd"})).startswith("KeyError (reference")


async def test_a_process_runs_the_code_that_was_loaded_whatever_has_been_saved_since(shop):
    (shop.folder / "tools.py").write_text("half an edit (")
    (shop.folder / "tariffs.py").unlink()
    assert await shop.call("price") == 12


def test_an_import_that_crashes_python_is_an_error_of_that_team(tmp_path):
    folder = write_team(tmp_path, "name: shop", ["clerk"], "import os\nos._exit(3)")
    with pytest.raises(TeamError, match=r"tools\.py.*crashed Python"):
        load_team(folder, read_code=describe_source)
