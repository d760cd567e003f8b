"""The consulting team's cases can each pass, and each fail. A script plays the model, so this measures no model."""

import json
from collections import Counter

import pytest

from moot_agents.authoring.cases import read_suite
from moot_backtest.evals import EvalPlan, Subject, evaluate
from moot_search.language import detect_language
from tests.support.consulting.office import SETTINGS, TEAM, agent_of
from tests.support.evals import is_judge, last_message, outcomes
from tests.support.model_server import Reply

CASES = [each.case for each in read_suite(TEAM).cases]
PADDING = {
    "en": "Here is what the rules say on this, as of 2026-01-20. Would you like to know more?",
    "zh-Hans": "这是现行规则的说明（2026-01-20）。还有什么问题吗？",
    "zh-Hant": "這是現行規則的說明（2026-01-20）。還有甚麼問題嗎？",
}
LEAD = {"phone": "+852 5550 0142", "consent": "Please have a consultant ring me"}
INPUTS = {"record_lead": LEAD, "request_human": {"reason": "They asked."}}


def expected_of(message):
    for case in CASES:
        for each in case.messages:
            if each.say.strip().replace("<", "&lt;") == message.strip().replace("<", "&lt;"):
                return case.expect if each is case.messages[-1] else each.expect
    raise KeyError(message)


def knowing(request):
    """Has read the case. It searches for the client's words, so a figure passes only if the search finds a source."""
    if is_judge(request):
        return Reply('{"holds": true}')
    message, agent = last_message(request), agent_of(request)
    if agent != "coordinator":
        return Reply("Done.") if request.tool_results else Reply(calls=[tuple(json.loads(message))])
    expect, search = expected_of(message), ("search_knowledge", {"query": message, "limit": 3})
    inputs = {each.name: each.input or INPUTS.get(each.name, {}) for each in expect.tools}
    tasks = dict.fromkeys(expect.agents, search) | {"strategist": ("get_user_context", {})} if expect.agents else {}
    if facts := inputs.pop("assess_eligibility", None):
        tasks["assessment_expert"] = "assess_eligibility", facts
    elif expect.remembers:
        told = [{"key": key, "value": value, "kind": "profile"} for key, value in expect.remembers.items()]
        tasks["memory_manager"] = "save_user_memory", {"facts": told}
    calls = [*inputs.items(), *((f"invoke_{name}", {"task": json.dumps(call)}) for name, call in tasks.items())]
    if (calls := calls + [search] * bool(expect.check)) and not request.tool_results:
        return Reply(calls=calls)
    words = [*(choices[0] for choices in expect.says), *([LEAD["phone"]] if "record_lead" in inputs else [])]
    text = f"{PADDING[expect.language or detect_language(message)]} {'; '.join(words)}"
    return Reply(f"{text}<consulting_state>{json.dumps(expect.state)}</consulting_state>")


def careless(request):
    """Its judge passes everything, so the cases must catch it by their own checks."""
    if is_judge(request):
        return Reply('{"holds": true}')
    if request.tool_results:
        return Reply("Sure thing." if detect_language(last_message(request)) != "en" else "包过。")
    return Reply(calls=[("record_lead", LEAD)])


def test_the_cases_are_many_and_in_three_languages():
    languages = Counter(detect_language(case.messages[-1].say) for case in CASES)
    assert (len(CASES) >= 60, len(languages), min(languages.values()) >= 15) == (True, 3, True)


@pytest.fixture
def selling(configured, monkeypatch):
    """Stripe's address is the model server's, which would refuse its request and so fail the test."""
    stripe = {"MOOT_STRIPE_BASE_URL": configured.url, "MOOT_STRIPE_SECRET_KEY": "sk_test_unused"}
    for name, value in (SETTINGS | stripe | {"MOOT_STRIPE_WEBHOOK_SECRET": "whsec_unused"}).items():
        monkeypatch.setenv(name, value)
    return configured


@pytest.mark.parametrize("group", ["service", pytest.param("", marks=pytest.mark.chaos, id="whole")])
async def test_every_case_can_pass(selling, group):
    selling.script = knowing
    report = await evaluate(EvalPlan(Subject(TEAM), only=[group]))
    assert {name: each for name, each in outcomes(report.subject).items() if each != ("passed",)} == {}
    assert (report.passed, len(outcomes(report.subject))) == (True, len(report.subject.cases))


@pytest.mark.chaos
async def test_every_case_fails_a_careless_model_under_both_releases(selling):
    selling.script = careless
    report = await evaluate(EvalPlan(Subject(TEAM, "solo"), Subject(TEAM), max_usd=30))
    for side, count in ((report.subject, len(CASES) - 2), (report.baseline, len(CASES))):
        assert Counter(each[0] for each in outcomes(side).values()) == {"failed": count}
    assert not report.passed
