"""Consultations through the gateway and the real services, against the strict model server."""

import itertools
import json

import pytest

from tests.support.consulting import scenarios
from tests.support.consulting.office import agent_of, context_block
from tests.support.consulting.scenarios import FACTS, HESITATION, INTRODUCTION, RULE_AND_CASE, SCENARIOS, ask
from tests.support.consulting.stand_in import answering_only_once_both_have_asked


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: each.__name__)
def test_scenario(office, scenario):
    if scenario is scenarios.the_policy_expert_and_the_case_analyst_run_at_once:
        office.model.script = answering_only_once_both_have_asked()
    scenario(office)


def test_the_cached_prefix_stays_byte_identical_across_turns_and_users(office):
    chat, since = office.chat(), len(office.relay.requests)
    for message in ("你好", INTRODUCTION, FACTS, RULE_AND_CASE, "谢谢"):
        ask(chat, message)
    requests = office.sent("coordinator")
    for earlier, later in itertools.pairwise(requests):
        assert _bytes(later)[: len(earlier.prompt)] == _bytes(earlier)
    calls = [each for each in office.model.calls if agent_of(each.request) == "coordinator"]
    for earlier, later in itertools.pairwise(calls):
        sent_before = sum(count for kind, count in earlier.usage.items() if kind != "output_tokens")
        assert later.usage["cache_read_input_tokens"] == sent_before

    ask(office.chat(), "Hello")
    # The first request of all is the one that warmed the cache, when the coordinator started.
    warming = office.relay.requests[0]
    assert warming.body["max_tokens"] == 0
    leads = [warming, *(each for each in office.relay.requests[since:] if agent_of(each) == "coordinator")]
    assert len({json.dumps([each.model, each.body["tools"], each.body["system"]]) for each in leads}) == 1


def _bytes(request):
    """Each block as it was written, less the breakpoint, which moves to the end."""
    return [
        json.dumps({key: value for key, value in part.block.items() if key != "cache_control"})
        for part in request.prompt
    ]


def test_a_conversation_switches_to_solo_and_back_with_its_history(office):
    chat = office.chat()
    before = ask(chat, INTRODUCTION)
    with office.routed_to("solo"):
        alone = _first_turn_on("solo", chat, FACTS)
    after = _first_turn_on("stable", chat, HESITATION)

    assert [sorted(turn.end["agentsCalled"]) for turn in (before, alone, after)] == [
        ["memory_manager"],
        [],
        ["objection_handler", "strategist"],
    ]
    assert [each["toolName"] for each in alone.of("tool_complete")] == ["assess_eligibility"]
    solo = office.sent("solo")[0]
    assert not any(name.startswith("invoke_") for name in solo.tools)
    assert INTRODUCTION in solo.text
    back = office.sent("coordinator")[-1]
    assert alone.text in back.text
    assert "高才通B类" in context_block(back, "assessment")
    assert {each["status"] for each in chat.transcript()["messages"]} == {"complete"}


def _first_turn_on(release, chat, message):
    """A route takes up to a second to reach the gateway."""
    for _ in range(50):
        if (turn := ask(chat, message)).of("turn_start")[0]["release"] == release:
            return turn
    raise AssertionError(f"no turn ran on {release}")


def test_only_the_settings_that_the_firm_has_made_reach_the_model(office):
    ask(office.chat(), "你好")
    lines = context_block(office.sent("coordinator")[0], "firm").splitlines()
    names = [line.partition(":")[0] for line in lines]
    assert names == ["wechat", "hours", "booking_url", "product", "product_description", "price"]


def test_a_form_is_remembered_and_a_what_if_is_not(office):
    chat = office.chat()

    def assess(**facts):
        path = f"{chat.path}/actions/assess_eligibility?language=zh-Hant"
        return office.stack.request("POST", path, token=chat.token, json=facts)

    own = assess(bachelor_university="復旦", work_months_last_5y=32, application_date="2026-03-01").json()["output"]
    assert "還差4個月" in own["near_misses"][0]["text"]
    assert assess(work_months_last_5y=36, hypothetical=True).is_success
    refused = assess(age="thirty")
    assert (refused.is_client_error, "age" in refused.text) == (True, True)
    memory = office.memory(chat)
    assert memory.keys() == {"bachelor_university", "work_months_last_5y", "assessment"}
    assert memory["work_months_last_5y"]["value"] == 32


def test_an_answer_about_one_thing_is_not_carried_over_to_another(office):
    chat = office.chat()

    def assess(**facts):
        path = f"{chat.path}/actions/assess_eligibility"
        return office.stack.call("POST", path, token=chat.token, json=facts)["output"]["profile"]

    kept = {"bachelor_university": "Hilltop College", "bachelor_university_listed": True}
    described = {"postgrad_university_listed": True, "postgrad_is_stem": True, "visa_expiry_date": "2099-01-01"}
    first = kept | described | {"postgrad_university": "Hilltop College", "current_visa": "student"}
    assert assess(**first) == assess(**first) == first
    changed = {"postgrad_university": "Lakeside College", "current_visa": "iang", "visa_expiry_date": "2101-01-01"}
    assert assess(**first | changed) == kept | changed
    assert office.memory(chat).keys() == {*kept, *changed, "assessment"}
