"""`userId`, `key` and `metadata`, when a conversation is made."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moot_client import Client
from tests.e2e.context.conftest import as_user, form, signed, start
from tests.support.gateway import named_token, problem, web_socket
from tests.support.mode_script import Script, calls
from tests.support.record import files_holding
from tests.support.stack import Chat


def listed(stack, token, **query):
    return stack.call("GET", "/v1/conversations", token=token, params=query)["conversations"]


def test_a_service_reaches_what_it_made_for_a_user_and_nothing_else_of_theirs(stack, service):
    Script(stack.model, lead=[calls("refund"), "Done."])
    ann, other = signed("ann"), named_token(stack, "service", teams=["shop"])["token"]
    made, her_own = start(stack, service, userId="ann"), start(stack, ann)
    sent = made.send("Refund it")
    decision = made.wait_for("approval_requested")["decisionId"]
    stack.call("POST", f"{made.path}/decisions/{decision}", token=service, json={"approved": True})
    assert made.answer(sent).text == as_user(made, ann).ask("Thanks").text == "Done."
    stack.call("POST", f"{made.path}/signals/paid", token=service, json={})
    assert stack.call("GET", made.path, token=service)["userId"] == "ann"

    for query in ({}, {"userId": "ann"}):
        assert [each["conversationId"] for each in listed(stack, service, **query)] == [made.id]
    assert [(each["conversationId"], "createdBy" in each) for each in listed(stack, ann)] == [
        (her_own.id, False),
        (made.id, False),
    ]
    for chat, token in ((her_own, service), (made, other), (made, signed("bob"))):
        for method, tail in (("GET", ""), ("POST", "/messages"), ("POST", "/signals/paid")):
            refused = stack.request(method, chat.path + tail, token=token, json={"content": "Hi"})
            assert problem(refused) == (404, "not_found")
    assert listed(stack, other, userId="ann") == []
    assert problem(stack.request("GET", "/v1/memory?userId=ann", token=service)) == (403, "forbidden")


def test_a_token_that_may_not_name_a_user_gets_its_own_conversation_and_vouches_for_nothing(stack):
    for issued in (stack.customer(), named_token(stack, "staff")):
        chat = start(stack, issued["token"], userId="ann", metadata={"vip": True}, claims={"plan": "gold"})
        assert form(chat, "look") == {"user": issued["userId"], "metadata": {}, "claims": {}, "client": {"vip": True}}


@pytest.mark.parametrize(
    "fields", [{"userId": "token:operator"}, {"userId": " "}, {"metadata": "text"}, {"metadata": {"a": "x" * 16_000}}]
)
def test_a_wrong_field_is_named(stack, service, fields):
    refused = stack.request("POST", "/v1/conversations", token=service, json={"team": "shop", **fields})
    assert problem(refused) == (422, "invalid_request")
    assert next(iter(fields)) in refused.json()["detail"]


def test_requests_that_race_with_one_key_share_one_conversation_and_one_turn(stack, service):
    Script(stack.model, lead="Once.")

    def deliver(number):
        chat = start(stack, service, userId=7, key=1001, metadata={"delivery": number})
        return chat, chat.send("Order 1001", messageId="order-1001")

    with ThreadPoolExecutor(8) as pool:
        (chat, sent), *others = pool.map(deliver, range(8))
    assert {each.id for each, _ in others} == {chat.id}
    assert chat.answer(sent).text == "Once."
    assert (len(chat.events("conversation_created")), len(chat.events("turn_start"))) == (1, 1)
    assert [(each["userId"], each["title"]) for each in listed(stack, service)] == [("7", "Order 1001")]
    assert form(deliver(99)[0], "look")["metadata"]["delivery"] in range(8)


def test_a_key_belongs_to_one_caller_team_and_user(stack, service):
    Script(stack.model, lead="Hello.")
    cy = signed("cy")
    askers = [(service, "shop", "cy"), (service, "desk", "cy"), (service, "shop", "di"), (stack.token, "shop", "cy")]
    ids = [start(stack, token, team, userId=user, key="k").id for token, team, user in [*askers, (cy, "shop", "cy")]]
    with web_socket(stack.url, cy) as socket:
        ids.append(socket.ask("send", team="shop", messageId="k", content="Hi")["conversationId"])
    Chat(stack, ids[-1], cy).wait_for("end")
    assert len({*ids, start(stack, cy, key="").id, start(stack, cy, key="").id}) == 8


async def test_the_client_passes_all_three(stack, service):
    async with Client(stack.url, service) as client:
        first, second = [await client.create("shop", metadata={"n": n}, user_id="ed", key="k") for n in (1, 2)]
    found = form(Chat(stack, second.id, service), "look")
    assert (first.id, found["user"], found["metadata"]) == (second.id, "ed", {"n": 1})


def test_the_context_is_forked_exported_and_erased_and_the_key_then_starts_afresh(stack, service):
    Script(stack.model, lead="Hello.")
    chat = as_user(start(stack, service, userId="flo", key="k", metadata={"ref": "q7Zr4"}), signed("flo", plan="p9Xw2"))
    end = chat.ask("Hi").end
    fork = Chat(stack, stack.call("POST", f"{chat.path}/fork", json={"at": end["seq"]})["conversationId"], service)
    assert form(fork, "look") == form(chat, "look")
    exported = stack.moot("export", "--conversation", chat.id).stdout
    assert ("q7Zr4" in exported, "p9Xw2" in exported) == (True, True)

    assert all(files_holding(secret, stack.data) for secret in ("q7Zr4", "p9Xw2"))
    stack.moot("erase", "flo", "--yes")
    assert files_holding("q7Zr4", stack.data) + files_holding("p9Xw2", stack.data) == []
    afresh = start(stack, service, userId="flo", key="k")
    assert (form(afresh, "look")["metadata"], start(stack, service, userId="flo", key="k").id) == ({}, afresh.id)
