"""The graph's function nodes."""

from typing import Any


def prioritise(state: dict[str, Any]) -> dict[str, Any]:
    """A rule, so that no model decides what is promised."""
    hours = 2 if state["blocked"] else 24 if state["kind"] == "billing" else 72
    return {"notes": [f"A person will look at this within {hours} hours."]}
