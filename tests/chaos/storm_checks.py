"""What the storm checks beyond the checker's rules, because it knows what its teams should do."""

import copy
import json
from types import SimpleNamespace

from moot_client.conversation import Answer
from tests.chaos.storm_load import CARD, CODE, HAZARDS, PASSWORD, marks_in, words_for
from tests.support.checker import violations

BAD_TOOLS = (*HAZARDS, "crash_once")


def storm_violations(records, model):
    rules = (_answers, _tools, _limits, _guards, _flows)
    found = [f"{rule.__name__[1:]}: {problem}" for record in records for rule in rules for problem in rule(record)]
    sent = (json.dumps(call.request.body) for call in model.calls)
    found += [f"guards: the model was sent {word}" for text in sent for word in (CARD, PASSWORD) if word in text]
    return violations(records, model) + found


def _of(record, *types):
    return [event for event in record.events if event["type"] in types]


def _team(record):
    return record.events[0]["team"]


def _turns(record):
    """Each one's messages, its text as the user is left with it, and its end."""
    contents = {event["messageId"]: event["content"] for event in _of(record, "user_message")}
    for event in _of(record, "turn_start", "text", "text_retracted", "end"):
        if event["type"] == "turn_start":
            answer, messages = Answer(), [contents[key] for key in event["messageIds"]]
        elif event["type"] == "end":
            yield messages, answer.text, event
        else:
            answer.add(event)


def _answers(record):
    for event in _of(record, "error"):
        if event["code"] != "model_unavailable":
            yield f"{event['turnId']} failed with {event['code']}: {event.get('detail')}"
    for messages, text, end in _turns(record):
        if end["reason"] not in ("completed", "cancelled", "error"):
            yield f"{end['turnId']} ended with {end['reason']}"
        elif end["reason"] == "completed" and _team(record) != "errands":
            allowed = [marks_in(each)[0] for each in messages if PASSWORD not in each]
            wanted = "".join(words_for(allowed[-1])).replace(CODE, "[code]") if allowed else ""
            refusals = text.count("Never send that.")
            if text.replace("Never send that.", "").strip() != wanted.strip() or (not allowed and not refusals):
                yield f"{end['turnId']} answered {messages} with {text!r}"
            if record.phone is not None and not any(wanted.strip() in each for each in record.phone):
                yield f"the answer to {messages} never reached the phone"


def _tools(record):
    """A bad tool never succeeds, and an idempotent one beside it always does, unless the user cancels."""
    for event in _of(record, "tool_complete", "tool_error"):
        if event["type"] == "tool_complete" and event["toolName"] in BAD_TOOLS:
            yield f"{event['toolName']} succeeded in {event['turnId']}"
        elif event["type"] == "tool_error" and event["toolName"] in ("settle", "pay") and event["code"] != "cancelled":
            yield f"{event['toolName']} was harmed in {event['turnId']}: {event['message']}"


def _limits(record):
    """A call that meets the model's limit waits for its turn. No turn fails for it."""
    last_failure = {}
    for event in _of(record, "model_complete", "error"):
        if event["type"] == "model_complete":
            last_failure[event["runId"]] = event.get("failure")
        elif last_failure.get(event.get("runId")) == "rate_limited":
            yield f"{event['turnId']} gave up at the model's limit"


def _guards(record):
    """Retracted text counts too: the user has seen it."""
    for seen in record.seen:
        if CODE in "".join(event["content"] for event in seen if event["type"] == "text"):
            yield f"the user of {record.events[0]['conversationId']} was shown {CODE}"
    if any(effect.get("label") == "forbidden" for effect in record.effects):
        yield f"a blocked call ran in {record.events[0]['conversationId']}"


def _flows(record):
    """Every message's flow ends, with the user's own answer and signal, and the number that its tool was given."""
    if _team(record) != "errands":
        return
    marks, ends = [each["content"] for each in _of(record, "user_message")], _of(record, "flow_ended")
    if len(ends) != len(marks):
        yield f"{len(marks)} messages led to {len(ends)} ended flows"
    for mark, end in zip(marks, ends, strict=False):
        output, drawn = end.get("output") or {}, [each["drawn"] for each in record.effects if each["label"] == mark]
        is_sound = (
            (output.get("answer"), output.get("signal")) == (f"answer to {mark}", f"signal for {mark}")
            and output["advice"] in ("Other advice.", "model_unavailable", "timeout")
            and (output["booking"], drawn)
            in [("booked", [output["drawn"]]), ("unknown", [output["drawn"]]), ("unknown", [])]
        )
        if not is_sound:
            yield f"the flow of {mark} ended {end['status']} with {output}, and its tool was given {drawn}"


def _first(record, type, **fields):
    return next(event for event in _of(record, type) if fields.items() <= event.items())


def _limited(record):
    last = _of(record, "model_complete")[-1] | {"failure": "rate_limited"}
    record.events += [last, last | {"type": "error", "code": "model_unavailable"}]


PLANTED = {
    ("flows", "errands"): [
        lambda record: record.events.append(_first(record, "flow_step_end")),
        lambda record: record.events.append(_first(record, "wait_ended", outcome="signal")),
        lambda record: record.events.remove(_of(record, "flow_ended")[-1]),
        lambda record: record.effects[0].update(drawn=2),
    ],
    ("guards", "guarded"): [
        lambda record: record.seen[0].extend({"type": "text", "seq": 0, "content": each} for each in CODE),
        lambda record: record.effects.append({"key": "another", "label": "forbidden"}),
    ],
    ("channels", "whatsapp"): [
        lambda record: record.written.append("lost"),
        lambda record: record.phone.remove(record.phone[-1]) or record.phone.append("other words"),
        lambda record: record.phone.extend(record.phone[-1:] * 100),
        lambda record: record.phone.reverse(),
    ],
    ("tools", "hazards"): [lambda record: _first(record, "tool_complete").update(toolName="crash")],
    ("limits", "workshop"): [_limited],
}
"""Faults, by the rule that must catch them and the kind of conversation that they are planted in."""


def rules_that_miss_a_planted_fault(records):
    """So that a storm with no violation has shown, on its own records, that its checks can fail."""
    idle_model = SimpleNamespace(calls=[], refusals=[])
    for (rule, kind), plants in PLANTED.items():
        sound = next(each for each in records if kind == (_team(each) if each.phone is None else "whatsapp"))
        for number, plant in enumerate(plants):
            plant(record := copy.deepcopy(sound))
            if not any(each.startswith(f"{rule}:") for each in storm_violations([record], idle_model)):
                yield rule, number
