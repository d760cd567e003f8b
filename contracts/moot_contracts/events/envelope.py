"""The fields that every event has."""

from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field

from moot_contracts.base import VERSION, Contract, Json, now
from moot_contracts.subjects import FOLLOW_UP, Address


def _require_envelope(schema: Json) -> None:
    # They have defaults in Python only because the log fills them in.
    envelope = ["v", "id", "conversationId", "seq", "at", "type"]
    schema["required"] = list(dict.fromkeys([*envelope, *schema.get("required", [])]))


class Event(Contract):
    """Any event. One of a type that this release does not know is read as this, with its fields kept."""

    model_config = ConfigDict(extra="allow", json_schema_extra=_require_envelope)

    v: int = VERSION
    id: str = ""
    conversation_id: str = ""
    seq: int = 0
    """1, 2, 3 within the conversation, with no holes."""
    at: datetime = Field(default_factory=now)
    type: str
    turn_id: str | None = None
    run_id: str | None = None
    by: str | None = None
    """Who caused it, such as the name of a token. Absent: the conversation's own user, or the team."""

    def address(self) -> Address | None:
        """Who must act on the commit that contains this event."""
        return None


class FollowedUp(Event):
    """An event that sets a deadline, or that the firm is told about."""

    def address(self) -> Address:
        return FOLLOW_UP


class Spilled(Event):
    """A placeholder for an event that is too large for a commit. Readers of the log load the event from its blob."""

    type: Literal["spilled"] = "spilled"
    blob: str
