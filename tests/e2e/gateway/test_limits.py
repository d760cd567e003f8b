"""What a customer may ask for, and what happens when the log cannot take more."""

import signal
from concurrent.futures import ThreadPoolExecutor

from tests.support.gateway import another_gateway, event_stream, problem, web_socket
from tests.support.stack import Chat, wait_until
from tests.support.workshop import script


def send(chat, url, token=None, **body):
    path = f"{url}{chat.path}/messages"
    return chat.stack.request("POST", path, token=token or chat.token, json={"content": "Hi", **body})


def refused(response, code):
    return problem(response) == (429, code) and 1 <= int(response.headers["retry-after"]) <= 86400


def test_past_a_limit_one_customer_is_refused_on_every_transport_and_told_when_to_come_back(stack, chat):
    limits = {"MESSAGES_PER_MINUTE": 2, "TOKENS_PER_HOUR": 2, "STREAMS_PER_USER": 2, "UPLOADS_PER_HOUR": 1}
    url = another_gateway(stack, **{f"MOOT_{name}": count for name, count in limits.items()})
    script(stack.model)
    other = stack.chat("workshop")

    first, second = (send(chat, url, messageId=id).json() for id in "ab")
    assert refused(send(chat, url), "rate_limited")
    assert send(chat, url, messageId="a").json() == first
    run = {"threadId": "t", "runId": "r", "messages": [{"id": "c", "role": "user", "content": "Hi"}]}
    assert refused(stack.request("POST", f"{url}/v1/agui/workshop", token=chat.token, json=run), "rate_limited")
    other.answer(send(other, url).json())
    feedback = {"turnId": chat.answer(second).end["turnId"]}
    rated = [
        stack.request("POST", f"{url}{chat.path}/feedback", token=chat.token, json=feedback | {"rating": rating})
        for rating in ("up", "down", "down", "up")
    ]
    assert ([each.status_code for each in rated], refused(rated[3], "rate_limited")) == ([202, 202, 202, 429], True)

    uploads = [stack.request("POST", f"{url}{chat.path}/attachments", token=chat.token) for _ in range(2)]
    assert (uploads[0].status_code, refused(uploads[1], "rate_limited")) == (422, True)

    # With no proxy to trust, the header is the client's own word.
    forged = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(3)]
    tokens = [stack.request("POST", f"{url}/v1/tokens", token=None, headers=each) for each in forged]
    assert ([each.status_code for each in tokens], refused(tokens[2], "rate_limited")) == ([201, 201, 429], True)

    events = f"{url}{chat.path}/events"
    with web_socket(url, chat.token) as socket:
        assert socket.ask("send", conversationId=chat.id, content="Hi")["code"] == "rate_limited"
        with event_stream(events, chat.token):
            third = stack.request("GET", events, token=chat.token, headers={"Accept": "text/event-stream"})
            assert refused(third, "too_many_streams")
            assert socket.ask("subscribe", conversationId=chat.id)["code"] == "too_many_streams"
        wait_until(lambda: socket.ask("subscribe", conversationId=chat.id)["type"] == "ack", "the stream's place")


def test_behind_a_trusted_proxy_each_address_has_its_own_count(stack):
    url = another_gateway(stack, MOOT_TOKENS_PER_HOUR=1, MOOT_TRUSTED_PROXIES="127.0.0.1")
    addresses = ["192.0.2.1", "192.0.2.2", "192.0.2.9, 192.0.2.1", "2001:db8::1", "2001:db8::2"]
    answers = [stack.request("POST", f"{url}/v1/tokens", token=None, headers={"X-Forwarded-For": a}) for a in addresses]
    assert [each.status_code for each in answers] == [201, 201, 429, 201, 429]


def test_daily_spending_stops_one_customer_and_then_all_but_never_the_firm(new_stack, model):
    stack = new_stack(model)
    script(model)
    chats = [stack.chat("workshop") for _ in range(3)]
    # Spent before this gateway starts: it knows from the log alone.
    cost = chats[0].ask("Hi").end["totalCostUsd"]
    stack.call("POST", f"{chats[0].path}/fork", json={"at": chats[0].events()[-1]["seq"]})  # which costs nothing
    sandbox = stack.call("POST", f"{chats[1].path}/fork", json={"at": 1, "sandbox": True})["conversationId"]
    Chat(stack, sandbox, stack.token).ask("Hi")  # which is not the user's spending
    url = another_gateway(stack, MOOT_DAILY_USD_PER_USER=cost * 0.99, MOOT_DAILY_USD=cost * 1.01)

    assert refused(send(chats[0], url), "spending_limit")
    assert refused(send(stack.chat("workshop", user=chats[0].user), url), "spending_limit")
    chats[1].answer(send(chats[1], url).json())
    assert refused(send(chats[2], url), "spending_limit")
    assert send(chats[2], url, token=stack.token).status_code == 202


def test_overload_and_a_silent_log_answer_503_and_the_same_request_again_is_stored_once(stack, chat):
    url = another_gateway(stack, MOOT_MAX_WRITES=1)
    script(stack.model)
    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(lambda number: send(chat, url, messageId=f"m{number}"), range(40)))
    accepted = {each.json()["messageId"] for each in answers if each.status_code == 202}
    assert {problem(each) for each in answers if each.status_code != 202} == {(503, "overloaded")}
    assert {event["messageId"] for event in chat.events("user_message")} == accepted

    stack.kill("nats", signal.SIGSTOP)
    try:
        silent = send(chat, url, messageId="late")
    finally:
        stack.kill("nats", signal.SIGCONT)
    assert (problem(silent), silent.headers["retry-after"]) == ((503, "unavailable"), "1")
    chat.answer(send(chat, url, messageId="late").json())
    answered = [id for event in chat.events("turn_start") for id in event["messageIds"]]
    assert sorted(answered) == sorted([*accepted, "late"])
