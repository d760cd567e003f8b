"""The promises, as one check over the logs and over what others saw: clients, the model server and the tools."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from moot_contracts.visibility import for_customer

OUTCOMES = ("tool_complete", "tool_error", "agent_complete")


@dataclass
class Witnessed:
    """One conversation, once it has come to rest."""

    events: list[dict]
    accepted: list[str] = field(default_factory=list)
    """The ids of messages that got a 202."""
    seen: list[list[dict]] = field(default_factory=list)
    """What each customer's stream delivered, from the start."""
    effects: list[dict] = field(default_factory=list)
    """The tools' own record: one `{"key"}` each time that one began."""
    written: list[str] | None = None
    """In a chat app: what the user typed, in order."""
    phone: list[str] | None = None
    """In a chat app: the firm's messages, as the user's phone shows them."""


def violations(conversations, model):
    """Each begins with the name of the rule that it breaks. `model` must have served only these conversations."""
    rules = (_holes, _answers, _ends, _results, _views, _repeats, _effects, _spending, _flows, _channels)
    found = [
        f"{rule.__name__[1:]}: {problem} in {each.events[0]['conversationId']}"
        for each in conversations
        for rule in rules
        for problem in rule(each)
    ]
    return found + list(_model([event for each in conversations for event in each.events], model))


def _of(events, *types):
    return [event for event in events if event["type"] in types]


def _not_once(wanted, counted):
    counts = Counter(counted)
    return [(key, counts[key]) for key in dict.fromkeys([*wanted, *counts]) if counts[key] != 1]


def _holes(witnessed):
    for expected, event in enumerate(witnessed.events, 1):
        if event["seq"] != expected:
            return [f"seq {event['seq']} stands where {expected} should"]
    return []


def _answers(witnessed):
    messages = _of(witnessed.events, "user_message")
    for key, count in _not_once(witnessed.accepted, (each["messageId"] for each in messages)):
        yield f"the message {key} is stored {count} times"
    for_turns = {each["messageId"] for each in messages if each.get("visibility") != "team"}
    answered = [key for start in _of(witnessed.events, "turn_start") for key in start["messageIds"] if key in for_turns]
    for key, count in _not_once(for_turns, answered):
        yield f"the message {key} is answered {count} times"


def _ends(witnessed):
    turns = {event["turnId"] for event in witnessed.events if "turnId" in event}
    for key, count in _not_once(turns, (end["turnId"] for end in _of(witnessed.events, "end"))):
        yield f"{key} has {count} ends"
    ended = {end["turnId"]: end["seq"] for end in _of(witnessed.events, "end")}
    for event in witnessed.events:
        if event["type"] != "turn_rated" and event["seq"] > ended.get(event.get("turnId"), event["seq"]):
            yield f"event {event['seq']} follows the end of its turn"


def _results(witnessed):
    parents = {start["runId"]: start["parentRunId"] for start in _of(witnessed.events, "agent_start")}

    def call(event):
        return parents[event["runId"]] if event["type"].startswith("agent_") else event["runId"], event["toolUseId"]

    asked = [call(event) for event in _of(witnessed.events, "tool_start", "agent_start", "approval_requested")]
    for reply in _of(witnessed.events, "model_complete"):
        asked += [(reply["runId"], block["id"]) for block in reply["content"] if block["type"] == "tool_use"]
    for (_, key), count in _not_once(asked, map(call, _of(witnessed.events, *OUTCOMES))):
        yield f"the call {key} has {count} results"


def _views(witnessed):
    record = [seen for event in witnessed.events if (seen := for_customer(event))]
    for index, seen in enumerate(witnessed.seen):
        if seen != record:
            at = next((a["seq"] for a, b in zip(seen, record, strict=False) if a != b), "the end")
            yield f"client {index} saw {len(seen)} events of {len(record)}, and differs at {at}"


def _repeats(witnessed):
    finished = set()
    for event in witnessed.events:
        key = event.get("runId"), event.get("step") or event.get("toolUseId")
        if event["type"] in ("model_start", "tool_start", "step_complete") and key in finished:
            yield f"{key[1]} was done again at {event['seq']}"
        if event["type"] in (*OUTCOMES, "step_complete") or event.get("status") == "completed":
            finished.add(key)
    for key, count in _not_once([], ((e["parentRunId"], e["toolUseId"]) for e in _of(witnessed.events, "agent_start"))):
        yield f"{key[1]} was delegated {count} times"


