"""The state report, as a reference answer reads and continues it."""

import json
from typing import Any

from moot_agents import Desk

_TOPIC = "\n\nLast asked about: "
_START = {"currentStage": "greeting", "collectedFields": {}, "nextAction": "", "confidenceLevel": "low"}


def last_state(desk: Desk) -> dict[str, Any]:
    """A model may have written it, so it can be anything."""
    try:
        state = json.loads(desk.context.get("state", "{}"))
    except ValueError:
        state = {}
    return _START | state if isinstance(state, dict) else dict(_START)


def with_topic(message: str, state: dict[str, Any]) -> str:
    """A task for the policy expert, who sees nothing else of the conversation."""
    return f"{message}{_TOPIC}{state['topic']}" if state.get("topic") else message


def split_topic(task: str) -> tuple[str, str]:
    message, mark, topic = task.rpartition(_TOPIC)
    return (message, topic) if mark else (task, "")
