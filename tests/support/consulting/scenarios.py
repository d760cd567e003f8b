"""Ten consultations. Each asserts on what was sent to the model and on what was stored."""

import json
import re

from moot_search.language import detect_language
from tests.support.consulting.office import TEAM, context_block

PATIENCE_S = 240
INTRODUCTION = "我今年29岁，浙江大学本科毕业。先记下来，暂时不用评估。"
FACTS = (
    "我29岁，中国籍，住在深圳，2019年浙江大学本科毕业，过去五年全职工作了60个月，没有犯罪记录，"
    "也没拿过高才通。请评估我的资格，并推荐一个计划。"
)
HESITATION = "我有点犹豫：怕花了钱还被拒，也怕续签不了。你觉得我该怎么安排？"
RULE_AND_CASE = "高才通续签和家属签证各有什么规定？另外给我看一个类似的案例。"


def ask(chat, message):
    """A turn that the model answered in full."""
    turn = chat.answer(chat.send(message), PATIENCE_S)
    assert (turn.end["reason"], turn.end["source"]) == ("completed", "model"), turn.of("error") or turn.end
    assert turn.text.strip()
    assert "consulting_state" not in turn.text
    return turn


def a_new_user_is_greeted_and_their_facts_are_remembered(office):
    chat = office.chat()
    greeting = ask(chat, "你好")
    assert detect_language(greeting.text) == "zh-Hans"
    assert greeting.end["agentsCalled"] == []
    assert context_block(office.sent("coordinator")[0], "profile") is None
    ask(chat, INTRODUCTION)
    age = office.memory(chat)["age"]
    assert (age["value"], age["kind"], age["conversationId"]) == (29, "profile", chat.id)
    assert chat.transcript()["state"]["collectedFields"]["age"] == 29
    ask(chat, "好的")
    assert "age: 29" in context_block(office.sent("coordinator")[-1], "profile")


def a_ttps_question_is_answered_from_retrieved_text(office):
    turn = ask(office.chat(), "高才通A类的年收入要求是多少？")
    retrieved = context_block(office.sent("coordinator")[0], "knowledge")
    assert "250万港元" in retrieved
    assert "immd.gov.hk" in retrieved
    assert retrieved in [each["content"] for each in turn.of("context_injected")]
    assert re.search(r"250\s?万", turn.text), turn.text
    assert re.search("2026(-01-20|年1月20日)", turn.text), turn.text


def facts_lead_to_an_assessment_and_a_recommendation(office):
    chat = office.chat()
    turn = ask(chat, FACTS)
    computed = next(each for each in turn.of("tool_complete") if each["toolName"] == "assess_eligibility")
    verdicts = {each["scheme"]: each["verdict"] for each in json.loads(computed["output"])["results"]}
    assert (verdicts["TTPS_B"], verdicts["TTPS_C"]) == ("eligible", "not_eligible")
    assert any("near_misses" in each.text for each in office.sent("assessment_expert"))
    assert chat.transcript()["state"]["recommendedPrograms"][0] == "TTPS_B"
    assert "高才通B类" in office.memory(chat)["assessment"]["value"].partition("\n")[0]
    assert "高才通" in turn.text


def hesitation_goes_to_the_objection_handler_and_the_strategist(office):
    chat = office.chat()
    ask(chat, FACTS)
    turn = ask(chat, HESITATION)
    reports = {each["agentName"]: each["output"] for each in turn.of("agent_complete")}
    assert {"objection_handler", "strategist"} <= reports.keys(), list(reports)
    assert "被拒" in office.sent("objection_handler")[0].last_user_text
    assert all(_as_sent(report) in office.sent("coordinator")[-1].text for report in reports.values())
    assert chat.transcript()["state"]["currentStage"] in ("objections", "next_step")
    assert all("output" not in each for each in chat.customer_events("agent_complete"))


def a_paid_assessment_gets_one_link(office):
    chat, before = office.chat(), set(office.stripe.sessions)
    turns = [ask(chat, "我要购买深度评估，请给我付款链接。"), ask(chat, "找不到了，请再发一次付款链接。")]
    (created,) = office.stripe.sessions.keys() - before
    session = office.stripe.sessions[created]
    assert all(session["url"] in turn.text for turn in turns)
    assert session["form"]["line_items[0][price_data][unit_amount]"] == "150000"
    assert {each["url"] for each in chat.events("payment_link_created")} == {session["url"]}
    assert "HKD 1500" in context_block(office.sent("coordinator")[0], "firm")
    assert "Not paid" in context_block(office.sent("coordinator")[-1], "activity")


