"""The state report, as a reference answer reads and continues it."""

import json
from typing import Any

from moot_agents import Desk

_START = {"currentStage": "greeting", "collectedFields": {}, "nextAction": "", "confidenceLevel": "low"}


def last_state(desk: Desk) -> dict[str, Any]:
    """A model may have written it, so it can be anything."""
    try:
        state = json.loads(desk.context.get("state", "{}"))
    except ValueError:
        state = {}
    return _START | state if isinstance(state, dict) else dict(_START)
