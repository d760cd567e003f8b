"""Which model answers, if any."""

import pytest

QUESTION = "高才通B类需要什么条件？"


def test_with_no_key_the_policy_expert_quotes_its_source_and_the_client_is_not_told_to_add_one(new_stack):
    stack = new_stack()
    turn = stack.chat("consulting").ask(QUESTION)

    assert (turn.end["source"], turn.end["agentsCalled"]) == ("reference", ["policy_expert"])
    assert [each["toolName"] for each in turn.of("tool_complete")] == ["search_knowledge"]
    assert all(part in turn.text for part in ("3年", "immd.gov.hk", "2026", "参考答案"))
    assert "ANTHROPIC_API_KEY" not in turn.text
    assert [each["code"] for each in stack.chat("fanout").ask("Hello").of("error")] == ["no_model"]


@pytest.mark.chaos
def test_a_compatible_provider_works_with_its_own_names_and_prices(new_stack, model):
    env = {"MOOT_MODEL_SONNET": "big-1", "MOOT_MODEL_HAIKU": "small-1", "MOOT_MODEL_PRICES": "big-1=3/7,small-1=0/0"}
    stack = new_stack(model, env=env)
    turn = stack.chat("fanout").ask("Hello")

    assert [call.request.model for call in model.calls] == ["big-1", "small-1", "small-1", "small-1", "big-1"]
    big = [call.usage for call in model.calls if call.request.model == "big-1"]
    cost = sum(count * (7 if name == "output_tokens" else 3) for usage in big for name, count in usage.items()) / 1e6
    assert turn.end["totalCostUsd"] == pytest.approx(cost)