def _effects(witnessed):
    """A tool runs again only if it is idempotent, with the same key, and once for each takeover in its midst."""
    starts, open_calls, takeovers = _of(witnessed.events, "tool_start"), defaultdict(set), 0
    for event in witnessed.events:
        if event["type"] == "tool_start" and event["idempotent"]:
            open_calls[event["runId"]].add(event["toolUseId"])
        elif event["type"] in OUTCOMES:
            open_calls[event["runId"]].discard(event["toolUseId"])
        elif event["type"] == "run_claimed":
            takeovers += len(open_calls[event["runId"]])
    times = Counter(effect["key"] for effect in witnessed.effects)
    if len(times) > len(starts):
        yield f"{len(times)} keys had effects, but {len(starts)} calls were started"
    if (again := sum(times.values()) - len(times)) > takeovers:
        yield f"tools ran again {again} times, but {takeovers} safe calls were in flight at a takeover"
    for key in {effect["key"] for effect in witnessed.effects if effect.get("unsafe") and times[effect["key"]] > 1}:
        yield f"the unsafe call {key} ran {times[key]} times"


def _spending(witnessed):
    costs = Counter()
    for reply in _of(witnessed.events, "model_complete"):
        costs[reply.get("turnId")] += reply["costUsd"]
    budgets = {start["turnId"]: start["budgetUsd"] for start in _of(witnessed.events, "turn_start")}
    for end in _of(witnessed.events, "end"):
        cost = costs[end["turnId"]]
        if cost > budgets.get(end["turnId"], 0) + 1e-9 or abs(cost - end["totalCostUsd"]) > 1e-6:
            yield f"{end['turnId']} cost {cost}, reports {end['totalCostUsd']}, may cost {budgets.get(end['turnId'])}"


def _flows(witnessed):
    """A flow, each of its steps and each wait begins once and ends at most once. A signal is stored once."""
    counts, flow = Counter(), None
    for event in witnessed.events:
        match event["type"]:
            case "flow_started" | "flow_ended":
                flow = event["flowId"]
                counts[event["type"], flow] += 1
            case "flow_step_start" | "flow_step_end":
                counts[event["type"], f"step {event['number']} of {flow}"] += 1
            case "question_asked" | "wait_started" | "wait_ended":
                counts[event["type"], event["waitId"]] += 1
            case "signal_received":
                counts[event["type"], event["signalId"]] += 1
    return [f"{key} has {what} {count} times" for (what, key), count in counts.items() if count > 1]


def _channels(witnessed):
    """The phone shows what the log says was sent, in order. It shows one again only after another try."""
    if witnessed.phone is None:
        return
    if (stored := [each["content"] for each in _of(witnessed.events, "user_message")]) != witnessed.written:
        yield f"the user wrote {witnessed.written}, and the log has {stored}"
    starts, phone = _of(witnessed.events, "delivery_started"), deque(witnessed.phone)
    tries, sent = Counter(each["deliveryId"] for each in starts), [each for each in starts if "text" in each]
    for start, following in zip(sent, [*sent[1:], {}], strict=False):
        most, shown = 1 if following.get("text") == start["text"] else tries[start["deliveryId"]], 0
        while shown < most and phone and phone[0] == start["text"]:
            shown += bool(phone.popleft())
        if not shown:
            yield f"the phone lacks {start['text']!r} at its place"
            return
    if phone:
        yield f"the phone shows {phone[0]!r}, which no try accounts for"


def _model(events, model):
    for reason in model.refusals:
        yield f"refusals: {reason}"
    if len(model.calls) > (started := len(_of(events, "model_start"))):
        yield f"repeats: the model got {len(model.calls)} requests, and the logs have {started}"
    billed = Counter((call.usage["input_tokens"], call.usage["output_tokens"]) for call in model.calls)
    exact = [each["usage"] for each in _of(events, "model_complete") if each["status"] == "completed"]
    if invented := Counter((usage["inputTokens"], usage["outputTokens"]) for usage in exact) - billed:
        yield f"spending: the model never billed {invented}"
