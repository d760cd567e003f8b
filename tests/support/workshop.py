"""Scripting and watching the team `workshop`."""

import contextlib
import json
from collections import Counter

from tests.support.checker import Witnessed
from tests.support.model_server import Reply
from tests.support.stack_waiting import wait_until


def agent_of(request):
    return request.system.removeprefix("You are ").rstrip(".") if len(request.system) < 40 else "compaction"


def round_of(request):
    """How many rounds of tool calls lie behind this request, since the last thing that a person said."""
    rounds = 0
    for message in reversed(request.messages):
        blocks = message["content"]
        if message["role"] == "user" and any(b["type"] == "text" and "<context" not in b["text"] for b in blocks):
            break
        rounds += any(block["type"] == "tool_result" for block in blocks)
    return rounds


def script(model, **replies):
    """Each agent's replies, by round; the last is repeated. An agent with none says its name."""

    def choose(request):
        agent = agent_of(request)
        plan = replies.get(agent, [f"{agent} done"])
        reply = plan[min(round_of(request), len(plan) - 1)]
        reply = reply(request) if callable(reply) else reply
        return Reply(reply) if isinstance(reply, str) else reply

    model.script = choose


def calls(*asked, **options):
    """A reply that calls tools, each "tool label", or "invoke_agent task"."""

    def call(text):
        name, _, label = text.partition(" ")
        return name, {"task" if name.startswith("invoke_") else "label": label} if label else {}

    return Reply(calls=[call(each) if isinstance(each, str) else each for each in asked], **options)


def calls_of(model, agent):
    return [call for call in model.calls if agent_of(call.request) == agent]


def last_request(model, agent="lead"):
    return calls_of(model, agent)[-1].request


def effects(chat, what="began"):
    """The tools' own record. With `what` None, all of it."""
    file = chat.stack.folder / f"{chat.id}.effects"
    notes = map(json.loads, file.read_text().splitlines() if file.exists() else [])
    return [note for note in notes if what in (None, note["what"])]


def witnessed(chat, *sent):
    return Witnessed(chat.events(), [each["messageId"] for each in sent], effects=effects(chat))


def labels(chat, what="began"):
    return [note["label"] for note in effects(chat, what)]


def wait_for_effect(chat, label, what="began", count=1):
    wait_until(lambda: labels(chat, what).count(label) >= count, f"{label} to have {what}")


@contextlib.contextmanager
def holding(chat, *held):
    """Tools with these labels do not return meanwhile."""
    files = [chat.stack.folder / f"{chat.id}.hold.{label}" for label in held]
    for file in files:
        file.touch()
    try:
        yield
    finally:
        for file in files:
            file.unlink()


def outcomes(turn_or_events):
    """Of tool calls: (tool, "complete" or the error's code), in the order stored."""
    events = getattr(turn_or_events, "events", turn_or_events)
    settled = [event for event in events if event["type"] in ("tool_complete", "tool_error")]
    assert max(Counter(event["toolUseId"] for event in settled).values(), default=1) == 1, "a call has two outcomes"
    return [(event["toolName"], event.get("code", "complete")) for event in settled]


def decide(chat, request, approved=True, **body):
    token = chat.token if request["approver"] == "user" else chat.stack.token
    path = f"{chat.path}/decisions/{request['decisionId']}"
    return chat.stack.call("POST", path, token=token, json={"approved": approved, **body})
