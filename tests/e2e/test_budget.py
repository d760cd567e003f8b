"""The budget holds across agents in different processes."""

import pytest

from tests.support.checker import violations
from tests.support.model_server import Fault, Reply
from tests.support.workshop import agent_of, calls, calls_of, script, witnessed

BUDGET = 0.06
FIVE = ["one", "two", "three", "four", "five"]
PRICES = {"claude-sonnet-5-6": (2, 10, 2.5, 0.2), "claude-haiku-5-5": (0.1, 0.5, 0.125, 0.01)}
COUNTS = ("input_tokens", "output_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


def billed(model_calls):
    return sum(
        call.usage[count] * price / 1e6
        for call in model_calls
        for count, price in zip(COUNTS, PRICES[call.request.model], strict=True)
    )


def test_five_specialists_a_retry_and_a_compaction_stay_under_the_cap_and_the_user_is_answered(stack):
    chat = stack.chat("thrifty")
    script(stack.model)
    chat.ask("A long story. " * 500)
    earlier = len(stack.model.calls)
    wordy = {name: [Reply(["a "] * 2000, first_token_s=0.05)] for name in FIVE}
    script(stack.model, lead=[calls(*(f"invoke_{name} Advise." for name in FIVE)), "The answer."], **wordy)
    stack.model.faults.append(Fault("status", 529, skip=2))
    turn = chat.ask("What now?")

    made = stack.model.calls[earlier:]
    assert (turn.text, turn.end["reason"], len(turn.of("compacted"))) == ("The answer.", "completed", 1)
    assert [each["status"] for each in turn.of("model_complete")].count("failed") == 1
    assert BUDGET / 2 < turn.end["totalCostUsd"] == pytest.approx(billed(made))
    assert turn.end["totalCostUsd"] <= BUDGET
    by_agent = {name: billed(c for c in made if agent_of(c.request) == name) for name in turn.end["costByAgent"]}
    assert turn.end["costByAgent"] == pytest.approx(by_agent)
    assert {each["status"] for each in turn.of("agent_complete")} == {"budget"}
    assert 1000 < sum(each["tokensUsed"]["output"] for each in turn.of("agent_complete")) < 4000
    assert violations([witnessed(chat)], stack.model) == []


def test_a_lead_that_keeps_spending_is_told_to_answer_and_then_stopped(stack):
    script(stack.model, lead=[calls("invoke_one Advise.", text=["b "] * 400)])
    turn = stack.chat("thrifty").ask("Please go on and on")

    assert turn.end["reason"] == "budget"
    assert turn.text.endswith("narrow the question.)")
    assert billed(stack.model.calls) <= BUDGET
    assert "last step" in calls_of(stack.model, "lead")[-1].request.text


def test_a_message_that_cannot_fit_costs_nothing_and_the_next_turn_recovers(stack):
    chat = stack.chat("thrifty")
    script(stack.model)
    turn = chat.ask("字" * 25_000)

    assert (turn.end["reason"], turn.end["totalCostUsd"], stack.model.calls) == ("budget", 0, [])
    assert chat.ask("Never mind").text == "lead done"
