"""Every event in a conversation's log. A class in one of these modules is an event if its `type` has a default."""

# ruff: noqa: F403, F405

import contextlib

from pydantic import ValidationError

from moot_contracts.base import VERSION, Json
from moot_contracts.events.business import *
from moot_contracts.events.channels import *
from moot_contracts.events.crew import *
from moot_contracts.events.envelope import *
from moot_contracts.events.flows import *
from moot_contracts.events.guards import *
from moot_contracts.events.knowledge import *
from moot_contracts.events.people import *
from moot_contracts.events.ratings import *
from moot_contracts.events.record import *
from moot_contracts.events.runs import *
from moot_contracts.events.steps import *
from moot_contracts.events.turns import *
from moot_contracts.events.waits import *

EVENT_TYPES: dict[str, type[Event]] = {
    model.model_fields["type"].default: model
    for _, model in sorted(globals().items())
    if isinstance(model, type) and issubclass(model, Event) and not model.model_fields["type"].is_required()
}
"""By `type`."""

_SAFEST = (
    *("unknown", "error", "failed", "denied", "down"),
    *("operator", "model", "message", "returned", "closed", "retention"),
)
"""A value that an enum lacks is read as the first of these that it has, so nothing succeeds or is approved."""


def parse_event(record: Json) -> Event:
    """Read a stored event. One that this release cannot understand comes back as a plain `Event`, which folds skip."""
    model = EVENT_TYPES.get(record["type"], Event) if record.get("v") == VERSION else Event
    try:
        return model.model_validate(record)
    except ValidationError as error:
        known = {
            str(fault["loc"][0]): value
            for fault in error.errors()
            if fault["type"] == "literal_error" and isinstance(fault["input"], str)
            for value in reversed(_SAFEST)
            if repr(value) in fault["ctx"]["expected"]
        }
    with contextlib.suppress(ValidationError):
        return model.model_validate(record | known)
    return Event(type=record["type"], seq=record["seq"], id=str(record.get("id")))


def is_unreadable(event: Event) -> bool:
    """Whether its type is known and its content is not. A state that was folded past it may be wrong."""
    return type(event) is Event and event.type in EVENT_TYPES
