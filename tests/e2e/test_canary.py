"""A canary under steady load, with real processes."""

import contextlib
import getpass
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest

from tests.chaos.test_upgrade import release  # noqa: F401 - a fixture
from tests.support.gateway import named_token, problem
from tests.support.stack import TEAMS, wait_until
from tests.support.workshop import calls, script

LOOK = '    ctx.status(f"looking at {label}")\n'


def edited_team(tmp_path, line):
    """A copy of the team in which the tool `look` also runs this line."""
    team = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop")
    (team / "tools.py").write_text((team / "tools.py").read_text().replace(LOOK, f"    {line}\n"))
    return team


@contextlib.contextmanager
def steady_load(stack, clients=3):
    """Each client has one conversation of two turns after another. Yields all the conversations."""
    chats, stop = [], threading.Event()

    def talk():
        while not stop.is_set():
            with contextlib.suppress(httpx2.TransportError, AssertionError):  # A restart, or a turn that hangs.
                chats.append(chat := stack.chat("workshop"))
                for _ in range(2):
                    chat.answer(chat.send("Where is it?"), timeout=5)
            stop.wait(0.05)

    with ThreadPoolExecutor(clients) as pool:
        talking = [pool.submit(talk) for _ in range(clients)]
        try:
            yield chats
        finally:
            stop.set()
    for each in talking:
        each.result()


def latest(stack):
    return stack.call("GET", "/v1/routes/canaries")["canaries"][0]


def until_ended(stack):
    return wait_until(lambda: (found := latest(stack)["canary"])["status"] != "running" and found, "a verdict", 240)


def turns_on(name, chats):
    orders = (each for chat in chats for each in chat.events("run_ordered"))
    return len({each["turnId"] for each in orders if each["release"] == name})


@pytest.mark.timeout(300)
@pytest.mark.parametrize(
    ("target", "service"),
    [
        ("workshop", "coordinator"),
        pytest.param("coordinator", "coordinator", marks=pytest.mark.chaos),
        pytest.param("workshop", "specialists", marks=pytest.mark.chaos),
        pytest.param("specialists", "specialists", marks=pytest.mark.chaos),
        pytest.param("workshop/alpha", "specialists", marks=pytest.mark.chaos),
    ],
)
def test_a_release_with_a_broken_tool_is_rolled_back_within_30_of_its_turns(stack, tmp_path, target, service):
    stack.serve(service, "v2", teams=edited_team(tmp_path, "raise KeyError(label)"))
    first = calls("look shelf" if service == "coordinator" else "invoke_alpha find")
    script(stack.model, lead=[first, "Done."], alpha=[calls("look shelf"), "Found."])
    assert re.match(f"{target} -> stable 90%, v2 10%", stack.moot("route", "canary", target, "v2").stdout)
    try:
        with steady_load(stack) as chats:
            canary = until_ended(stack)
    finally:
        stack.request("POST", "/v1/routes/canaries/stop", json={"target": target})

    print(f"rolled back after {turns_on('v2', chats)} of its turns")
    assert (canary["status"], canary["cause"]) == ("rolled_back", "tool_failures")
    assert 0 < turns_on("v2", chats) <= 30
    assert stack.call("GET", "/v1/routes")["routes"][target][-1]["weights"] == {}
    shown = stack.moot("route", "canary", target).stdout
    assert re.search(r"rolled back for tool failures.*\n(.*\n)*tool failures: look +(\d+) of \2 conv.* 0 of", shown)


def test_an_admin_starts_and_stops_a_canary_and_bad_input_changes_nothing(stack):
    body, before = {"target": "workshop", "release": "alone"}, stack.call("GET", "/v1/routes")
    for wrong in ({"steps": [50, 10]}, {"steps": [99]}, {"steps": [100]}, {"conversations": 0}, {"release": "a b"}):
        assert stack.request("POST", "/v1/routes/canaries", json=body | wrong).status_code == 422
    staff = named_token(stack, "staff")["token"]
    for method, path in (("GET", ""), ("POST", ""), ("POST", "/stop")):
        assert problem(stack.request(method, f"/v1/routes/canaries{path}", token=staff, json=body))[0] == 403
    assert "--steps: give rising shares" in stack.moot_error("route", "canary", "workshop", "alone", "--steps", "0")
    assert stack.call("GET", "/v1/routes") == before

    route = stack.call("POST", "/v1/routes/canaries", json=body | {"steps": [5, 50, 100]})
    try:
        assert (route["weights"], route["canary"]["plan"]["steps"]) == ({"stable": 95, "alone": 5}, [5, 50])
        progress = wait_until(lambda: latest(stack).get("progress"), "the first look")
        assert (progress["waitsFor"], progress["canary"]) == ("conversations", {"seen": 0, "needed": 10})
    finally:
        stack.moot("route", "canary", "workshop", "--stop")
    assert (latest(stack)["canary"]["status"], latest(stack)["by"]) == ("stopped", getpass.getuser())
    assert problem(stack.request("POST", "/v1/routes/canaries/stop", json=body)) == (409, "conflict")


