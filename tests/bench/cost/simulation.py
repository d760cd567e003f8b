"""Runs scripted conversations through the real services, and gives their logs."""

import contextlib

from tests.bench.cost.meter import Meter
from tests.bench.cost.script import TURNS, Script
from tests.support.consulting.office import SETTINGS
from tests.support.consulting.scenarios import ask
from tests.support.model_server import ModelServer
from tests.support.stack import Stack

TARGET_USD = 0.25
_WANTING_MORE = {
    5: {"message": "那高才通和优才，哪个更适合我？请帮我定个计划。", "situation": "Asks for a plan"},
    7: {
        "message": "我怕花了钱被拒，也怕续签不了。该怎么办？",
        "situation": "Hesitates and asks what to do",
    },
}
WITH_PLANNING = [turn | _WANTING_MORE.get(number, {}) for number, turn in enumerate(TURNS, 1)]
"""The same client, asking for what the lead hands to the strategist and the objection handler."""
RULE_QUESTIONS = {
    "that its context answers": TURNS[1],
    "that needs a search": {
        "message": "那要等多久才有结果？批下来以后能换工作吗？",
        "situation": "Asks about a rule",
        "answered_by": ["高才通审批需要多久", "转换工作"],
        "tasks": {"policy_expert": "How long does 高才通B类 take, and may its holder change jobs?"},
        "searches": ["高才通 审批时间", "高才通 转换工作"],
    },
}
"""Asked in this order, in a conversation of their own."""


@contextlib.contextmanager
def metered_stack(folder):
    """Yields a function from a new client's turns to their conversation's events. The cache starts cold."""
    model = ModelServer().start()

    def converse(turns):
        chat, model.script = stack.chat("consulting"), Script()
        for turn in turns:
            model.script.begin(turn)
            ask(chat, turn["message"])
        assert not (trouble := model.refusals + model.script_errors), trouble
        # A conversation that lost its tools or its context would look cheap.
        assert not (trouble := chat.events("tool_error") + chat.events("service_unavailable")), trouble
        return chat.events()

    with contextlib.ExitStack() as running:
        running.callback(model.stop)
        stack = Stack(
            folder, running.enter_context(Meter(model)), env=SETTINGS | {"MOOT_WARM_CACHE": "false"}, teams=()
        )
        running.callback(stack.stop)
        stack.start().moot("kb", "list", "--team", "consulting")  # which waits for the index
        yield converse


def model_calls(events):
    return [each for each in events if each["type"] == "model_complete"]


def calls_by_turn(events):
    turns = [each["turnId"] for each in events if each["type"] == "turn_start"]
    return [[call for call in model_calls(events) if call["turnId"] == turn] for turn in turns]


def cost(events):
    return sum(each["costUsd"] for each in model_calls(events))
