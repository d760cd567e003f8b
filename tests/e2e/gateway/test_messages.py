"""Conversations and messages over HTTP."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from moot_bus import streams
from moot_bus.orders import ensure_consumer
from moot_contracts import subjects
from tests.support.gateway import bare_request, problem
from tests.support.stack_waiting import PATIENCE_S, wait_until
from tests.support.workshop import calls, script

SCHEMAS = Path(__file__).parents[3] / "contracts/schemas"


def test_a_conversation_is_listed_paged_and_rebuilt_as_of_any_event(stack, chat):
    script(stack.model, lead=["One."])
    sent = chat.send("  First\nquestion")
    chat.answer(sent)
    (listed,) = stack.call("GET", "/v1/conversations", token=chat.token)["conversations"]
    assert (listed["conversationId"], listed["title"]) == (chat.id, "First question")
    (found,) = stack.call("GET", "/v1/conversations", params={"q": f"QUESTION {chat.user}"})["conversations"]
    assert (found["conversationId"], found["running"]) == (chat.id, False)

    def said(at=None):
        return [(each["role"], each["content"], each["status"]) for each in chat.transcript(at)["messages"]]

    question = ("user", "  First\nquestion", "complete")
    assert said() == [question, ("assistant", "One.", "complete")]
    assert said(chat.events("turn_start")[0]["seq"]) == [question, ("assistant", "", "streaming")]

    events, after = [], 0
    while after is not None:
        page = stack.call("GET", f"{chat.path}/events", token=chat.token, params={"after": after, "limit": 2})
        events, after = events + page["events"], page["next"]
    assert events == chat.customer_events()


def test_a_customer_sees_no_cost_prompt_tool_input_or_advice_and_both_views_fit_their_schemas(stack, chat):
    reply = 'Fine.<work_state>{"currentStage": "one", "nextAction": "SECRET plan"}</work_state>'
    script(stack.model, lead=[calls("invoke_beta SECRET task", ("pay", {"label": "SECRET"})), reply], beta=["SECRET"])
    chat.ask("Go")
    seen = [chat.customer_events(), stack.call("GET", chat.path, token=chat.token)]

    assert seen[1]["state"] == {"currentStage": "one"}
    for word in ("SECRET", "CostUsd", "costUsd", "Tokens", "tokensUsed", '"release"', '"usage"'):
        assert word in json.dumps(chat.events())
        assert word not in json.dumps(seen)
    for file, events in (("events.json", chat.events()), ("customer-events.json", seen[0])):
        validator = Draft202012Validator(json.loads((SCHEMAS / file).read_text()))
        assert [event["type"] for event in events if not validator.is_valid(event)] == []
        assert not validator.is_valid({**events[-1], "reason": "no such"})


def test_a_message_id_sent_again_gets_the_first_answer_and_no_second_turn(stack, chat):
    script(stack.model)
    with ThreadPoolExecutor(8) as pool:
        first, *others = pool.map(lambda _: chat.send("Hello", messageId="m.*>"), range(8))
    chat.answer(first)
    assert [*others, chat.send("Changed", messageId="m.*>")] == [first] * 8
    assert [len(chat.events(type)) for type in ("user_message", "run_ordered", "end")] == [1, 1, 1]


async def test_orders_delivered_twice_make_no_second_turn(stack, chat):
    script(stack.model, lead=[calls("invoke_beta b"), "Once."])
    sent = chat.send("Hello", messageId="again")
    chat.answer(sent)
    before, requests = chat.events(), len(stack.model.calls)
    async with stack.bus() as bus:
        stored = [each async for each in bus.reader.read(streams.LOG, subjects.conversation(chat.id))]
        # With no such header, the broker's window for duplicates plays no part.
        assert not any("Nats-Msg-Id" in each.headers for each in stored)
        for service in ("coordinator", "specialists"):
            # A consumer that is made anew delivers every order again, to workers that have finished them.
            address = subjects.Address(service, "stable", "workshop")
            await bus.js.delete_consumer(streams.LOG, name := "~".join(address))
            await ensure_consumer(bus, address)
            async with asyncio.timeout(PATIENCE_S):
                while (info := await bus.js.consumer_info(streams.LOG, name)).num_pending or info.num_ack_pending:  # noqa: ASYNC110
                    await asyncio.sleep(0.05)
            assert info.delivered.consumer_seq >= 1
    assert chat.send("Hello", messageId="again") == sent
    assert (chat.events(), len(stack.model.calls)) == (before, requests)


@pytest.mark.parametrize(
    ("body", "expected", "named"),
    [
        (b'{"content": ""}', (422, "empty_message"), "empty"),
        ('{"content": " \\n\u3000"}'.encode(), (422, "empty_message"), "empty"),
        (b'{"content": "%s"}' % (b"x" * 32_001), (413, "too_large"), "32,000"),
        (b'{"content": "Hi"', (400, "invalid_json"), "character 16"),
        (b'{"content": "\xff\xfe"}', (400, "invalid_json"), "JSON"),
        (b"", (422, "invalid_request"), "body"),
        (b"[]", (422, "invalid_request"), "body"),
        (b'{"text": "Hi"}', (422, "invalid_request"), "content"),
        (b'{"content": 5}', (422, "invalid_request"), "content"),
        (b'{"content": "Hi", "messageId": ""}', (422, "invalid_request"), "messageId"),
        (b'{"content": "Hi", "attachments": ["../x"]}', (404, "unknown_attachment"), "upload"),
        (b'{"content": "Hi", "deviceInfo": {"a": %s}}' % (b"[" * 40 + b"]" * 40), (422, "too_deep"), "32"),
        (b"[" * 500_000, (422, "too_deep"), "32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_is_refused_with_its_cause_and_nothing_is_stored(stack, chat, body, expected, named):
    response = stack.request("POST", f"{chat.path}/messages", token=chat.token, content=body)
    assert problem(response) == expected
    assert named in response.json()["detail"]
    assert [event["type"] for event in chat.events()] == ["conversation_created"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_body_as_curl_or_powershell_sends_it_is_read(stack, chat, encoding):
    script(stack.model)
    body = '{"content": "你好\\u0000\\ud800", "deviceInfo": {"width": NaN}, "fromANewerClient": 1}'.encode(encoding)
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    chat.answer(stack.call("POST", f"{chat.path}/messages", token=chat.token, content=body, headers=form))
    assert chat.events("user_message")[0]["content"] == "你好\ufffd\ufffd"


def test_a_huge_body_is_refused_before_it_is_read(stack, chat):
    url = f"{stack.url}{chat.path}/messages"
    with bare_request(url, "POST", chat.token, "Content-Length: 5000000000") as connection:
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
    with bare_request(url, "POST", chat.token, "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"100001\r\n" + b" " * 0x100001 + b"\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_an_unknown_team_or_form_is_refused_with_those_that_there_are(stack, chat):
    response = stack.request("POST", "/v1/conversations", token=chat.token, json={"team": "work.*"})
    assert problem(response) == (404, "unknown_team")
    assert ("workshop" in response.text, "backoffice" in response.text) == (True, False)
    response = stack.request("POST", f"{chat.path}/actions/refund", token=chat.token, json={"label": "x"})
    assert (problem(response), "look" in response.text) == ((404, "unknown_action"), True)
    response = stack.request("POST", f"{chat.path}/actions/look", token=chat.token, json={"label": 5})
    assert (problem(response)[0], "label" in response.text) == (422, True)


def test_a_wrong_path_or_method_is_a_problem_too(stack):
    assert problem(stack.request("GET", "/v2/teams")) == (404, "not_found")
    assert problem(stack.request("PUT", "/v1/teams")) == (405, "method_not_allowed")
    assert [stack.call("GET", path, token=None) for path in ("/healthz", "/readyz")] == [{"status": "ok"}] * 2


def test_an_admin_reads_exactly_what_a_model_was_sent(stack, chat):
    script(stack.model)
    seq = chat.ask("Hello").of("model_start")[0]["seq"]
    request = stack.call("GET", f"{chat.path}/model-calls/{seq}")["request"]
    assert request | {"stream": True} == stack.model.calls[-1].request.body
    assert problem(stack.request("GET", f"{chat.path}/model-calls/1")) == (404, "not_found")


def test_why_a_form_crashed_goes_to_the_firm_and_not_to_a_customer(stack, chat):
    # The tool makes a file name of its label, and this one is too long for that.
    path, given = f"{chat.path}/actions/look", {"label": "x" * 300}
    to_customer, to_admin = (stack.request("POST", path, token=each, json=given) for each in (chat.token, stack.token))
    assert problem(to_customer) == problem(to_admin) == (422, "tool_crashed")
    assert ("OSError" in to_customer.text, "OSError" in to_admin.text) == (False, True)
    wait_until(lambda: "look failed: OSError" in stack.logs(), "the cause in the gateway's log")


def test_a_customer_is_told_of_a_fork_so_that_they_wait_for_no_answer(stack, chat):
    script(stack.model)
    chat.answer(sent := chat.send("Hello"))
    fork = stack.call("POST", f"{chat.path}/fork", json={"at": sent["seq"]})["conversationId"]
    message, marker = stack.call("GET", f"/v1/conversations/{fork}/events", token=chat.token)["events"]
    assert (message["startsWork"], marker["type"]) == (True, "conversation_forked")
    assert set(marker) == {"v", "id", "conversationId", "seq", "at", "type"}
