"""A user deletes one conversation."""

import asyncio
import secrets
import threading
from datetime import timedelta

from moot_contracts.base import now
from moot_contracts.events import PaymentLinkCreated, PaymentRecorded
from moot_contracts.requests import SAVE_FACTS, NewFact, SaveFacts
from moot_log.log import Log
from tests.support.gateway import another_gateway, named_token, problem, web_socket
from tests.support.model_server import Reply
from tests.support.record import files_holding
from tests.support.stack import wait_until


async def remember(chat, key, value):
    request = SaveFacts(
        user_id=chat.user, facts=[NewFact(key=key, value=value)], origin="lead", conversation_id=chat.id
    )
    async with chat.stack.bus() as bus:
        await bus.request(SAVE_FACTS, request, chat.user)


def test_it_goes_with_its_facts_and_sandboxes_from_every_file_and_the_users_others_stay(stack):
    secret, kept = f"zebra{secrets.token_hex(4)}", stack.chat("workshop")
    gone = stack.chat("workshop", kept.user)
    stack.model.script = lambda _: Reply("Noted.")
    for chat, key, value in (kept, "city", "Leeds"), (gone, "passport", secret):
        asyncio.run(remember(chat, key, value))
        last = chat.ask(f"It is {value}").end["seq"]
    sandbox = stack.call("POST", f"{gone.path}/fork", json={"at": last, "sandbox": True})["conversationId"]
    stack.call("POST", f"{kept.path}/fork", json={"at": 1, "sandbox": True})
    assert files_holding(secret, stack.data)

    assert problem(stack.request("DELETE", gone.path, token=stack.customer()["token"])) == (404, "not_found")
    assert problem(stack.request("DELETE", gone.path, token=named_token(stack, "staff")["token"])) == (403, "forbidden")
    assert stack.request("DELETE", gone.path, token=gone.token).status_code == 204
    for path in (gone.path, f"{gone.path}/events", f"/v1/conversations/{sandbox}"):
        assert problem(stack.request("GET", path)) == (404, "not_found")
    listed = stack.call("GET", "/v1/conversations", token=kept.token)["conversations"]
    assert [each["conversationId"] for each in listed] == [kept.id]
    assert [each["value"] for each in stack.call("GET", "/v1/memory", token=kept.token)["facts"]] == ["Leeds"]
    wait_until(
        lambda: not files_holding(secret, stack.data), lambda: f"no trace in {files_holding(secret, stack.data)}"
    )
    assert kept.transcript()["messages"][0]["content"] == "It is Leeds"


def test_a_name_for_a_deleted_conversation_leads_to_a_new_one(stack):
    stack.model.script, token = lambda _: Reply("Hello."), stack.customer()["token"]

    def begin():
        with web_socket(stack.url, token) as socket:
            return socket.ask("send", team="workshop", content="Hello", messageId="first")["conversationId"]

    stack.call("DELETE", f"/v1/conversations/{(first := begin())}", token=token)
    assert begin() == begin() != first


def test_one_that_could_still_be_paid_in_stays_until_it_is(stack):
    async def append(event):
        async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
            await conversation.append(lambda _: [event])

    chat = stack.chat("workshop")
    sale = {"payment_id": f"pay_{secrets.token_hex(4)}", "product": "Advice", "amount": 100, "currency": "hkd"}
    asyncio.run(append(PaymentLinkCreated(**sale, url="http://127.0.0.1/pay", expires_at=now() + timedelta(hours=1))))
    assert problem(stack.request("DELETE", chat.path, token=chat.token)) == (409, "payment_open")
    asyncio.run(append(PaymentRecorded(**sale, by="stripe")))
    assert stack.request("DELETE", chat.path, token=chat.token).status_code == 204


def test_deleting_in_the_middle_of_an_answer_is_no_way_around_the_daily_limit(stack):
    url, chat = another_gateway(stack, MOOT_DAILY_USD_PER_USER=1e-8), stack.chat("workshop")
    hold = threading.Event()
    stack.model.script = lambda _: Reply(["Nearly all ", "of it."], hold=hold, hold_after=1)
    try:
        chat.wait_for("text", after=chat.send("Write it")["seq"])
        chat.send("And more")
        assert stack.request("DELETE", f"{url}{chat.path}", token=chat.token).status_code == 204
    finally:
        hold.set()
    path = f"{url}{stack.chat('workshop', chat.user).path}/messages"
    assert problem(stack.request("POST", path, token=chat.token, json={"content": "Hi"})) == (429, "spending_limit")
