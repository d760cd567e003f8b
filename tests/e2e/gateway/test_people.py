"""Decisions, handovers, the inbox, and what is remembered."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from tests.support.gateway import named_token, paused, problem
from tests.support.workshop import calls, decide, labels, last_request, script


@pytest.fixture
def staff(stack):
    return named_token(stack, "staff")


def inbox(stack, chat, kind):
    return [each for each in stack.call("GET", "/v1/inbox")[kind] if each["conversationId"] == chat.id]


def handover(chat, staff, step, **body):
    return chat.stack.request("POST", f"{chat.path}/handover/{step}", token=staff["token"], json=body)


def test_only_the_approver_that_the_tool_names_decides_and_the_first_decision_holds(stack, chat, staff):
    script(stack.model, lead=[calls("refund a", "subscribe b"), "Done."])
    sent = chat.send("Go")
    chat.wait_for("run_suspended")
    refund, subscribe = chat.events("approval_requested")
    assert [each["request"]["input"] for each in inbox(stack, chat, "approvals")] == [{"label": "a"}]

    def post(request, token, approved=True):
        path = f"{chat.path}/decisions/{request['decisionId']}"
        return stack.request("POST", path, token=token, json={"approved": approved})

    assert problem(post(refund, chat.token)) == (403, "forbidden")
    assert problem(post(subscribe, stack.token)) == (403, "forbidden")
    assert problem(post({"decisionId": "none"}, stack.token)) == (404, "not_found")
    assert problem(post(refund, staff["token"], "yes")) == (422, "invalid_request")
    taken = {"content": "Hi", "messageId": refund["decisionId"]}
    assert problem(stack.request("POST", f"{chat.path}/messages", token=chat.token, json=taken)) == (409, "conflict")
    assert chat.events("approval_decided") == []

    with ThreadPoolExecutor(4) as pool:
        assert {each.status_code for each in pool.map(lambda _: post(refund, staff["token"]), range(4))} == {202}
    assert post(refund, stack.token, approved=False).json()["verdict"] == "approved"
    decide(chat, subscribe, approved=False)
    chat.answer(sent)
    assert labels(chat) == ["a"]
    assert [each["by"] for each in chat.events("approval_decided")] == [staff["name"], chat.user]
    assert inbox(stack, chat, "approvals") == []


def test_an_approval_expires_by_itself_and_a_late_yes_changes_nothing(stack, chat):
    script(stack.model, lead=[calls("lapse a"), "Too late."])
    turn = chat.ask("Go")
    assert decide(chat, turn.of("approval_requested")[0])["verdict"] == "expired"
    assert (turn.text, labels(chat), inbox(stack, chat, "approvals")) == ("Too late.", [], [])


def test_a_person_takes_over_writes_and_hands_back_while_the_agents_stay_silent(stack, chat, staff):
    script(stack.model, lead=["Back again."])
    asked = stack.call("POST", f"{chat.path}/handover", token=chat.token, json={"reason": "A hard case"})
    chat.send("Is anybody there?")
    (waiting,) = inbox(stack, chat, "handovers")
    assert (asked["status"], waiting["request"]["reason"], waiting.get("takenBy")) == ("requested", "A hard case", None)
    assert problem(handover(chat, staff, "messages", content="Hi")) == (409, "not_taken")

    assert handover(chat, staff, "take").json() == {"status": "taken"}
    assert inbox(stack, chat, "handovers")[0]["takenBy"] == staff["name"]
    assert problem(handover(chat, named_token(stack, "staff"), "messages", content="Hi")) == (409, "not_taken")
    assert problem(handover(chat, staff, "messages", content=" ")) == (422, "empty_message")
    first, again = (handover(chat, staff, "messages", content="I am here.", messageId="h1").json() for _ in range(2))
    last = chat.send("One more thing")
    assert (first, stack.model.calls, chat.events("run_ordered")) == (again, [], [])

    assert handover(chat, staff, "return").json() == {"status": "none"}
    assert chat.answer(last).text == "Back again."
    assert "I am here." in last_request(stack.model).text
    messages = stack.call("GET", chat.path, token=chat.token)["messages"]
    assert [each.get("source") for each in messages] == [None, "human", None, "model"]
    assert staff["name"] not in str(chat.customer_events())
    assert inbox(stack, chat, "handovers") == []


def test_taking_over_unasked_stops_the_answer(stack, chat, staff):
    script(stack.model, lead=[paused(["Half ", "more"], after=1)[0]])
    sent = chat.send("Go")
    chat.wait_for("text")
    as_the_user = stack.request("POST", f"{chat.path}/messages", token=staff["token"], json={"content": "Hi"})
    assert problem(as_the_user) == (403, "forbidden")
    handover(chat, staff, "take")
    assert chat.answer(sent).end["reason"] == "cancelled"
    handover(chat, staff, "return")
    assert len(chat.events("run_ordered")) == 1


def test_a_handover_that_nobody_takes_gives_the_hours_and_one_that_is_taken_does_not_time_out(stack, staff):
    taken, left = stack.chat("frontdesk"), stack.chat("frontdesk")
    handover(taken, staff, "take")
    script(stack.model, lead=[calls(("request_human", {"reason": "Asked"})), "好的。"])
    left.ask("请帮我转接人工客服")
    script(stack.model, lead=["我来回答。"])
    waiting = left.send("还在吗？我想问一个问题")

    ended = left.wait_for("handover_ended")
    assert (ended["outcome"], "工作时间是：09:00 to 18:00" in ended["message"]) == ("timeout", True)
    assert left.answer(waiting).text == "我来回答。"
    assert (inbox(stack, left, "handovers"), len(inbox(stack, taken, "handovers"))) == ([], 1)
    assert taken.events("handover_ended") == []
    handover(taken, staff, "return")


async def test_users_list_and_delete_their_own_memory_and_nobody_elses(stack, staff):
    me, other = stack.customer(), stack.customer()
    async with stack.bus() as bus:
        for user in (me, other):
            facts = [NewFact(key=key, value=user["userId"]) for key in ("age", "学历/a.*", "city")]
            await bus.request(SAVE_FACTS, SaveFacts(user_id=user["userId"], facts=facts, origin="test"), "")

    def memory(method, token, **params):
        facts = stack.call(method, "/v1/memory", token=token, params=params)["facts"]
        return {fact["key"]: fact["value"] for fact in facts}

    assert set(memory("GET", me["token"]).values()) == {me["userId"]}
    for method, token in (("GET", me["token"]), ("DELETE", me["token"]), ("DELETE", staff["token"])):
        refused = stack.request(method, "/v1/memory", token=token, params={"userId": other["userId"]})
        assert problem(refused) == (403, "forbidden")
    assert memory("DELETE", me["token"], key="") == {}
    assert [*memory("DELETE", me["token"], key="学历/a.*")] == ["学历/a.*"]
    assert sorted(memory("DELETE", me["token"])) == ["age", "city"]
    assert (memory("GET", me["token"]), len(memory("GET", staff["token"], userId=other["userId"]))) == ({}, 3)
