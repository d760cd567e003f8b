"""The team as it is bundled: no firm, no payment provider, and perhaps no model."""

import json

from tests.support.consulting.office import agent_of, context_block
from tests.support.model_faults import Fault


def test_a_model_is_given_no_firm_and_no_payment_tool(stack):
    stack.chat("consulting").ask("How do I pay you, and what is your WeChat?")
    requests = [call.request for call in stack.model.calls if agent_of(call.request)]
    assert "record_lead" in requests[0].tools
    assert "create_payment_link" not in requests[0].tools
    assert [context_block(each, "firm") for each in requests] == [None] * 5
    assert stack.request("POST", "/v1/payments/stripe", token=None, json={}).status_code == 404


def test_an_operator_whose_model_is_down_is_not_told_to_add_a_key(office):
    office.model.faults.append(Fault("status", count=100))
    answer = office.stack.moot("ask", "What is QMAS?").stdout
    assert (answer.startswith("[Reference answer"), "ANTHROPIC_API_KEY" in answer) == (True, False)
    assert answer.count("Reference answer") == 1


def test_with_no_model_the_experts_quote_the_rules_and_run_the_engine(new_stack, tmp_path):
    stack = new_stack(teams=())
    chat = stack.chat("consulting")
    turn = chat.ask("優才係咩？")
    assert (turn.end["source"], turn.end["agentsCalled"]) == ("reference", ["policy_expert"])
    assert all(part in turn.text for part in ("優秀人才入境計劃", "immd.gov.hk", "2026-01-20", "並非由 AI 模型撰寫"))
    assert "**優才審批" in chat.ask("要幾耐批？").text

    facts = {"bachelor_university": "浙大", "work_months_last_5y": 32}
    stack.call("POST", f"{chat.path}/actions/assess_eligibility", token=chat.token, json=facts)
    again = stack.chat("consulting", chat.user)
    turn = again.ask("Do I qualify for TTPS?")
    assert turn.end["agentsCalled"] == ["policy_expert", "assessment_expert"]
    assert "4 months more" in turn.text
    assert again.customer_events("state_update")[-1]["state"] == {
        "currentStage": "assessment",
        "collectedFields": facts,
        "confidenceLevel": "low",
    }

    (file := tmp_path / "profile.json").write_text(json.dumps(facts))
    results = json.loads(stack.moot("tool", "consulting", "assess_eligibility", "--input", file).stdout)["results"]
    assert {each["scheme"]: each["verdict"] for each in results}["TTPS_B"] == "not_eligible"
