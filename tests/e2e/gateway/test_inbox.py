"""Nobody who waits for a person drops out of the inbox."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moot_contracts.events import DeliveryFailed
from moot_contracts.subjects import FOLLOW_UP
from moot_log import waiting
from moot_log.cursor import Cursor, consumer_progress
from moot_log.log import Log
from tests.e2e.gateway.test_people import handover, inbox
from tests.support.gateway import named_token, problem
from tests.support.workshop import calls, decide, labels, script


@pytest.fixture
def staff(stack):
    return named_token(stack, "staff")


def missed_chat(stack):
    chat = stack.chat("frontdesk")
    stack.call("POST", f"{chat.path}/handover", token=chat.token, json={"reason": "A hard case"})
    chat.wait_for("handover_ended")
    return chat


async def fail_delivery(stack, chat):
    failed = DeliveryFailed(channel="wechat", message_seq=1, excerpt="Hello", code="refused", reason="Blocked")
    async with stack.bus() as bus, Log(bus).open(chat.id) as conversation:
        await conversation.append(lambda _: [failed])


def deal_with(chat, staff, items):
    body = {"seqs": [each["seq"] for each in items]}
    return chat.stack.request("POST", f"{chat.path}/dealt-with", token=staff["token"], json=body)


def unread(chat):
    (entry,) = chat.stack.call("GET", "/v1/conversations", token=chat.token)["conversations"]
    return entry.get("unread", False)


async def test_a_missed_request_and_a_failed_delivery_stay_until_each_is_dealt_with(stack, staff):
    chat = missed_chat(stack)
    (missed,) = inbox(stack, chat, "unresolved")
    assert (missed["kind"], missed["text"], missed["userId"]) == ("missed", "A hard case", chat.user)
    await fail_delivery(stack, chat)

    assert problem(deal_with(chat, {"token": chat.token}, [missed])) == (403, "forbidden")
    assert [deal_with(chat, staff, [missed]).status_code for _ in range(2)] == [204, 204]
    assert [each["by"] for each in chat.events("dealt_with")] == [staff["name"]]
    (failed,) = inbox(stack, chat, "unresolved")
    assert (failed["kind"], failed["failure"]["reason"]) == ("undelivered", "Blocked")
    deal_with(chat, staff, [failed])
    assert inbox(stack, chat, "unresolved") == []


@pytest.mark.chaos
@pytest.mark.timeout(400)
async def test_they_outlive_a_restart_and_a_restore(new_stack, tmp_path):
    first = new_stack()
    missed, failed = missed_chat(first), first.chat("workshop")
    await fail_delivery(first, failed)
    before = first.call("GET", "/v1/inbox")["unresolved"]
    assert [each["conversationId"] for each in before] == [missed.id, failed.id]
    first.restart()
    assert first.call("GET", "/v1/inbox")["unresolved"] == before
    first.moot("export", "-o", str(tmp_path / "backup.jsonl"))
    first.stop()
    (second := new_stack()).moot("import", str(tmp_path / "backup.jsonl"))
    assert second.call("GET", "/v1/inbox")["unresolved"] == before


async def test_a_new_gateway_finds_them_and_reads_only_the_newest(stack, staff, monkeypatch):
    monkeypatch.setattr(waiting, "_UNRESOLVED_LISTED", 2)
    chats = [stack.chat("ledger") for _ in range(3)]
    for chat in chats:
        await fail_delivery(stack, chat)
    missed_chat(stack)  # By its end, the follow-up service has handled the orders before it.
    async with stack.bus() as bus:
        floor = (await consumer_progress(bus))[waiting.DEADLINES].floor
        kept = {each.conversation_id async for each in Cursor(Log(bus), floor, to=FOLLOW_UP).commits()}
        assert kept >= {chat.id for chat in chats}
        fresh = waiting.Waiting(Log(bus))

        async def listed():
            found = await fresh.inbox(lambda team: team == "ledger")
            return [each.conversation_id for each in found.unresolved], found.more

        assert await listed() == ([chats[1].id, chats[2].id], 1)
        deal_with(chats[2], staff, inbox(stack, chats[2], "unresolved"))
        await listed()
        assert await listed() == ([chats[0].id, chats[1].id], 0)


def test_taking_over_settles_a_missed_request(stack, staff):
    chat = missed_chat(stack)
    handover(chat, staff, "take")
    handover(chat, staff, "return")
    assert inbox(stack, chat, "unresolved") == []


def test_a_held_conversation_counts_the_messages_since_the_last_reply(stack, chat, staff):
    script(stack.model)
    handover(chat, staff, "take")
    chat.send("One")
    handover(chat, staff, "messages", content="Yes?")
    assert inbox(stack, chat, "handovers")[0]["unanswered"] == 0
    chat.send("Two")
    last = chat.send("Three")
    (held,) = inbox(stack, chat, "handovers")
    assert (held["unanswered"], held["lastMessage"], held.get("replyUnseen")) == (2, "Three", None)
    handover(chat, staff, "return")
    chat.answer(last)


def test_a_reply_stays_in_the_inbox_and_unread_until_the_visitor_has_seen_it(stack, chat, staff):
    def see(seq, token=chat.token):
        return stack.request("POST", f"{chat.path}/seen", token=token, json={"seq": seq})

    handover(chat, staff, "take")
    seq = handover(chat, staff, "messages", content="Bring your passport.").json()["seq"]
    assert (inbox(stack, chat, "handovers")[0]["replyUnseen"], unread(chat)) == (True, True)
    handover(chat, staff, "return")
    see(seq - 1)
    assert problem(see(seq, staff["token"])) == (403, "forbidden")
    (unseen,) = inbox(stack, chat, "unresolved")
    assert (unseen["kind"], unseen["text"], unread(chat)) == ("unseen", "Bring your passport.", True)
    see(seq)
    see(seq)
    assert (inbox(stack, chat, "unresolved"), unread(chat), len(chat.events("replies_seen"))) == ([], False, 1)


def test_of_those_who_take_over_at_once_one_wins_and_the_rest_are_told(stack, chat):
    people = [named_token(stack, "staff") for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda each: handover(chat, each, "take", heldBy=""), people))
    assert sorted(each.status_code for each in answers) == [202, 409, 409, 409]
    (winner,) = [each["by"] for each in chat.events("handover_taken")]
    loser = next(each for each in people if each["name"] != winner)
    assert problem(handover(chat, loser, "return", heldBy="")) == (409, "held_by_another")
    assert handover(chat, loser, "take", heldBy=winner).status_code == 202
    handover(chat, loser, "return")


def test_whoever_a_revoked_token_held_waits_for_a_person_again(stack, staff):
    left, kept, leaving = stack.chat("workshop"), stack.chat("workshop"), named_token(stack, "staff")
    handover(left, leaving, "take")
    handover(kept, staff, "take")
    stack.call("DELETE", f"/v1/named-tokens/{leaving['name']}")
    (waits,) = inbox(stack, left, "handovers")
    assert (waits.get("takenBy"), waits["request"]["leftBy"]) == (None, leaving["name"])
    assert inbox(stack, kept, "handovers")[0]["takenBy"] == staff["name"]
    assert leaving["name"] not in str(left.customer_events())
    for chat in (left, kept):
        handover(chat, staff, "return")


@pytest.mark.chaos
def test_so_does_whoever_an_expired_token_held_and_the_agents_answer_if_nobody_comes(stack):
    script(stack.model, lead=["I am back."])
    chat, lapsing = stack.chat("frontdesk"), named_token(stack, "staff", days=10 / 86_400)
    assert handover(chat, lapsing, "take").status_code == 202
    assert chat.ask("Hello?").text == "I am back."
    assert chat.events("handover_requested")[-1]["leftBy"] == lapsing["name"]
    assert [each["kind"] for each in inbox(stack, chat, "unresolved")] == ["missed"]


def test_an_approval_during_a_takeover_is_said_to_wait_for_the_hand_back(stack, chat, staff):
    script(stack.model, lead=[calls("refund a"), "Done."])
    chat.send("Go")
    chat.wait_for("run_suspended")
    assert "inHandover" not in inbox(stack, chat, "approvals")[0]
    handover(chat, staff, "take")
    (open_,) = inbox(stack, chat, "approvals")
    decide(chat, open_["request"])
    assert (open_["inHandover"], inbox(stack, chat, "handovers")[0]["approved"], labels(chat)) == (True, ["refund"], [])
    script(stack.model, lead=["Refunded."])
    handover(chat, staff, "return")
    chat.wait_for("end", after=chat.wait_for("handover_ended")["seq"])
    assert labels(chat) == ["a"]
