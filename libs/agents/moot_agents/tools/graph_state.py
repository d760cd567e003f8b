"""For a `@without_model` function that stands in for a graph's agent."""

import json

from moot_contracts.base import Json


def graph_state(task: str) -> Json:
    """The state that a node was given, from `desk.task`."""
    return dict(json.loads(task.split("\n")[-2]))
