"""Staff tokens that are limited to teams."""

import hashlib
import json
import re

from moot_contracts.events import PaymentRecorded
from moot_log.log import Log
from tests.e2e.context.conftest import form, signed, start
from tests.support.gateway import named_token, problem, web_socket
from tests.support.mode_script import Script
from tests.support.stack import wait_until

BODY = {"content": "Hi", "approved": True, "notice": "Read", "answer": "Yes", "threadId": "t", "runId": "r"}
BODY |= {"seq": 1, "seqs": [1], "question": "Why?", "turnId": "t", "rating": "up"}


def routes(stack, having):
    paths = stack.call("GET", "/openapi.json")["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods if having in path]


async def test_no_list_shows_another_team(stack):
    Script(stack.model, lead="Hello.")
    shop, desk = (start(stack, signed("max"), team) for team in ("shop", "desk"))
    for chat, team in ((shop, "shop"), (desk, "desk")):
        chat.ask("flag")
        form(chat, "note", key=f"secret of {team}")
        form(chat, "record_lead", consent="Call me", email="max@example.com")
        stack.call("POST", f"{chat.path}/handover", token=chat.token)
        paid = PaymentRecorded(payment_id=f"pay_{team}", product="Tea", amount=1, currency="usd", by="hand")
        async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
            await conversation.append(lambda _, paid=paid: [paid])

    def lists_with(token, *texts):
        paths = [path for method, path in routes(stack, "/v1/") if method == "GET" and "{" not in path]
        pages = {path: stack.request("GET", path, token=token, params={"userId": "max"}).text for path in paths}
        return {path.removeprefix("/v1/") for path, page in pages.items() if any(each in page for each in texts)}

    everywhere = {"conversations", "inbox", "questions", "waits", "leads", "leads.csv", "payments", "memory", "teams"}
    of_desk = (desk.id, "secret of desk", '"desk"')
    wait_until(lambda: lists_with(named_token(stack, "staff")["token"], *of_desk) >= everywhere, "every list")
    assert lists_with(named_token(stack, "staff", teams=["desk"])["token"], *of_desk) >= everywhere
    assert lists_with(named_token(stack, "staff", teams=["shop"])["token"], *of_desk) == set()


def test_another_teams_conversations_and_knowledge_do_not_exist(stack):
    token = named_token(stack, "staff", teams=["shop"])["token"]
    own, other = (start(stack, signed("ned"), team) for team in ("shop", "desk"))
    for method, path in routes(stack, "/conversations/{id}") + routes(stack, "{team}"):
        filled = re.sub(r"{\w+}", "1", path.replace("{id}", other.id).replace("{team}", "desk"))
        refused = stack.request(method, filled, token=token, params={"q": "a"}, json=BODY | {"messages": []})
        assert problem(refused)[0] == 404 or "role admin" in refused.text, path
    assert problem(stack.request("POST", "/v1/conversations", token=token, json={"team": "desk"}))[0] == 404
    with web_socket(stack.url, token) as socket:
        for type in ("subscribe", "send", "cancel"):
            assert socket.ask(type, conversationId=other.id, content="Hi")["code"] == "not_found"
        assert socket.ask("subscribe", conversationId=own.id)["type"] == "ack"
    assert len(other.events()) == 1
    assert stack.call("POST", f"{own.path}/handover/take", token=token) == {"status": "taken"}
    assert stack.call("GET", "/v1/teams/shop/knowledge", token=token) == {"documents": []}


async def test_an_earlier_token_reaches_every_team_and_an_earlier_gateway_cannot_find_a_limited_one(stack):
    def as_stored_by_0_1_0(token):
        return f"named.{hashlib.sha256(token.encode()).hexdigest()}"

    old, limited = f"moot_{'0' * 48}", stack.moot("token", "create", "tills", "--team", "shop").stdout.strip()
    row = {"userId": "token:old", "role": "staff", "createdAt": "2026-01-01T00:00:00Z"}
    async with stack.bus() as bus:
        await bus.table("tokens").put(as_stored_by_0_1_0(old), json.dumps(row).encode())
        assert await bus.table("tokens").get(as_stored_by_0_1_0(limited)) is None
    chat = start(stack, stack.token, "gang")
    assert [stack.request("GET", chat.path, token=token).status_code for token in (old, limited)] == [200, 404]
    assert stack.call("GET", "/v1/me", token=limited)["teams"] == ["shop"]
    refused = stack.request("POST", "/v1/named-tokens", json={"name": "boss", "role": "admin", "teams": ["shop"]})
    assert problem(refused) == (422, "invalid_request")