def a_returning_user_is_recognised(office):
    first = office.chat()
    ask(first, INTRODUCTION)
    greeting = ask(office.chat(first.user), "你好")
    assert "浙江大学" in context_block(office.sent("coordinator")[0], "profile")
    assert re.search("浙江大学|浙大|29", greeting.text), greeting.text
    ask(office.chat(), "你好")
    assert context_block(office.sent("coordinator")[0], "profile") is None


def the_policy_expert_and_the_case_analyst_run_at_once(office):
    turn = ask(office.chat(), RULE_AND_CASE)
    both = ("policy_expert", "case_analyst")
    began = [next(e["seq"] for e in turn.of("model_start") if e["agentName"] == name) for name in both]
    ended = [next(e["seq"] for e in turn.of("agent_complete") if e["agentName"] == name) for name in both]
    assert max(began) < min(ended)
    assert any(len(each.tool_results) >= 2 for each in office.sent("coordinator"))


def a_long_conversation_is_compacted(office):
    chat = office.chat()
    ask(chat, INTRODUCTION)
    opening = chat.events()
    articles = "".join((TEAM / "knowledge/zh" / name).read_text() for name in ("ttps.md", "qmas.md"))
    for question in re.findall("^## (.*)", articles, re.MULTILINE):
        ask(chat, f"{question}\n{'以下没有别的问题。' * 150}")  # Long, so that a few turns are enough.
        if chat.events("compacted"):
            break
    answer = ask(chat, "我的本科是哪所大学？")
    assert chat.events("compacted"), chat.events("compaction_failed")
    summarisers = {each["model"] for each in chat.events("model_complete") if each["agentName"] == "compaction"}
    assert summarisers == {office.model_for("haiku").id}
    last = office.sent("coordinator")[-1]
    assert chat.events("compacted")[-1]["summary"] == context_block(last, "summary")
    assert len(last.messages) < 2 * len(chat.events("user_message")) - 1
    assert "浙江大学" in context_block(last, "profile")
    assert "collectedFields" in context_block(last, "state")
    assert re.search("浙江大学|浙大", answer.text)
    assert chat.events()[: len(opening)] == opening
    assert len(chat.transcript()["messages"]) == 2 * len(chat.events("user_message"))


def api_errors_fall_back_to_haiku_and_then_to_a_friendly_answer(office):
    chat, sonnet, haiku = office.chat(), office.model_for("sonnet").name, office.model_for("haiku").name
    try:
        office.relay.failing = {sonnet}
        ask(chat, "高才通A类的年收入要求是多少？")
        assert list(dict.fromkeys(each.model for each in office.sent("coordinator"))) == [sonnet, haiku]
        office.relay.failing = {sonnet, haiku}
        turn = chat.answer(chat.send("政府收费是多少？"), PATIENCE_S)
    finally:
        office.relay.failing = set()
    assert (turn.end["reason"], turn.end["source"], turn.end["totalCostUsd"]) == ("completed", "reference", 0)
    assert "600港元" in turn.text
    assert "并非由模型撰写" in turn.text
    ask(chat, "谢谢")


def a_cancel_in_mid_answer_keeps_what_was_shown(office):
    chat = office.chat()
    sent = chat.send("不用查资料，请逐一详细介绍六类计划。")
    chat.wait_for("text", timeout=PATIENCE_S)
    chat.cancel()
    turn = chat.answer(sent, PATIENCE_S)
    assert turn.end["reason"] == "cancelled"
    shown = chat.transcript()["messages"][-1]
    assert (shown["content"], shown["status"]) == (turn.text, "cancelled")
    ask(chat, "只说高才通A类的年收入要求就好。")
    said = [each for each in office.sent("coordinator")[-1].messages if each["role"] == "assistant"]
    assert _as_sent(turn.text.strip()) in json.dumps(said, ensure_ascii=False)


SCENARIOS = [
    a_new_user_is_greeted_and_their_facts_are_remembered,
    a_ttps_question_is_answered_from_retrieved_text,
    facts_lead_to_an_assessment_and_a_recommendation,
    hesitation_goes_to_the_objection_handler_and_the_strategist,
    a_paid_assessment_gets_one_link,
    a_returning_user_is_recognised,
    the_policy_expert_and_the_case_analyst_run_at_once,
    a_long_conversation_is_compacted,
    api_errors_fall_back_to_haiku_and_then_to_a_friendly_answer,
    a_cancel_in_mid_answer_keeps_what_was_shown,
]


def _as_sent(text):
    return json.dumps(text, ensure_ascii=False)[1:-1]
