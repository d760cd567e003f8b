"""The ten consultations on each wire format, and with the provider changing under them."""

import itertools

import pytest

from tests.support.consulting.office import agent_of, open_office
from tests.support.consulting.scenarios import SCENARIOS, the_policy_expert_and_the_case_analyst_run_at_once
from tests.support.consulting.stand_in import answering_only_once_both_have_asked, consultant
from tests.support.model_environment import every_provider
from tests.support.model_server import Fault, ModelServer

# The Messages API has them in tests/e2e/consulting.
MODELS = {
    "openai": ("openai:gpt-5.2", "openai:gpt-4.1-mini"),
    "bedrock": ("bedrock:us.anthropic.claude-sonnet-5-6", "bedrock:us.anthropic.claude-haiku-5-5"),
    "vertex": ("vertex:claude-sonnet-5-6", "vertex:claude-haiku-5-5"),
    "changing": ("claude-sonnet-5-6", "deepseek:deepseek-flash"),
}


@pytest.mark.timeout(400)
@pytest.mark.parametrize("case", [c if c == "openai" else pytest.param(c, marks=pytest.mark.chaos) for c in MODELS])
def test_the_ten_scenarios(case, tmp_path):
    model = ModelServer().start()

    def providers(url):
        anthropic = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": model.api_key} if case == "changing" else {}
        aliases = dict(zip(("MOOT_MODEL_SONNET", "MOOT_MODEL_HAIKU"), MODELS[case], strict=True))
        return every_provider(model, tmp_path, url) | anthropic | aliases

    try:
        with open_office(tmp_path, model.url, model.api_key, {"MOOT_RETRY_BACKOFF": "0.01"}, (), providers) as office:
            for scenario in SCENARIOS:
                at_once = scenario is the_policy_expert_and_the_case_analyst_run_at_once
                script = answering_only_once_both_have_asked() if at_once else consultant
                model.script = _failing_over(script) if case == "changing" else script
                scenario(office)
                assert (model.refusals, model.script_errors) == ([], []), scenario.__name__
            leads = [
                [each.get("provider") for each in chat.events("model_complete") if _is_the_leads_reply(each)]
                for chat in office.chats
            ]
    finally:
        model.stop()
    changes = {pair for each in leads for pair in itertools.pairwise(each)}
    assert changes >= ({(None, "deepseek"), ("deepseek", None)} if case == "changing" else {(case, case)})


def _is_the_leads_reply(event):
    return (event["agentName"], event["status"]) == ("coordinator", "completed")


def _failing_over(script):
    """Claude rejects every other call of the lead's, which DeepSeek then answers. Both think, and both are strict."""
    rejects = itertools.cycle([False, True])

    def choose(request):
        reply = script(request)
        reply.thinking = "Considering."
        if request.wire == "messages" and agent_of(request) == "coordinator" and next(rejects):
            reply.fault, reply.hold = Fault("status", 400), None
        return reply

    return choose
