"""The Python client."""

import asyncio
from urllib.parse import urlsplit

import pytest

import moot_client
from moot_client import Answer, ApiError, Client, TurnFailed, Unreachable
from moot_contracts.events import Event
from moot_log.log import Log
from tests.support.gateway import paused
from tests.support.model_server import Fault, Reply
from tests.support.workshop import calls, script


def test_one_line_returns_the_final_text_with_retractions_applied(stack):
    replies = iter([Reply(["Wrong ", "start ", "x"], delta_s=0.1, fault=Fault("drop", after_deltas=2)), "Right."])
    script(stack.model, lead=[lambda _: next(replies)])
    assert moot_client.ask("Go", "workshop", url=stack.url) == "Right."


async def test_an_answer_is_whole_across_a_killed_gateway_and_an_event_from_a_newer_release(stack, chat):
    reply, go_on = paused(["Early", " late"], after=1)
    script(stack.model, lead=[reply])
    answer, types = Answer(), []
    async with Client(stack.url, stack.token, patience_s=90) as client:
        async for event in client.conversation(chat.id).stream("Go"):
            answer.add(event)
            types.append(event["type"])
            if event["type"] == "text" and not go_on.is_set():
                stack.kill("gateway")
                async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
                    await conversation.append(lambda _: [Event(type="from_the_future")])
                go_on.set()
    start = chat.events("turn_start")[0]["seq"]
    assert (answer.text, types[1:]) == ("Early late", [event["type"] for event in chat.events(after=start - 1)])
    assert "from_the_future" in types


async def test_a_send_whose_answer_is_lost_is_repeated_and_stored_once(stack, chat):
    script(stack.model)
    requests = []

    async def relay(reader, writer):
        """Loses the first answer, after the gateway has stored the message."""
        upstream, onward = await asyncio.open_connection("127.0.0.1", urlsplit(stack.url).port)
        requests.append(await reader.readuntil(b"}"))
        onward.write(requests[-1])
        answer = await upstream.readuntil(b"}")
        writer.write(answer if len(requests) > 1 else b"")
        writer.close()
        onward.close()

    async with await asyncio.start_server(relay, "127.0.0.1", 0) as server:
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        async with Client(url, chat.token) as client:
            sent = await client.conversation(chat.id).send("Once")
    assert (len(requests), [event["seq"] for event in chat.events("user_message")]) == (2, [sent.seq])
    chat.answer(sent.as_json())

    async with Client(url, chat.token, patience_s=0.1) as client:
        with pytest.raises(Unreachable, match="moot up"):
            await client.teams()


async def test_a_form_answers_in_the_language_that_is_asked_for(stack):
    async with Client(stack.url) as client:
        conversation = await client.create("consulting")
        assert (await conversation.act("assess_eligibility", {}, language="zh-Hant"))["language"] == "zh-Hant"


async def test_a_user_decides_runs_a_form_comes_back_and_is_told_what_failed(stack):
    script(stack.model, lead=[calls("subscribe a"), "Done."])
    async with Client(stack.url) as client:
        conversation = await client.create("workshop")
        async for event in conversation.stream("Go"):
            if event["type"] == "approval_requested":
                assert await conversation.decide(event["decisionId"], True) == "approved"
        assert (await conversation.act("look", {"label": "x"}), await conversation.cancel()) == ("saw x", False)
    async with Client(stack.url, client.token) as client:
        (listed,) = await client.conversations()
        conversation = client.conversation(listed.conversation_id)
        assert [message.content for message in (await conversation.transcript()).messages] == ["Go", "Done."]
        with pytest.raises(ApiError) as refusal:
            await conversation.upload("notes.txt", b"words")
        script(stack.model, lead=[Reply(fault=Fault("status", 401))])
        with pytest.raises(TurnFailed) as failure:
            await conversation.ask("Again")
    assert (refusal.value.code, failure.value.code) == ("unsupported_file", "invalid_key")
