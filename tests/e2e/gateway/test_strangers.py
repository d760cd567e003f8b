"""Every route that the gateway publishes, with no token, an expired one, and somebody else's."""

import re
from datetime import timedelta
from urllib.parse import unquote

import pytest
from websockets.exceptions import ConnectionClosed

from moot_contracts.base import now
from moot_gateway.tokens import Caller, _key
from tests.support.gateway import named_token, problem, web_socket

OPEN = {"GET /healthz", "GET /readyz", "GET /v1/site", "POST /v1/tokens", "POST /v1/payments/stripe"}
OPEN |= {"GET /v1/channels/{channel}", "POST /v1/channels/{channel}"}
OWN = "/v1/conversations/{id}"
CUSTOMERS = {
    *("GET /v1/me", "GET /v1/teams", "GET /v1/memory", "DELETE /v1/memory", "POST /v1/agui/{team}"),
    *("GET /v1/conversations", "POST /v1/conversations"),
    *(f"GET {OWN}{tail}" for tail in ("", "/events", "/attachments/{attachmentId}")),
    *(f"POST {OWN}/{tail}" for tail in ("messages", "cancel", "attachments", "notice", "handover", "seen")),
    *(f"POST {OWN}/{tail}" for tail in ("actions/{tool}", "decisions/{decisionId}")),
    *(f"GET {OWN}/waits", f"DELETE {OWN}/waits/{{waitId}}"),
    *(f"POST {OWN}/{tail}" for tail in ("answers/{waitId}", "signals/{name}", "feedback")),
    *(f"GET {OWN}/reminders", f"DELETE {OWN}"),
}
STAFF = {
    *(f"GET /v1/{tail}" for tail in ("inbox", "leads", "leads.csv", "payments", "notifications", "waits")),
    *(f"GET /v1/{tail}" for tail in ("questions", "impact", "impact.csv", "impact/names")),
    *(f"{method} {OWN}/questions/{{turnId}}" for method in ("PUT", "DELETE")),
    *("GET /v1/teams/{team}/knowledge", "GET /v1/teams/{team}/knowledge/search"),
    *(f"POST {OWN}/handover/{step}" for step in ("take", "messages", "return")),
    *(f"POST {OWN}/dealt-with", "POST /v1/notifications/retry"),
    *("GET /v1/client-names", "GET /v1/clients/{userId}", "PATCH /v1/clients/{userId}"),
    *("POST /v1/clients/{userId}/notes", "DELETE /v1/clients/{userId}/notes/{noteId}"),
    *("GET /v1/schedules", *(f"POST /v1/schedules/{{team}}/{{name}}/{verb}" for verb in ("pause", "resume"))),
}
"""Whatever is in none of these lists is an admin's: a new route fails here until it is put in its place."""

BODY = {"content": "Hi", "approved": True, "notice": "Read", "at": 1, "threadId": "t", "runId": "r", "messages": []}
BODY |= {"seq": 1, "seqs": [1]}
BODY |= {"answer": "Yes", "question": "Why?", "turnId": "t", "rating": "up"}


@pytest.fixture
def routes(stack):
    paths = stack.call("GET", "/openapi.json", token=None)["paths"]
    found = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert found > OPEN | CUSTOMERS | STAFF
    return found


@pytest.fixture
async def expired(stack, chat):
    """A token of the conversation's own user."""
    token = f"moot_c_{chat.id}"
    async with stack.bus() as bus:
        caller = Caller(role="customer", user_id=chat.user, expires_at=now() - timedelta(seconds=1))
        await bus.table("tokens").put(_key(token), caller.encode())
    return token


def answers(stack, routes, conversation_id, token, **headers):
    """By route. All come as if through a proxy, since /metrics trusts this machine."""
    found = {}
    for route in routes:
        method, path = route.replace("{id}", conversation_id).replace("{team}", "workshop").split(" ")
        options = {"json": BODY} if method in ("POST", "PUT", "PATCH") else {}
        path, headers = re.sub(r"{\w+}", "1", path), headers | {"Via": "1.1 proxy"}
        response = stack.request(method, path, token=token, headers=headers, **options)
        found[route] = response.status_code if response.is_success else problem(response)
    return found


def test_no_route_but_the_open_ones_answers_without_a_token_that_holds(stack, chat, routes, expired):
    closed = routes - OPEN
    for token, code in ((None, "unauthorized"), ("moot_c_guess", "unauthorized"), (expired, "token_expired")):
        assert answers(stack, closed, chat.id, token) == dict.fromkeys(closed, (401, code))
    assert problem(stack.request("POST", "/v1/tokens", token=expired, json={})) == (401, "token_expired")
    assert len(chat.events()) == 1


def test_each_role_is_kept_from_the_routes_above_it(stack, chat, routes):
    service, staff = named_token(stack, "service", teams=["workshop"]), named_token(stack, "staff")
    for token, allowed in ((chat.token, CUSTOMERS), (service["token"], CUSTOMERS), (staff["token"], CUSTOMERS | STAFF)):
        above = routes - OPEN - allowed
        assert answers(stack, above, chat.id, token) == dict.fromkeys(above, (403, "forbidden"))
    assert len(chat.events()) == 1


def test_another_customers_conversation_does_not_exist(stack, chat):
    own, stranger = {route for route in CUSTOMERS if OWN in route}, stack.customer()["token"]
    for accept in ("application/json", "text/event-stream"):
        assert answers(stack, own, chat.id, stranger, Accept=accept) == dict.fromkeys(own, (404, "not_found"))
    listed = stack.call("GET", "/v1/conversations", token=stranger, params={"userId": chat.user})
    assert listed["conversations"] == []
    with web_socket(stack.url, stranger) as socket:
        for type in ("subscribe", "send", "cancel"):
            assert socket.ask(type, conversationId=chat.id, content="Hi")["code"] == "not_found"
    assert len(chat.events()) == 1


@pytest.mark.parametrize("id", ["*", "%3E", "ID.log", "ID.%3E", "ID%20x", "ID%0D%0A", "ID%0A", "%00", "x" * 65])
def test_an_id_cannot_put_a_wildcard_or_a_dot_into_a_subject(stack, chat, routes, id):
    own = {route for route in routes if OWN in route}
    assert answers(stack, own, id.replace("ID", chat.id), stack.token) == dict.fromkeys(own, (404, "not_found"))
    for route in (route for route in routes if "{team}" in route):
        method, path = route.replace("{team}", id.replace("ID", "workshop")).split(" ")
        response = stack.request(method, f"{path}?q=a&name=a.txt", json=BODY if method == "POST" else None)
        assert problem(response)[0] == 404, route
    with web_socket(stack.url, stack.token) as socket:
        assert socket.ask("subscribe", conversationId=unquote(id).replace("ID", chat.id))["code"] == "not_found"
    assert len(chat.events()) == 1


def test_a_web_socket_does_nothing_without_a_token_that_holds(stack, chat, expired):
    for first, code in (
        ({"type": "subscribe", "conversationId": chat.id}, "unauthorized"),
        ({"type": "auth", "token": "guess"}, "unauthorized"),
        ({"type": "auth", "token": "\ud800"}, "unauthorized"),
        ({"type": "auth", "token": expired}, "token_expired"),
    ):
        with web_socket(stack.url) as socket:
            assert socket.ask(**first)["code"] == code
            with pytest.raises(ConnectionClosed, match="1008"):
                next(socket)
