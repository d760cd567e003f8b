"""Releases and routes, from the command line and over HTTP."""

import getpass
import re
import shutil

import pytest

from tests.support.stack import TEAMS
from tests.support.workshop import calls, script


@pytest.fixture(autouse=True)
def _no_route_left(request):
    stack = request.getfixturevalue("stack") if "stack" in request.fixturenames else None
    yield
    for target, history in stack.call("GET", "/v1/routes")["routes"].items() if stack else ():
        while history[-1]["weights"]:
            history = [stack.call("POST", "/v1/routes/rollback", json={"target": target, "force": True})]


def release_of(turn):
    return turn.of("turn_start")[0]["release"]


def test_a_route_applies_to_the_next_turn_and_a_rollback_takes_it_back(stack):
    script(stack.model)
    chat = stack.chat("workshop")
    turns = [chat.ask("First")]
    assert stack.moot("route", "set", "workshop", "alone").stdout == "workshop -> alone 100%\n"
    turns.append(chat.ask("Second"))
    assert "invoke_alpha" not in stack.model.calls[-1].request.tools
    assert "First" in stack.model.calls[-1].request.text
    stack.moot("route", "rollback", "workshop")
    turns.append(chat.ask("Third"))

    assert [release_of(turn) for turn in turns] == ["stable", "alone", "stable"]
    changes = stack.moot_json("route", "show", "workshop")["routes"]["workshop"][-2:]
    assert [(each["weights"], each["rollback"], each["by"]) for each in changes] == [
        ({"alone": 100}, False, getpass.getuser()),
        ({}, True, getpass.getuser()),
    ]
    assert changes[0]["at"] < changes[1]["at"]


def test_a_canary_splits_conversations_and_each_stays_where_it_is(stack):
    script(stack.model)
    stack.call("POST", "/v1/routes", json={"target": "workshop", "weights": {"stable": 50, "alone": 50}})
    chats = [stack.chat("workshop") for _ in range(20)]
    first, second = ([release_of(chat.ask("Hi")) for chat in chats] for _ in range(2))

    assert set(first) == {"stable", "alone"}
    assert first == second


def test_one_specialist_is_routed_alone_and_moves_back_when_its_release_dies(stack, tmp_path):
    team = shutil.copytree(TEAMS / "workshop", tmp_path / "workshop")
    prompt = team / "agents" / "alpha.md"
    prompt.write_text(prompt.read_text().replace("You are alpha", "You are alpha2"))
    worker = stack.serve("specialists", "v2", teams=team)
    stack.call("POST", "/v1/routes", json={"target": "workshop/alpha", "weights": {"v2": 1}})
    script(stack.model, lead=[calls("invoke_alpha a", "invoke_beta b"), "Done."])
    chat = stack.chat("workshop")

    def advice(turn):
        return sorted(event["output"] for event in turn.of("agent_complete"))

    assert advice(chat.ask("Go")) == ["alpha2 done", "beta done"]
    worker.kill()
    sent = chat.send("Again")
    chat.wait_for("run_ordered", after=sent["seq"], release="v2")
    stack.call("POST", "/v1/routes/rollback", json={"target": "workshop/alpha"})
    assert advice(chat.answer(sent)) == ["alpha done", "beta done"]


def test_a_release_with_no_live_worker_is_refused_unless_forced(stack):
    assert re.search(
        "v9 has no live worker.*alone, stable.*--force", stack.moot_error("route", "set", "workshop", "v9")
    )
    forced = stack.call("POST", "/v1/routes", json={"target": "workshop", "weights": {"v9": 1}, "force": True})
    assert (forced["weights"], forced["by"]) == ({"v9": 1}, "operator")


def test_a_route_that_makes_no_sense_is_refused_with_the_cause_and_changes_nothing(stack):
    before = stack.call("GET", "/v1/routes")
    for target, weights, cause in [
        ("workshp", {"stable": 1}, "no live worker serves workshp.*workshop"),
        ("workshop/lead", {"stable": 1}, "workshop/alpha"),
        ("gateway", {"stable": 1}, "takes no routed work"),
        ("a.>", {"stable": 1}, "not a target"),
        ("workshop", {"a b": 1}, "cannot name a release"),
        ("workshop", {"stable": 0}, "above zero"),
        ("workshop", {"stable": -1}, "from 0 to"),
        ("workshop", {"stable": 0.5}, "weights.stable"),
    ]:
        response = stack.request("POST", "/v1/routes", json={"target": target, "weights": weights})
        assert response.status_code == 422
        assert re.search(cause, response.json()["detail"])
    assert stack.request("POST", "/v1/routes/rollback", json={"target": "x"}).json()["code"] == "no_previous_route"
    assert "whole number" in stack.moot_error("route", "set", "workshop", "stable=0.9")
    assert "every release a weight" in stack.moot_error("route", "set", "workshop", "stable=90", "alone")
    body, customer = {"target": "workshop", "weights": {"alone": 1}}, stack.customer()["token"]
    assert stack.request("POST", "/v1/routes", token=customer, json=body).status_code == 403
    assert stack.call("GET", "/v1/routes") == before


@pytest.mark.chaos
def test_use_multi_agent_false_selects_solo_until_a_start_without_it(new_stack):
    stack = new_stack(env={"USE_MULTI_AGENT": "false"}, teams=())
    chat = stack.chat()
    alone = chat.ask("高才通B类需要什么条件？")
    stack.env["USE_MULTI_AGENT"] = None
    stack.restart()
    together = chat.ask("高才通A类需要什么条件？")

    assert (release_of(alone), alone.end["agentsCalled"], alone.end["reason"]) == ("solo", [], "completed")
    assert (release_of(together), together.end["agentsCalled"]) == ("stable", ["policy_expert"])
