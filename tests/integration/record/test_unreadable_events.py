"""Events that this release knows by name, with content that it does not expect."""

import typing

import pytest

from moot_bus.errors import UnreadableEvent
from moot_contracts import events as e
from moot_contracts.base import now
from moot_log.forks import fork

END = {"type": "end", "totalTokens": {}, "totalCostUsd": 0, "turnsUsed": 1, "agentsCalled": []}
READ_AS = {
    ("agent_closed", "how"): "closed",
    ("agent_complete", "source"): "model",
    ("agent_complete", "status"): "error",
    ("agent_start", "source"): "model",
    ("approval_decided", "verdict"): "denied",
    ("approval_requested", "approver"): "operator",
    ("conversation_erased", "cause"): "retention",
    ("end", "reason"): "error",
    ("end", "source"): "model",
    ("flow_ended", "status"): "error",
    ("handover_ended", "outcome"): "returned",
    ("model_complete", "status"): "failed",
    ("task_end", "status"): "error",
    ("text", "source"): "model",
    ("tool_error", "code"): "unknown",
    ("turn_rated", "rating"): "down",
    ("user_message", "mailType"): "message",
}
SAMPLES = {str: "x", int: 1, float: 1, bool: True, list: [], dict: {}}


def values_of(annotation):
    if typing.get_origin(annotation) is typing.Literal:
        return typing.get_args(annotation)
    return tuple(value for each in typing.get_args(annotation) for value in values_of(each))


def sample(annotation):
    if values := values_of(annotation):
        return values[0]
    return now() if annotation is type(now()) else SAMPLES.get(typing.get_origin(annotation) or annotation, {})


def test_an_unknown_value_of_every_enum_is_read_as_the_cautious_one():
    read = {}
    for kind, model in e.EVENT_TYPES.items():
        fields = model.model_fields
        given = {each.alias: sample(each.annotation) for each in fields.values() if each.is_required()}
        for name, field in fields.items():
            if name != "type" and values_of(field.annotation):
                event = e.parse_event(given | {"v": 1, "seq": 1, "type": kind, field.alias: "from_the_future"})
                read[kind, field.alias] = getattr(event, name, None)
    assert read == READ_AS


async def end_with(record, key, **fields):
    async with record.log.open(key) as conversation:
        seq, turn_id = conversation.state.seq + 1, conversation.state.turn.id
    envelope = {"v": 1, "id": "x", "conversationId": key, "seq": seq, "turnId": turn_id, "runId": turn_id}
    await record.publish(key, [envelope | {"at": now().isoformat()} | END | fields])
    return seq


async def test_an_end_with_an_unknown_reason_ends_its_turn(record):
    await record.begin(key := await record.create(), "Hello")
    await end_with(record, key, reason="handed_on")
    await record.turn(key, "Again")
    events = (await record.events())[key]
    assert [each["reason"] for each in events if each["type"] == "end"] == ["handed_on", "completed"]


@pytest.mark.parametrize("fields", [{"reason": 7}, {"reason": "completed", "v": 2}])
async def test_nothing_but_a_tombstone_is_written_past_an_event_that_cannot_be_read(record, fields):
    await record.begin(key := await record.create(), "Hello")
    seq = await end_with(record, key, **fields)
    with pytest.raises(UnreadableEvent, match=f"event {seq} of {key}"):
        await record.begin(key, "Again")
    with pytest.raises(UnreadableEvent):
        await fork(record.log, key, seq, "olive")
    await record.write(key, lambda draft: draft.add(e.ConversationErased(cause="request")))
    assert [each["type"] for each in (await record.events())[key][-2:]] == ["end", "conversation_erased"]
