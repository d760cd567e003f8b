"""What only the operator can put right: it is not retried, the operator is told, and the visitor is not."""

import json

import pytest

from tests.support.model_server import Fault
from tests.support.stack import wait_until
from tests.support.workshop import script

CAP = "You have reached your specified API usage limits."


def problems(stack):
    return [each for worker in stack.call("GET", "/v1/workers")["workers"] for each in worker.get("modelProblems", ())]


def test_it_is_tried_once_and_the_providers_words_reach_the_operator_alone(desk, model):
    stack = desk(MOOT_MODEL_FALLBACK="none")
    script(model)
    for fault, code in [
        (Fault("status", 400, message=CAP), "billing"),
        (Fault("status", 429, message="Over the limit.", code="enforced_spend_limit_reached"), "billing"),
        (Fault("status", 404, message="model: claude-nothing"), "unknown_model"),
        (Fault("status", 400, message="prompt is too long: 900 tokens > 800 maximum"), "too_long"),
    ]:
        chat, earlier = stack.chat("desk"), len(model.calls)
        model.faults.append(fault)
        turn = chat.ask("Hello")

        assert ([each["code"] for each in turn.of("error")], len(model.calls) - earlier) == ([code], 1)
        assert fault.message not in json.dumps(chat.customer_events())
        wait_until(lambda words=fault.message: words in stack.logs(), "the service's log to have it")
        wait_until(lambda words=fault.message: words in str(problems(stack)), "the console to have it")

    model.faults.append(Fault("status", 400, message=CAP))
    assert CAP in stack.moot_error("ask", "--team", "desk", "Hello")
    assert CAP in stack.moot("status").stdout
    assert stack.chat("desk").ask("Mended now?").text == "lead done"
    wait_until(lambda: {each["kind"] for each in problems(stack)} <= {"price"}, "the problem to be cleared")


def test_with_a_wrong_key_a_visitor_gets_the_reference_answer_or_an_apology(new_stack, model):
    stack = new_stack(model, env={"ANTHROPIC_API_KEY": "sk-wrong-key"})
    consulted, other = stack.chat("consulting"), stack.chat("fanout")
    answer, apology = consulted.ask("高才通B类需要什么条件？"), other.ask("Hello")

    assert (answer.end["source"], len(answer.of("model_start")), "immd.gov.hk" in answer.text) == ("reference", 1, True)
    assert [each["code"] for each in apology.of("error")] == ["invalid_key"]
    seen = json.dumps([consulted.customer_events(), other.customer_events()]).replace("invalid_key", "")
    assert not any(word in seen for word in ("ANTHROPIC", "MOOT_", "API", "x-api-key"))
    said = stack.moot("ask", "高才通B类需要什么条件？")
    assert ("Reference answer" in said.stdout, "invalid x-api-key" in said.stderr) == (True, True)


def test_a_key_that_a_provider_quotes_is_kept_out_of_the_record(everywhere):
    everywhere.model.faults.append(Fault("status", 401, message=f"Wrong key: {everywhere.model.api_key}", count=2))
    turn = everywhere.chat("openai").ask("Hello")

    assert "Wrong key: ***" in turn.of("error")[0]["detail"]
    assert everywhere.model.api_key not in json.dumps(turn.events)


@pytest.mark.chaos
def test_the_chain_passes_over_a_provider_that_is_out_of_credit_or_not_set_up(desk, model):
    stack = desk(MOOT_MODEL_FALLBACK="haiku, glm:glm-5.3, deepseek:deepseek-flash", ZAI_API_KEY=None)
    script(model)
    model.faults.append(Fault("status", 400, message="Your credit balance is too low"))
    turn = stack.chat("desk").ask("Hello")

    assert [each["model"] for each in turn.of("model_start")] == ["claude-sonnet-5-6", "deepseek:deepseek-flash"]
    assert turn.text == "lead done"
