"""Following a conversation over SSE, and through more than one gateway."""

import contextlib
import json
from concurrent.futures import ThreadPoolExecutor

from moot_contracts.events import HumanMessage
from moot_log.log import Log
from tests.support.gateway import another_gateway, bare_request, event_stream, paused, problem, until, web_socket
from tests.support.model_server import Reply
from tests.support.workshop import calls, holding, last_request, script, wait_for_effect

WORDS = [f"词{number} " for number in range(40)]


def text_of(events):
    return "".join(event["content"] for event in events if event["type"] == "text")


def test_the_text_is_the_same_from_every_offset_and_through_a_second_gateway(stack, chat):
    urls = [f"{gateway}{chat.path}/events" for gateway in (stack.url, another_gateway(stack))]
    script(stack.model, lead=[Reply(WORDS, delta_s=0.02)])
    chat.send("Tell me")
    live = []
    while not live or live[-1]["type"] != "end":
        cursor = {"Last-Event-ID": str(live[-1]["seq"])} if live else {}
        with event_stream(f"{urls[len(live) % 2]}?after=0", chat.token, **cursor) as events:
            live.append(next(events))
    assert (live, text_of(live)) == (chat.customer_events(), "".join(WORDS))

    for after in range(live[-1]["seq"]):
        with event_stream(f"{urls[after % 2]}?after={after}", chat.token) as events:
            assert until(events, "end") == [event for event in live if event["seq"] > after]


def test_fragments_through_two_gateways_during_a_tool_call_are_answered_together_once(stack, chat):
    urls = [f"{gateway}{chat.path}/messages" for gateway in (stack.url, another_gateway(stack))]
    script(stack.model, lead=[calls("act a"), "First."])

    def send(index, number):
        body = {"content": f"fragment {number}", "messageId": f"m{number}"}
        return stack.call("POST", urls[index % 2], token=chat.token, json=body)

    with holding(chat, "a"), ThreadPoolExecutor(6) as pool:
        chat.send("Go")
        wait_for_effect(chat, "a")
        sent = list(pool.map(send, range(6), [0, 1, 2, 2, 3, 4]))
        script(stack.model, lead=["Second."])
    turn = chat.answer(sent[0])

    assert sent[2] == sent[3]
    order = [each["messageId"] for each in sorted(sent[:3] + sent[4:], key=lambda each: each["seq"])]
    assert turn.of("turn_start")[0]["messageIds"] == order
    assert [last_request(stack.model).text.count(f"fragment {number}") for number in range(5)] == [1] * 5
    assert [len(chat.events(type)) for type in ("user_message", "run_ordered", "end")] == [6, 2, 2]


def test_a_stream_shows_text_while_the_model_still_writes_and_stays_open_for_the_next_turn(stack, chat):
    reply, go_on = paused(["Early ", "late"], after=1)
    script(stack.model, lead=[reply])
    with event_stream(f"{stack.url}{chat.path}/events", chat.token) as events:
        chat.send("One")
        assert text_of(until(events, "text")).strip() == "Early"
        go_on.set()
        until(events, "end")
        chat.send("Two")
        assert text_of(until(events, "end")) == "Early late"


def test_a_cursor_that_is_no_seq_is_refused(stack, chat):
    headers = {"Accept": "text/event-stream", "Last-Event-ID": "-1"}
    assert problem(stack.request("GET", f"{chat.path}/events", headers=headers)) == (422, "invalid_request")
    assert problem(stack.request("GET", f"{chat.path}/events?after=x")) == (422, "invalid_request")


async def test_stalled_subscribers_hold_nobody_up_and_miss_nothing(stack, chat):
    """12 MB, which is more than the sockets between the two can hold."""
    url, filler = f"{stack.url}{chat.path}/events", "x" * 200_000  # each is over a page
    with (
        bare_request(url, "GET", chat.token, "Accept: text/event-stream") as stalled,
        web_socket(stack.url, chat.token, max_queue=1) as deaf,
    ):
        assert deaf.ask("subscribe", conversationId=chat.id)["type"] == "ack"
        async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
            for number in range(60):
                message = HumanMessage(message_id=f"h{number}", content=filler, by="test")
                await conversation.append(lambda _, message=message: [message])
            after = conversation.state.seq
        with contextlib.ExitStack() as latecomers:
            for _ in range(50):
                latecomers.enter_context(bare_request(url, "GET", chat.token, "Accept: text/event-stream"))
            script(stack.model)
            assert stack.chat("workshop").ask("Hello").text == "lead done"
            with event_stream(f"{url}?after={after - 1}", chat.token) as events:
                assert next(events)["seq"] == after

        lines = (line for line in stalled.makefile("rb") if line.startswith(b"data: "))
        assert [json.loads(next(lines)[6:])["seq"] for _ in range(60)] == list(range(2, 62))
        assert [until(deaf, "stream_end")[-1]["seq"] for _ in range(60)] == list(range(2, 62))
