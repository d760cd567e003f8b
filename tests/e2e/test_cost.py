"""The cost benchmark counts tokens and times nothing, so its target can be a test."""

from types import SimpleNamespace

import pytest

from tests.bench.cost.meter import Meter
from tests.bench.cost.script import ANSWER, THINKING, TURNS
from tests.bench.cost.simulation import RULE_QUESTIONS, TARGET_USD, calls_by_turn, cost, metered_stack, model_calls
from tests.support.model_server import Request


@pytest.mark.chaos
def test_a_consultation_meets_its_target_and_a_rule_question_takes_the_fewest_calls(tmp_path):
    with metered_stack(tmp_path) as converse:
        whole, questions = converse(TURNS), converse(RULE_QUESTIONS.values())
    assert cost(whole) < TARGET_USD
    assert [len(calls) for calls in calls_by_turn(questions)] == [1, 2]

    first, second = (call["usage"] for call in model_calls(whole)[:2])
    assert (first["cacheReadTokens"], second["cacheReadTokens"]) == (0, first["cacheWriteTokens"])
    assert second["cacheWriteTokens"] > first["outputTokens"] > THINKING + ANSWER
    assert all(call["usage"]["outputTokens"] > THINKING for call in model_calls(whole))


def test_the_meter_bills_a_chinese_character_as_a_token_and_caches_only_the_same_long_prefix():
    meter = Meter(SimpleNamespace(api_key="any"))

    def usage(text):
        content = [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]
        request = Request({"model": "any", "messages": [{"role": "user", "content": content}]})
        return [count // 100 for count in meter.input_usage(request).values()]

    texts = ["港" * 2000, "港" * 2000, "澳" * 2000, "港" * 500, "港" * 500]
    assert [*map(usage, texts)] == [[0, 20, 0], [0, 0, 20], [0, 20, 0], [5, 0, 0], [5, 0, 0]]
