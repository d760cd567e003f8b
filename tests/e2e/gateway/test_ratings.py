"""Thumbs up and down."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moot_client import Client
from tests.support.gateway import named_token, paused, problem
from tests.support.workshop import last_request, script


@pytest.fixture(autouse=True)
def short_answers(stack):
    script(stack.model)


def rate(chat, turn_id, rating, token=None, **fields):
    body = {"turnId": turn_id, "rating": rating, **fields}
    return chat.stack.request("POST", f"{chat.path}/feedback", token=token or chat.token, json=body)


def ratings(chat):
    return [(each["turnId"], each["rating"], each.get("comment")) for each in chat.customer_events("turn_rated")]


def test_a_double_click_is_one_rating_and_a_change_of_mind_replaces_it(chat):
    end = chat.ask("Hello").end
    turn = end["turnId"]
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: rate(chat, turn, "down"), range(4)))
    assert {(each.status_code, each.json()["seq"]) for each in replies} == {(202, chat.events()[-1]["seq"])}
    rate(chat, turn, "down", comment=" 答非所问 ")
    rate(chat, turn, "down")
    rate(chat, turn, "down", comment="")
    rate(chat, turn, "up")
    assert [each[1:] for each in ratings(chat)] == [("down", None), ("down", "答非所问"), ("down", None), ("up", None)]
    assert {each["type"] for each in chat.events(after=end["seq"])} == {"turn_rated"}


def test_only_its_user_can_rate_a_turn_and_only_one_of_that_conversation(stack, chat):
    other = stack.chat("workshop")
    turn, others_turn = chat.ask("Hello").end["turnId"], other.ask("Hello").end["turnId"]
    assert problem(rate(chat, others_turn, "up")) == (404, "not_found")
    assert problem(rate(chat, turn, "up", other.token)) == (404, "not_found")
    assert problem(rate(chat, turn, "up", named_token(stack, "staff")["token"])) == (403, "forbidden")
    assert problem(rate(chat, turn, "sideways")) == (422, "invalid_request")
    assert problem(rate(chat, turn, "up", comment="x" * 2001)) == (422, "invalid_request")
    assert ratings(chat) == []


def test_a_rating_does_not_disturb_a_running_turn_and_no_model_reads_it(stack, chat):
    first = chat.ask("Hello").end["turnId"]
    reply, go_on = paused(["One ", "two."], after=1)
    script(stack.model, lead=[reply])
    sent = chat.send("Count")
    running = chat.wait_for("text", after=sent["seq"])["turnId"]
    assert [rate(chat, turn, "down", comment="Useless").status_code for turn in (first, running)] == [202, 202]
    go_on.set()
    assert chat.answer(sent).text == "One two."
    script(stack.model)
    chat.ask("Again")
    assert "Useless" not in str(last_request(stack.model).messages)
    assert [each["reason"] for each in chat.events("end")] == ["completed"] * 3


async def test_the_python_client_rates_a_turn(stack, chat):
    turn = chat.ask("Hello").end["turnId"]
    async with Client(stack.url, chat.token) as client:
        await client.conversation(chat.id).rate(turn, "up", "Clear")
    assert ratings(chat) == [(turn, "up", "Clear")]
