"""`GET /v1/events`, and the auditor's token."""

import asyncio
import base64
import itertools
import json
import random
import re

import pytest

from moot_client import Client
from moot_contracts.events import Event
from moot_log.log import Log
from tests.support.gateway import event_stream, named_token, problem, web_socket
from tests.support.model_server import Reply
from tests.support.relay import Relay
from tests.support.workshop import script


@pytest.fixture
def start(stack):
    return stack.call("GET", "/v1/events?after=end")["next"]


@pytest.fixture
def auditor(stack):
    return named_token(stack, "auditor")


def read(stack, after, **query):
    events = []
    while True:
        page = stack.call("GET", "/v1/events", params={"after": after, **query})
        events, after = events + page["events"], page["next"]
        if not page["more"]:
            return events


def as_stored(events, chat):
    return [{k: v for k, v in each.items() if k != "cursor"} for each in events if each["conversationId"] == chat.id]


@pytest.mark.parametrize("limit", [1, 3, 1000])
def test_pages_of_any_size_hold_every_event_once(stack, start, limit):
    script(stack.model)
    chats = [stack.chat("workshop"), stack.chat("workshop")]
    for chat in chats * 2:
        chat.ask("Hello")
    events = read(stack, start, limit=limit)
    assert [as_stored(events, chat) for chat in chats] == [chat.events() for chat in chats]


def test_filters_keep_to_teams_and_types_and_pass_every_tombstone(stack, start):
    script(stack.model)
    wanted, other, erased = stack.chat("workshop"), stack.chat("frontdesk"), stack.chat("frontdesk")
    wanted.ask("Hello")
    other.ask("Hello")
    stack.moot("erase", erased.user, "--yes")
    events = read(stack, start, team=["workshop", "nobody"], type="user_message,end,conversation_erased")
    ours = [(e["conversationId"], e["type"]) for e in events if e["conversationId"] in (wanted.id, other.id, erased.id)]
    assert ours == [(wanted.id, "user_message"), (wanted.id, "end"), (erased.id, "conversation_erased")]


def test_a_large_event_and_a_cut_result_come_whole_and_a_forks_copies_are_marked(stack, start):
    long = "长" * 100_000
    produce = Reply(calls=[("produce", {"codes": [ord("长")], "times": len(long)})])
    script(stack.model, lead=[produce, Reply([long])])
    chat = stack.chat("workshop")
    end = chat.ask("Go").end
    fork = stack.call("POST", f"{chat.path}/fork", json={"at": end["seq"]})["conversationId"]
    events = read(stack, start, type="tool_complete,text")
    for conversation_id, copied in ((chat.id, None), (fork, True)):
        result, text = [each for each in events if each["conversationId"] == conversation_id]
        assert (result["wholeOutput"], text["content"], text.get("copied")) == (long, long, copied)


async def test_a_feed_that_is_cut_100_times_while_the_log_grows_has_every_event_once(stack, start, auditor):
    chats, dice, relay = [stack.chat("workshop") for _ in range(3)], random.Random(1), Relay(stack.port)
    seen, cursor = [], start

    async def write(log):
        while True:
            async with log.open(dice.choice(chats).id) as conversation:
                await conversation.append(lambda _: [Event(type="mark") for _ in range(dice.randint(1, 6))])
            await asyncio.sleep(0.02)

    await relay.open()
    async with stack.bus() as bus, Client(f"http://127.0.0.1:{relay.port}", auditor["token"]) as client:
        writer = asyncio.create_task(write(Log(bus)))
        # Nine times in ten the consumer restarts from its last cursor, and once the network drops under it.
        for cut in range(100):
            events = client.events(cursor)
            seen += [await anext(events) for _ in range(dice.randint(1, 4))]
            if cut % 10 == 0:
                relay.cut()
                await relay.open()
                seen += [await anext(events) for _ in range(30)]
            cursor = seen[-1]["cursor"]
            await events.aclose()
        writer.cancel()
    relay.cut()
    seen += read(stack, cursor)
    for chat in chats:
        events = as_stored(seen, chat)
        assert events == chat.events()[: len(events)] != []
    assert seen == read(stack, start)[: len(seen)]


def test_a_stream_resumes_from_last_event_id_and_ends_when_its_token_is_revoked(stack, start, auditor):
    script(stack.model)
    chat = stack.chat("workshop")
    chat.ask("Hello")
    first, *rest = read(stack, start)
    with event_stream(f"{stack.url}/v1/events", auditor["token"], **{"Last-Event-ID": first["cursor"]}) as events:
        assert [*itertools.islice(events, len(rest))] == rest
        stack.call("DELETE", f"/v1/named-tokens/{auditor['name']}")
        chat.ask("Again")
        assert as_stored(events, chat) == []


def test_a_misspelt_type_is_refused_and_one_that_is_only_unknown_is_not(stack, start):
    assert "Did you mean user_message?" in stack.request("GET", "/v1/events?type=end,userMessage").json()["detail"]
    assert read(stack, start, type="from_a_plug_in") == []


def test_a_cursor_that_is_damaged_or_from_another_log_is_refused(stack, start):
    commit, log, seq = json.loads(base64.urlsafe_b64decode(start + "=="))
    for cursor in ("7", "光标", start[:-4]):
        assert problem(stack.request("GET", "/v1/events", params={"after": cursor})) == (422, "invalid_cursor")
    for place in ([commit, "another log", seq], [commit + 10**9, log, seq]):
        cursor = base64.urlsafe_b64encode(json.dumps(place).encode()).decode()
        assert problem(stack.request("GET", "/v1/events", params={"after": cursor})) == (410, "cursor_expired")


@pytest.mark.parametrize(("role", "teams"), [("staff", []), ("service", ["workshop"])])
def test_only_admins_and_auditors_read_the_whole_log(stack, role, teams):
    for token in (named_token(stack, role, teams=teams)["token"], stack.customer()["token"]):
        assert problem(stack.request("GET", "/v1/events", token=token)) == (403, "forbidden")


def test_an_auditor_reads_and_is_refused_by_every_route_that_writes(stack, chat, auditor):
    token = auditor["token"]
    assert stack.call("GET", "/v1/me", token=token)["readOnly"] is True
    assert stack.call("GET", f"{chat.path}/events", token=token)["events"] == (before := chat.events())
    writing = [
        (method.upper(), re.sub(r"\{\w+\}", "1", path.replace("{id}", chat.id)))
        for path, operations in stack.call("GET", "/openapi.json")["paths"].items()
        for method, operation in operations.items()
        if method != "get" and ("security" in operation or path == "/v1/tokens")
    ]
    assert len(writing) > 20
    for method, path in writing:
        assert problem(stack.request(method, path, token=token, json={})) == (403, "forbidden"), path
    with web_socket(stack.url, token) as socket:
        for kind in ("send", "cancel"):
            assert socket.ask(kind, conversationId=chat.id, content="Hello")["code"] == "forbidden"
    assert chat.events() == before
