"""What the conversations cost and how long they took, read from their logs."""

import statistics
from collections import defaultdict
from datetime import datetime

_SHORT_TURNS = 10


def figures(logs):
    """Rows of (what, target, the values measured). `logs` has each conversation's events."""
    short = [log for log in logs if len(_of(log, "end")) <= _SHORT_TURNS]
    return [
        (f"US$ a conversation of up to {_SHORT_TURNS} turns", 0.30, [_cost(log) for log in short]),
        ("US$ a longer conversation", 0.30, [_cost(log) for log in logs if log not in short]),
        ("Seconds to first text", 3, [each for log in logs for each in _first_texts(log)]),
        ("Seconds for three specialists at once", 5, [each for log in logs for each in _fan_outs(log)]),
        ("Seconds for a compaction", 2, [each for log in logs for each in _compactions(log)]),
    ]


def table(logs):
    lines = [f"{'':42}{'count':>6}{'median':>9}{'highest':>9}{'target':>9}"]
    for what, target, values in figures(logs):
        if values:
            numbers = f"{statistics.median(values):9.3f}{max(values):9.3f}{target:9.2f}"
            lines.append(f"{what:42}{len(values):6}{numbers}  {sum(v < target for v in values)} under it")
        else:
            lines.append(f"{what:42}  not measured")
    return "\n".join([*lines, f"Spent: US${sum(map(_cost, logs)):.2f}, less the call that warms the cache."])


def _cost(log):
    return sum(each["totalCostUsd"] for each in _of(log, "end"))


def _first_texts(log):
    """From the stored message to the first stored text, less the turns in which a call was retried."""
    retried = {each["turnId"] for each in _of(log, "model_complete") if each["status"] == "failed"}
    asked = {each["messageId"]: each for each in _of(log, "user_message")}
    for start in _of(log, "turn_start"):
        first = next((each for each in _of(log, "text") if each["turnId"] == start["turnId"]), None)
        if first and start["turnId"] not in retried:
            yield _between(asked[start["messageIds"][0]], first)


def _fan_outs(log):
    rounds = defaultdict(list)
    for start in _of(log, "agent_start"):
        rounds[start["turnId"], start["coordinatorTurn"]].append(start)
    for starts in (each for each in rounds.values() if len(each) >= 3):
        runs = {each["runId"] for each in starts}
        yield max(_between(starts[0], each) for each in _of(log, "agent_complete") if each["runId"] in runs)


def _compactions(log):
    starts = [each for each in _of(log, "model_start") if each["agentName"] == "compaction"]
    for done in _of(log, "compacted"):
        yield _between(next(each for each in starts if each["turnId"] == done["turnId"]), done)


def _of(log, type):
    return [each for each in log if each["type"] == type]


def _between(earlier, later):
    return (datetime.fromisoformat(later["at"]) - datetime.fromisoformat(earlier["at"])).total_seconds()
