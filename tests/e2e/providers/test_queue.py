"""A 429 is a queue."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model_server import Fault, Reply
from tests.support.stack import wait_until
from tests.support.workshop import agent_of, calls, script


@pytest.mark.chaos
def test_two_hundred_users_all_get_their_model_from_a_provider_that_takes_twenty(everywhere):
    model, release = everywhere.model, threading.Event()
    model.at_once = 20
    script(model, lead=[Reply("Answer.", first_token_s=0.5, hold=release)])
    with ThreadPoolExecutor(16) as pool:
        chats = list(pool.map(lambda _: everywhere.chat("crowded"), range(200)))
        sent = list(pool.map(lambda chat: chat.send("Hello"), chats))
    wait_until(lambda: any(chat.customer_events("model_queued") for chat in chats[-25:]), "a user to be told")
    release.set()
    turns = [chat.answer(each, timeout=100) for chat, each in zip(chats, sent, strict=True)]

    assert {(turn.text, turn.end["reason"]) for turn in turns} == {("Answer.", "completed")}
    assert {each["model"] for turn in turns for each in turn.of("model_start")} == {"crowded"}
    assert 0 < model.rate_limited < 200


def test_workers_share_a_limit_and_a_begun_turn_goes_before_a_new_one(new_stack, model):
    stack, release = new_stack(model, env={"MOOT_MODEL_LIMITS": "anthropic=1"}), threading.Event()
    held = [Reply("Advice.", hold=release)]
    script(model, lead=[calls("invoke_alpha a", "invoke_beta b"), "Done."], alpha=held, beta=held)
    begun, new = stack.chat("workshop"), stack.chat("workshop")
    first = begun.send("First")
    begun.wait_for("model_queued")
    second = new.send("Second")
    new.wait_for("model_queued")
    assert len(model.calls) == 2
    release.set()

    assert (begun.answer(first).text, new.answer(second).text) == ("Done.", "Done.")
    assert sorted(agent_of(call.request) for call in model.calls[:3]) == ["alpha", "beta", "lead"]


def test_a_waiting_user_is_told_and_may_cancel_without_losing_the_place_for_others(everywhere):
    stack, model, release = everywhere, everywhere.model, threading.Event()
    script(model, lead=[Reply("Answer.", hold=release)])
    first, leaving, waiting = (stack.chat("one-at-once") for _ in range(3))
    first.send("First")
    first.wait_for("model_start")
    leaving.send("Second")
    sent = waiting.send("请问第三个问题")
    assert "排队" in waiting.wait_for("model_queued")["message"]
    leaving.wait_for("model_queued")
    wait_until(lambda: "2 calls waiting" in stack.moot("status").stdout, "the queue to be shown")
    leaving.cancel()
    release.set()

    assert waiting.answer(sent).text == "Answer."
    seen = [each["type"] for each in waiting.customer_events()]
    assert seen.index("model_queued") < seen.index("model_admitted") < seen.index("text")
    assert len(model.calls) == 2


def test_a_wait_of_more_than_ten_seconds_is_honoured_and_one_past_the_deadline_is_not_begun(everywhere):
    chat, model = everywhere.chat("patient"), everywhere.model
    script(model)
    model.faults.append(Fault("status", 429, retry_after=3600))
    assert [each["model"] for each in chat.ask("One").of("model_start")] == ["patient", "claude-haiku-5-5"]

    model.faults.append(Fault("status", 429, retry_after=11))
    assert [each["model"] for each in chat.ask("Two").of("model_start")] == ["patient"] * 2
    assert model.calls[-1].started - model.calls[-2].ended >= 11


def test_a_specialists_clock_stops_while_it_is_queued(everywhere):
    chat, model = everywhere.chat("pair-clock"), everywhere.model
    script(model, lead=[calls("invoke_alpha a"), "Done."], alpha=["Advice."])
    model.faults.append(Fault("status", 429, retry_after=7, model="pair-clock"))
    turn = chat.ask("Go")

    assert [(each["status"], each["output"]) for each in turn.of("agent_complete")] == [("completed", "Advice.")]
    assert {each["model"] for each in turn.of("model_start")} == {"claude-sonnet-5-6", "pair-clock"}