@pytest.mark.chaos
@pytest.mark.timeout(600)
def test_a_good_release_is_promoted_through_restarts_of_every_process_with_two_judges(new_stack, model):
    stack = new_stack(model, env={"MOOT_NO_WORKER_TIMEOUT": 600})  # On a busy machine, a start may take a minute.
    script(model, lead=[calls("look shelf"), "Done."])
    worker = stack.serve("coordinator", "v2")
    stack.moot("route", "canary", "workshop", "v2", "--step-minutes", 0, "--conversations", 40)
    with steady_load(stack):
        wait_until(lambda: latest(stack).get("progress", {}).get("canary", {}).get("seen"), "a canary's turn", 120)
        worker.kill()
        stack.serve("coordinator", "v2")
        for service in ("nats", "gateway", "coordinator"):
            stack.kill(service)
            stack.wait_until_up("gateway" if service == "nats" else service)
        stack.restart()
        stack.serve("coordinator", "v2")
        stack.serve("followup")
        assert latest(stack)["canary"]["status"] == "running"
        assert until_ended(stack)["status"] == "promoted"
    history = stack.call("GET", "/v1/routes")["routes"]["workshop"]
    assert [each["weights"]["v2"] for each in history] == [10, 25, 50, 100]


@pytest.mark.chaos
@pytest.mark.timeout(400)
def test_a_canary_whose_turns_hang_or_whose_worker_dies_is_rolled_back(new_stack, model, tmp_path):
    stack = new_stack(model, env={"MOOT_NO_WORKER_TIMEOUT": 20})
    script(model, lead=[calls("look shelf"), "Done."])
    worker = stack.serve("coordinator", "v2", teams=edited_team(tmp_path, "await asyncio.sleep(99)"))
    stack.moot("route", "canary", "workshop", "v2", "--stall-seconds", 4, "--step-minutes", 0, "--conversations", 20)
    with steady_load(stack):
        canary = until_ended(stack)
    assert (canary["cause"], canary["figures"][0]["detail"]) == ("errors", "stalled")

    stack.moot("route", "canary", "workshop", "v2", "--steps", 90)
    worker.kill()
    sent = [(chat, chat.send("Hello")) for chat in (stack.chat("workshop") for _ in range(5))]
    assert until_ended(stack)["cause"] == "no_worker"
    assert [chat.answer(each).text for chat, each in sent] == ["Done."] * 5


@pytest.mark.chaos
@pytest.mark.timeout(300)
def test_processes_of_0_1_0_follow_a_canarys_routes(stack, release):  # noqa: F811
    folder, old = release
    stack.serve("coordinator", "old", teams=folder.parents[1] / "tests/teams/workshop", env=old)
    stack.serve("specialists", "old", teams=folder.parents[1] / "tests/teams/workshop", env=old)
    script(stack.model, lead=[calls("invoke_alpha find"), "Done."])
    plan = {"steps": [50], "conversations": 4, "stepMinutes": 0, "tolerance": 10_000}
    stack.call("POST", "/v1/routes/canaries", json={"target": "workshop", "release": "old", **plan})
    try:
        with steady_load(stack, clients=1):
            assert until_ended(stack)["status"] == "promoted"
        turn = stack.chat("workshop").ask("Where is it?")
        assert [each["release"] for each in turn.of("run_claimed")] == ["old", "old"]
        shown = stack.moot_json("route", "show", "workshop", env=old)["routes"]["workshop"]
        assert [each["weights"] for each in shown[-2:]] == [{"stable": 50, "old": 50}, {"old": 100}]
    finally:
        stack.call("POST", "/v1/routes/rollback", json={"target": "workshop"})
