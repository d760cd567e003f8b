"""Tools that wait for a person."""

import json

import pytest

from tests.support.stack import wait_until
from tests.support.workshop import calls, decide, holding, labels, last_request, outcomes, script, wait_for_effect


@pytest.fixture
def chat(stack):
    return stack.chat("workshop")


def test_each_of_three_decisions_affects_only_its_own_call(stack, chat):
    script(stack.model, lead=[calls("lapse a", "refund b", "subscribe c"), "Done."])
    sent = chat.send("Go")
    chat.wait_for("run_suspended")
    _, second, third = chat.events("approval_requested")
    decide(chat, third)
    decide(chat, second, approved=False, comment="Not this month.")
    turn = chat.answer(sent)

    assert outcomes(turn) == [("lapse", "denied"), ("refund", "denied"), ("subscribe", "complete")]
    expired, denied, done = (each["content"] for each in last_request(stack.model).tool_results)
    assert ("expired" in expired, "Not this month." in denied, done) == (True, True, "did c")
    assert labels(chat) == ["c"]
    assert third["question"] == 'Subscribe to the newsletter.\n{"label": "c"}'


def test_a_new_message_is_answered_while_an_approval_is_open_and_the_outcome_arrives_later(stack, chat):
    script(stack.model, lead=[calls("invoke_beta b")], beta=[calls("refund r")])
    first = chat.send("Refund me")
    request = chat.wait_for("approval_requested")
    chat.wait_for("run_suspended", runId=request["turnId"])
    script(stack.model, lead=["Meanwhile."])
    second = chat.ask("Are you there?")

    assert outcomes(chat.answer(first)) == [("refund", "pending")]
    assert (second.text, labels(chat)) == ("Meanwhile.", [])
    assert "Waiting for approval" in last_request(stack.model).last_user_text

    script(stack.model, lead=["It is refunded."])
    decide(chat, request)
    end = chat.wait_for("end", after=second.end["seq"])
    assert (labels(chat), end["reason"]) == (["r"], "completed")
    assert '"result": "did r"' in last_request(stack.model).last_user_text
    assert chat.transcript()["messages"][-1]["content"] == "It is refunded."
    chat.ask("Thanks")
    assert labels(chat) == ["r"]


def test_a_call_approved_but_queued_behind_an_open_one_is_not_lost_to_a_new_message(stack, chat):
    script(stack.model, lead=[calls("refund a", "refund b")])
    chat.send("Go")
    chat.wait_for("run_suspended")
    decide(chat, chat.events("approval_requested")[1])
    script(stack.model)
    chat.ask("Hello?")

    assert labels(chat) == ["b"]


def test_once_a_repeat_of_an_unknown_call_is_approved_later_ones_run_freely(stack, chat):
    script(stack.model, lead=[calls("act a"), "Done."])
    with holding(chat, "a"):
        chat.send("Go")
        wait_for_effect(chat, "a")
        chat.cancel()
    sent = chat.send("Again")
    decide(chat, chat.wait_for("approval_requested"))
    chat.answer(sent)

    assert outcomes(chat.ask("Once more")) == [("act", "complete")]


def test_a_cancel_withdraws_an_approval(stack, chat):
    script(stack.model, lead=[calls("refund a")])
    sent = chat.send("Go")
    request = chat.wait_for("approval_requested")
    chat.cancel()

    assert outcomes(chat.answer(sent)) == [("refund", "cancelled")]
    assert decide(chat, request)["verdict"] == "cancelled"
    script(stack.model)
    chat.ask("Well?")
    assert labels(chat) == []


def test_an_open_approval_survives_compactions_at_every_cut(stack, chat):
    script(stack.model, lead=[calls("look x", "refund r")])
    chat.send("Refund me")
    request = chat.wait_for("approval_requested")
    chat.wait_for("run_suspended")
    before = chat.events()
    script(stack.model, lead=[calls("look y"), "Noted."], compaction=["They want a refund."])
    while len(chat.events("compacted")) < 3:
        last = chat.ask("Let me add something. " * 150)
        assert last.text == "Noted."

    assert "Refund me" not in last_request(stack.model).text
    assert json.dumps('[{"refund": {"label": "r"}}]')[1:-1] in last_request(stack.model).text
    script(stack.model, compaction=["They want a refund."])
    decide(chat, request)
    wait_until(lambda: chat.events("end", after=last.end["seq"]))
    assert labels(chat).count("r") == 1
    assert "did r" in last_request(stack.model).last_user_text
    assert chat.events()[: len(before)] == before
