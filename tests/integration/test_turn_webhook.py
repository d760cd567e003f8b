"""The webhook for turns, on a real NATS."""

import asyncio

import pytest

from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.service import Options
from moot_bus.settings import DataFolder, NatsAccess
from moot_bus.webhooks import Receiver
from moot_contracts.events import ConversationCreated, ConversationErased, FlowEnded, Text, TextRetracted, UserMessage
from moot_followup.service import FollowupSettings, service
from moot_followup.turn_webhook import CONSUMER, reporting_turns
from moot_log.copying import REFILLED, adopt, write_copies
from moot_log.cursor import consumer_progress
from moot_log.decisions.closing import Ending, end_turn
from moot_log.decisions.messages import accept_message
from moot_log.decisions.ordering import start_turn
from moot_log.forks import fork
from moot_log.log import Log
from tests.support.stack_waiting import PATIENCE_S
from tests.support.turn_receiver import KEY, TurnReceiver


@pytest.fixture
async def log(nats_server):
    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus:
        yield Log(bus)


@pytest.fixture
def receiver():
    with TurnReceiver() as receiver:
        yield receiver


@pytest.fixture
def reporting(log, receiver):
    return lambda *teams: reporting_turns(log, Receiver("the test's", receiver.url, KEY), teams)


async def turn(log, conversation_id, *texts, team="shop", output=None):
    """Its first words are retracted."""

    def begin(draft):
        if not draft.state.seq:
            draft.add(ConversationCreated(user_id="ann", team=team))
        accept_message(draft, UserMessage(message_id=f"m{draft.state.seq}", content="Hello"), "stable")

    def speak(draft):
        start_turn(draft, "stable")
        draft.add(Text(content="Wrong.", agent_name="a"), TextRetracted(from_seq=0), run_id=draft.turn.id)
        draft.add(*(Text(content=text, agent_name="a") for text in texts), run_id=draft.turn.id)

    async with log.open(conversation_id) as conversation:
        for rule in (begin, speak):
            await conversation.write(rule)
        return (await conversation.write(lambda draft: end_turn(draft, Ending(value=output), "stable")))[-1]


async def until(condition):
    async with asyncio.timeout(PATIENCE_S):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def drained(log):
    async with asyncio.timeout(PATIENCE_S):
        while (await consumer_progress(log.bus))[CONSUMER].unacknowledged:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_only_new_turns_of_the_chosen_teams_are_sent(log, receiver, reporting):
    await turn(log, "c", "Before.")
    async with reporting("shop"):
        large = {"rows": "x" * 300_000}
        end = await turn(log, "c", *"ab" * 300, output=large)
        await turn(log, "other", "Another team's.", team="bank")
        await turn(log, "conv_sandbox_1", "An experiment.")
        for at in (end.seq, end.seq - 1):
            await fork(log, "c", at, "ann")
        await write_copies(log, "restored", [adopt(each, "c", "restored") async for each in log.read("c")], 0, REFILLED)
        await drained(log)
    where = {"conversationId": "c", "team": "shop", "userId": "ann", "turnId": end.turn_id, "seq": end.seq}
    data = where | {"reason": "completed", "error": None, "text": "ab" * 300, "output": large, "waiting": False}
    assert receiver.taken == [(end.id, {"type": "turn.ended", "timestamp": end.as_json()["at"], "data": data})]


async def test_a_flow_that_is_cancelled_while_it_waits_is_sent(log, receiver, reporting):
    await turn(log, "c", "Before.")
    async with reporting(), log.open("c") as conversation:
        await conversation.write(lambda draft: draft.add(FlowEnded(flow_id="f", status="cancelled")))
        await drained(log)
    assert [(body["type"], body["data"]["flowId"]) for _, body in receiver.taken] == [("flow.cancelled", "f")]


async def test_a_refused_turn_holds_up_no_other_and_is_sent_again_after_a_restart(log, receiver, reporting):
    receiver.refuses = {"First.", "Erased."}
    async with reporting():
        await turn(log, "c", "First.")
        await until(lambda: receiver.refused)
        await turn(log, "gone", "Erased.")
        await turn(log, "c", "Second.")
        await until(lambda: receiver.taken)
    async with log.open("gone") as conversation:
        await conversation.append(lambda _: [ConversationErased(cause="request")])
    await turn(log, "c", "While it was down.")
    receiver.refuses = set()
    async with reporting():
        await drained(log)
    assert sorted(each["text"] for each in receiver.turns()) == ["First.", "Second.", "While it was down."]
    assert receiver.refused[0] in receiver.taken


async def test_without_the_setting_nothing_reads_the_log_for_it(log, tmp_path):
    async with service(log.bus, Options(DataFolder(tmp_path))):
        assert CONSUMER not in await consumer_progress(log.bus)


@pytest.mark.parametrize(
    ("url", "secret", "said"),
    [
        ("127.0.0.1/hook", "a", "MOOT_TURN_WEBHOOK_URL must be an address"),
        ("http://127.0.0.1/hook", "", "set MOOT_TURN_WEBHOOK_SECRET"),
        ("http://127.0.0.1/hook", "whsec_!", "MOOT_TURN_WEBHOOK_SECRET starts with whsec_"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, url, secret, said):
    monkeypatch.setenv("MOOT_TURN_WEBHOOK_URL", url)
    monkeypatch.setenv("MOOT_TURN_WEBHOOK_SECRET", secret)
    with pytest.raises(MootError, match=said):
        FollowupSettings.read().turn_receiver()


@pytest.mark.parametrize(("status", "is_final"), [(410, True), (404, False)])
async def test_a_turn_is_given_up_only_if_the_receiver_says_that_it_is_gone(log, receiver, reporting, status, is_final):
    receiver.refuses, receiver.refusal = {"No."}, status
    async with reporting():
        await turn(log, "c", "No.")
        await until(lambda: receiver.refused)
        receiver.refuses.clear()
        await drained(log)
    assert bool(receiver.taken) != is_final


async def test_a_turn_is_sent_from_a_partition_that_was_added_while_nobody_sent(log, receiver, reporting):
    await log.bus.partitions.grow_to(2)
    await turn(log, "c_p1", "Before.")
    async with reporting():
        pass
    await turn(log, "d_p2", "In a new one.")
    for _ in range(2):  # The second start finds the consumers there.
        async with reporting():
            await drained(log)
    assert [each["text"] for each in receiver.turns()] == ["In a new one."]
