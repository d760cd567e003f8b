"""Stopping a turn, or an agent, from outside."""

import threading

import pytest

from tests.support.model_server import Fault, Reply
from tests.support.stack import wait_until
from tests.support.workshop import calls, calls_of, holding, last_request, outcomes, script, wait_for_effect

NEVER = threading.Event()


@pytest.fixture
def chat(stack):
    return stack.chat("workshop")


def wait_for_hang_up(stack, count):
    wait_until(lambda: sum(call.outcome == "disconnected" for call in stack.model.calls) == count, "streams to close")


def test_a_cancelled_answer_keeps_its_text_and_the_model_sees_it(stack, chat):
    words = [f"w{index} " for index in range(40)]
    script(stack.model, lead=[Reply(words, hold=NEVER, hold_after=20)])
    sent = chat.send("Go")
    chat.wait_for("text", content=lambda text: "w19" in text)
    chat.cancel()
    turn, partial = chat.answer(sent), "".join(words[:20])

    assert (turn.text, turn.end["reason"]) == (partial, "cancelled")
    shown = chat.transcript()["messages"][-1]
    assert (shown["content"], shown["status"]) == (partial, "cancelled")
    assert turn.end["totalCostUsd"] > 0
    wait_for_hang_up(stack, 1)
    script(stack.model)
    chat.ask("Go on")
    assert last_request(stack.model).messages[1] == {
        "role": "assistant",
        "content": [{"type": "text", "text": partial}],
    }


def test_a_cancel_before_the_first_token_leaves_no_blank_block(stack, chat):
    script(stack.model, lead=[Reply("never", hold=NEVER)])
    sent = chat.send("Go")
    wait_until(lambda: stack.model.calls)
    chat.cancel()
    assert chat.answer(sent).text == ""

    script(stack.model)
    assert chat.ask("Again").text == "lead done"
    assert [message["role"] for message in last_request(stack.model).messages] == ["user"]


def test_a_cancel_stops_tools_and_specialists_and_gives_every_call_one_result(stack, chat):
    script(
        stack.model,
        lead=[calls("invoke_beta b", "invoke_gamma c", "look a", "act never")],
        beta=[Reply("never", hold=NEVER)],
        gamma=[calls("act g")],
    )
    with holding(chat, "a", "g"):
        sent = chat.send("Go")
        wait_for_effect(chat, "a")
        wait_for_effect(chat, "g")
        wait_until(lambda: calls_of(stack.model, "beta"))
        chat.cancel()
        turn = chat.answer(sent)
        wait_for_effect(chat, "g", "stopped")
        wait_for_hang_up(stack, 1)

    assert sorted(outcomes(turn)) == [("act", "cancelled"), ("act", "unknown"), ("look", "cancelled")]
    assert [each["status"] for each in turn.of("agent_complete")] == ["cancelled"] * 2
    script(stack.model)
    following = chat.ask("Again")
    assert len(last_request(stack.model).tool_results) == 4
    assert chat.events(after=turn.end["seq"])[1:] == following.events


def test_a_specialist_out_of_time_hands_in_its_partial_text_and_stops(stack, chat):
    slow = Reply(["Half ", "of ", "it"], hold=NEVER, hold_after=2)
    script(stack.model, lead=[calls("invoke_hasty h", "invoke_beta b"), "Done."], hasty=[slow])
    turn = chat.ask("Go")

    assert {each["agentName"]: each["status"] for each in turn.of("agent_complete")} == {
        "hasty": "timeout",
        "beta": "completed",
    }
    late, used = (each["content"] for each in last_request(stack.model).tool_results)
    assert ("(timeout)" in late, used, turn.text) == (True, "beta done", "Done.")
    assert all(call.outcome != "open" or wait_until(lambda c=call: c.ended) for call in stack.model.calls)


def test_around_a_deadline_the_first_outcome_wins(stack):
    delays = [1.6, 1.9, 1.95, 2.0, 2.05, 2.5]
    script(
        stack.model,
        lead=[
            lambda request: calls(f"invoke_hasty {request.last_user_text.split()[-1]}"),
            lambda r: r.tool_results[0]["content"],
        ],
        hasty=[lambda request: Reply(["answer"], first_token_s=float(request.last_user_text))],
    )
    chats = [stack.chat("workshop") for _ in delays]
    sent = [chat.send(str(delay)) for chat, delay in zip(chats, delays, strict=True)]

    for chat, each in zip(chats, sent, strict=True):
        turn = chat.answer(each)
        (outcome,) = turn.of("agent_complete")
        assert (turn.text == "answer") == (outcome["status"] == "completed")
        assert [e for e in chat.events(after=outcome["seq"]) if e.get("runId") == outcome["runId"]] == []
    assert outcome["status"] == "timeout"


def test_a_model_that_hangs_is_given_up_and_tried_again(new_stack, model):
    stack = new_stack(model, env={"MOOT_MODEL_TIMEOUT": "1"})
    model.faults.append(Fault("hang", after_deltas=1))
    script(model)

    turn = stack.chat("workshop").ask("Go")
    assert (turn.text, turn.of("model_complete")[0]["status"]) == ("lead done", "failed")
