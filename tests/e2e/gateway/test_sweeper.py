"""Orders that nobody can hear, and clocks that must outlive a restart."""

import os
import signal

import pytest

from tests.support.gateway import another_gateway
from tests.support.stack import running_stack
from tests.support.workshop import calls, script


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    """Its own, because these tests change routes."""
    with running_stack(tmp_path_factory.mktemp("stack")) as stack:
        yield stack
    assert stack.model.refusals == stack.model.script_errors == []


def route(stack, target, release):
    stack.call("POST", "/v1/routes", json={"target": target, "weights": {release: 1}, "force": True})


def test_a_turn_or_a_delegation_that_nobody_claims_ends_with_no_worker_and_the_chat_goes_on(stack):
    another_gateway(stack, MOOT_NO_WORKER_TIMEOUT=2)
    route(stack, "frontdesk", "ghost")
    route(stack, "workshop/beta", "ghost")
    script(stack.model, lead=[calls("invoke_beta b", "invoke_gamma g"), "Without beta."])
    alone, delegating = stack.chat("frontdesk"), stack.chat("workshop")
    sent = alone.send("请问有人在吗？")
    partly, failed = delegating.ask("Go"), alone.answer(sent)
    stack.stop_extras()

    (error,) = failed.of("error")
    assert (failed.end["reason"], error["code"], "服务暂时不可用" in error["message"]) == ("error", "no_worker", True)
    assert {each["agentName"]: each["status"] for each in partly.of("agent_complete")} == {
        "beta": "error",
        "gamma": "completed",
    }
    assert partly.text == "Without beta."
    route(stack, "frontdesk", "stable")
    script(stack.model)
    assert alone.ask("Now?").text == "lead done"


def test_an_order_left_on_a_release_with_no_worker_follows_the_route(stack):
    script(stack.model)
    route(stack, "fanout", "gone")
    chat = stack.chat("fanout")
    sent = chat.send("Go")
    stack.call("POST", "/v1/routes/rollback", json={"target": "fanout"})

    assert chat.answer(sent).end["reason"] == "completed"
    assert [each["release"] for each in chat.events("run_ordered")] == ["gone", "stable"]


def test_clocks_and_the_inbox_outlive_the_gateway_and_nats(stack):
    taken, waiting = stack.chat("frontdesk"), stack.chat("frontdesk")
    stack.call("POST", f"{taken.path}/handover/take")
    gateway = stack.pid("gateway")
    stack.call("POST", f"{waiting.path}/handover")
    os.kill(gateway, signal.SIGSTOP)
    stack.kill("nats")
    stack.kill("gateway")

    assert waiting.wait_for("handover_ended", timeout=90)["outcome"] == "timeout"
    assert [each["conversationId"] for each in stack.call("GET", "/v1/inbox")["handovers"]] == [taken.id]
