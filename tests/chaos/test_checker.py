"""The checker passes a real turn, and catches each fault that is planted in it."""

import copy
from types import SimpleNamespace

import pytest

from tests.support.checker import violations
from tests.support.workshop import calls, script, witnessed


@pytest.fixture(scope="module")
def sound(shared_stack):
    model = shared_stack.model
    model.reset()
    script(model, lead=[calls("invoke_beta b", "act a", "pay p"), "Done."])
    chat = shared_stack.chat("workshop")
    chat.answer(sent := chat.send("Go"))
    record = witnessed(chat, sent)
    record.seen = [chat.customer_events()]
    return record, SimpleNamespace(calls=list(model.calls), refusals=list(model.refusals))


def first(record, type):
    return next(event for event in record.events if event["type"] == type)


def renumber(record):
    record.seen = []
    for seq, event in enumerate(record.events, 1):
        event["seq"] = seq


def drop(type):
    def plant(record, _):
        record.events.remove(first(record, type))
        renumber(record)

    return plant


def again(type):
    def plant(record, _):
        record.events.insert(-1, dict(first(record, type)))
        renumber(record)

    return plant


PLANTED = {
    "holes: an event is missing": lambda record, _: record.events.remove(first(record, "run_claimed")),
    "answers: an accepted message is lost": lambda record, _: record.accepted.append("lost"),
    "answers: a message is stored twice": again("user_message"),
    "answers: a message is never taken up": lambda record, _: first(record, "turn_start").update(messageIds=[]),
    "answers: a message is answered twice": again("turn_start"),
    "ends: a turn has none": drop("end"),
    "ends: a turn has two": again("end"),
    "results: a tool has none": drop("tool_complete"),
    "results: a tool has two": again("tool_complete"),
    "results: an agent has none": drop("agent_complete"),
    "views: a client missed an event": lambda record, _: record.seen[0].pop(3),
    "views: a client saw other text": lambda r, _: next(e for e in r.seen[0] if e["type"] == "text").update(
        content="x"
    ),
    "repeats: a finished model call starts again": again("model_start"),
    "repeats: a finished tool starts again": again("tool_start"),
    "repeats: the model gets a request that no log has": lambda _, model: model.calls.append(model.calls[0]),
    "effects: an unsafe tool ran twice": lambda record, _: record.effects.append(record.effects[0]),
    "effects: a finished safe tool ran again": lambda record, _: record.effects.append(record.effects[1]),
    "effects: a retry had a new key": lambda record, _: record.effects.append({"key": "new"}),
    "spending: over the budget": lambda record, _: first(record, "turn_start").update(budgetUsd=1e-6),
    "spending: a wrong total": lambda record, _: first(record, "end").update(totalCostUsd=0),
    "spending: not what was billed": lambda record, _: first(record, "model_complete")["usage"].update(
        outputTokens=999
    ),
    "refusals: the model refused a request": lambda _, model: model.refusals.append("a blank block"),
}


def test_a_sound_turn_has_no_violation(sound):
    record, model = sound
    assert violations([record], model) == []


@pytest.mark.parametrize("fault", PLANTED)
def test_a_planted_fault_is_caught_by_its_rule(sound, fault):
    record, model = copy.deepcopy(sound)
    PLANTED[fault](record, model)
    assert fault.partition(":")[0] in {each.partition(":")[0] for each in violations([record], model)}
