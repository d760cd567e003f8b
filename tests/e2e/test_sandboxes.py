"""A sandbox fork is the operator's experiment."""

import asyncio
import threading
from datetime import datetime

import pytest

from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from tests.support.flows import open_waits
from tests.support.gateway import problem, web_socket
from tests.support.mode_script import Script
from tests.support.model_server import Reply
from tests.support.stack import Chat
from tests.support.workshop import calls, decide, labels, last_request, outcomes, script


def sandbox_of(chat, at=None, **fields):
    body = {"at": at or chat.events()[-1]["seq"], "sandbox": True, **fields}
    made = chat.stack.call("POST", f"{chat.path}/fork", json=body)
    return Chat(chat.stack, made["conversationId"], chat.stack.token, chat.user)


def facts(stack, owner):
    return {each["key"]: each["value"] for each in stack.call("GET", "/v1/memory", params={"userId": owner})["facts"]}


@pytest.fixture
def chat(stack):
    script(stack.model)
    (chat := stack.chat("workshop")).ask("Hello")
    return chat


def test_its_visitor_cannot_find_read_follow_or_write_it(stack, chat):
    sandbox = sandbox_of(chat)
    again = stack.call("POST", f"{sandbox.path}/fork", json={"at": 2})["conversationId"]
    listed = stack.call("GET", "/v1/conversations", token=chat.token)["conversations"]
    assert [each["conversationId"] for each in listed] == [chat.id]
    for path in (sandbox.path, f"/v1/conversations/{again}"):
        for method, tail in [("GET", ""), ("GET", "/events"), ("GET", "/waits"), ("POST", "/cancel"), ("DELETE", "")]:
            assert problem(stack.request(method, path + tail, token=chat.token)) == (404, "not_found")
    with web_socket(stack.url, chat.token) as socket:
        assert socket.ask("subscribe", conversationId=sandbox.id)["code"] == "not_found"
    listed = stack.call("GET", "/v1/conversations", params={"userId": chat.user})["conversations"]
    assert {each["conversationId"]: each.get("sandbox") for each in listed} == {
        chat.id: None,
        sandbox.id: True,
        again: True,
    }
    assert sandbox.events("conversation_forked")[0]["sandbox"] is True


def test_it_runs_only_the_tools_that_were_asked_for_in_specialists_and_forms_too(stack, chat):
    script(stack.model, lead=[calls("act a", "pay b", "invoke_alpha go"), "Done."], alpha=[calls("look c"), "Seen."])
    closed, opened = sandbox_of(chat), sandbox_of(chat, runTools=["pay", "look"])
    assert dict(outcomes(closed.ask("Go"))) == dict.fromkeys(("act", "pay", "look"), "not_run")
    assert dict(outcomes(opened.ask("Go"))) == {"act": "not_run", "pay": "complete", "look": "complete"}
    assert problem(stack.request("POST", f"{closed.path}/actions/look", json={"label": "d"})) == (409, "conflict")
    assert (labels(closed), labels(opened)) == ([], ["b", "c"])
    refused = stack.request("POST", f"{chat.path}/fork", json={"at": 1, "runTools": ["pay"]})
    assert problem(refused) == (422, "invalid_request")


def test_the_operator_plays_the_user_and_nobody_else_is_troubled(stack, chat):
    script(stack.model, lead=[calls("subscribe news", "refund order"), "Done."])
    sandbox, figures = sandbox_of(chat), lambda: stack.call("GET", "/v1/stats", params={"team": "workshop"})["total"]
    before, sent = figures(), sandbox.send("Sign me up")
    decide(sandbox, sandbox.wait_for("approval_requested", approver="user"))
    request = sandbox.wait_for("approval_requested", approver="operator")
    assert sandbox.id not in stack.request("GET", "/v1/inbox").text
    decide(sandbox, request)
    assert outcomes(sandbox.answer(sent)) == [("subscribe", "not_run"), ("refund", "not_run")]
    assert sandbox.events("user_message")[-1]["by"] == "operator"
    assert "not the user" not in str(last_request(stack.model).messages)
    assert figures()["tools"].get("subscribe") == before["tools"].get("subscribe")


def test_it_has_its_own_copy_of_memory(stack):
    async def remember():
        async with stack.bus() as bus:
            known = [NewFact(key="city", value="Leeds", kind="profile")]
            await bus.request(SAVE_FACTS, SaveFacts(user_id=chat.user, facts=known, origin="form"), chat.user)

    chat = stack.chat("consulting")
    asyncio.run(remember())
    sandbox = sandbox_of(chat)
    stack.call("POST", f"{sandbox.path}/actions/assess_eligibility", json={"age": 61})
    stack.model.script = lambda _: Reply("Noted.")
    sandbox.ask("What do you know of me?")
    assert all(each in str(stack.model.calls[-1].request.messages) for each in ("city: Leeds", "age: 61"))
    assert (facts(stack, chat.user), facts(stack, sandbox.id)["age"]) == ({"city": "Leeds"}, 61)


def test_what_was_open_ends_when_the_last_copied_event_happened(stack, chat):
    script(stack.model, lead=[Reply(["Half ", "way"], hold=(hold := threading.Event()), hold_after=1)])
    sent = chat.send("Again")
    cut = chat.wait_for("text", after=sent["seq"])
    hold.set()
    chat.answer(sent)
    *closing, marker = sandbox_of(chat, cut["seq"]).events(after=cut["seq"])
    assert ({each["at"] for each in closing}, closing[-1]["type"]) == ({cut["at"]}, "end")
    began = chat.events("model_start")[-1]["at"]
    passed_ms = (datetime.fromisoformat(cut["at"]) - datetime.fromisoformat(began)).total_seconds() * 1000
    assert closing[0]["durationMs"] == pytest.approx(passed_ms, abs=3)
    assert marker["at"] > cut["at"]


def test_a_safe_tool_has_no_effect_through_its_context_either(stack):
    chat = stack.chat("flows")
    chat.ask("handed")
    for fields, waits in ({}, []), ({"runTools": ["remind"]}, [("message", "Remind them.")]):
        Script(stack.model, clerk=[Reply(calls=[("remind", {"when": "2d"})]), "Noted."])
        sandbox = sandbox_of(chat, **fields)
        assert (outcomes(sandbox.ask("Remind me")), open_waits(sandbox)) == ([("remind", "complete")], waits)


def test_the_command_makes_one_only_when_asked(stack, chat):
    plain, sandbox = (stack.moot("fork", chat.id, "--at=1", *more).stdout.strip() for more in ([], ["--sandbox"]))
    reads = [stack.request("GET", f"/v1/conversations/{each}", token=chat.token) for each in (plain, sandbox)]
    assert [each.status_code for each in reads] == [200, 404]
