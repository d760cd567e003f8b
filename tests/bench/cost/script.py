"""Plays the consulting team's model for `consultation.yaml`, with replies of a fixed length.

Whom the lead calls is read from the prompt that it is sent, and each expert takes the shortest way through its method.
"""

import json
import re
from pathlib import Path

import yaml

from tests.support.consulting.office import agent_of
from tests.support.model_server import Reply

TURNS = yaml.safe_load((Path(__file__).parent / "consultation.yaml").read_bytes())
THINKING, ANSWER, REPORT = 300, 350, 500
"""In tokens. The lead's state report comes on top of its answer."""


class Script:
    def __init__(self):
        self.turn, self._number, self._facts = {}, 0, {}

    def begin(self, turn):
        self.turn, self._number = turn, self._number + 1
        self._facts |= turn.get("facts", {})

    def __call__(self, request):
        agent = agent_of(request)
        calls = [] if request.tool_results else self._calls(agent, request)
        if calls:
            text = "我先按你的情况核对一下。" if agent == "coordinator" else ""
        elif agent == "coordinator":
            text = f"{'答' * ANSWER}<consulting_state>{self._state()}</consulting_state>"
        elif agent == "memory_manager":
            text = f"Saved: {', '.join(self.turn['notes'])}"
        else:
            text = "报" * REPORT
        return Reply(text, calls, thinking="想" * THINKING)

    def _calls(self, agent, request):
        turn = self.turn
        match agent:
            case "coordinator" if "lead" in turn:
                return [("record_lead", turn["lead"])]
            case "coordinator":
                return [call for name in first_round(request, turn) for call in self._called_by_lead(name, request)]
            case "assessment_expert":
                return [("assess_eligibility", self._facts)]
            case "policy_expert" | "objection_handler":
                return _searches(turn["searches"], request)
            case "case_analyst":
                return _searches(turn["cases"], request)
            case "memory_manager":
                facts = [{"key": key, "value": value, "kind": "goal"} for key, value in turn["notes"].items()]
                return [("save_user_memory", {"facts": facts})]
        return []

    def _called_by_lead(self, name, request):
        if name == "search_knowledge":
            return _searches(self.turn["searches"], request)
        return [(f"invoke_{name}", {"task": self.turn["tasks"][name]})]

    def _state(self):
        state = {"currentStage": "collecting", "collectedFields": self._facts, "confidenceLevel": "medium"}
        return json.dumps(state | {"nextAction": f"Go on from message {self._number}"}, ensure_ascii=False)


def first_round(request, turn):
    """The experts and tools that the lead's prompt names for this kind of message."""
    row = re.search(rf"^\| {re.escape(turn['situation'])} \|([^|]*)\|", request.system, re.MULTILINE)
    assert row, f"the coordinator's prompt has no row {turn['situation']!r}"
    if "unless `knowledge` answers it" in row[1]:
        texts = (part.block.get("text", "") for part in request.prompt if part.role == "user")
        passages = "".join(text for text in texts if text.startswith('<context kind="knowledge">'))
        if all(words in passages for words in turn["answered_by"]):
            return []
    return [name for tool in request.tools if (name := tool.removeprefix("invoke_")) in row[1]]


def _searches(queries, request):
    told = re.search(r"`search_knowledge` with `limit` (\d+)", request.system)
    return [("search_knowledge", {"query": query} | ({"limit": int(told[1])} if told else {})) for query in queries]
