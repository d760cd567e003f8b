"""An event as a row, and back, with nothing lost."""

from collections.abc import Sequence
from typing import Any

from pydantic_core import from_json, to_json

from moot_contracts.base import Json

_COLUMNS = {"type": "type", "at": "at", "id": "id", "turnId": "turn_id", "runId": "run_id"}


def to_row(conversation_id: str, record: Json) -> Json:
    """A field that its column could not hold stays in `data`, where JSON escapes it."""
    rest = dict(record)
    row = {"conversation_id": conversation_id, "seq": rest.pop("seq")}
    if rest.get("conversationId") == conversation_id:
        del rest["conversationId"]
    for field, column in _COLUMNS.items():
        value = rest.get(field)
        row[column] = rest.pop(field) if type(value) is str and "\0" not in value else None
    row["data"] = to_json(rest).decode()
    return row


def to_record(row: Sequence[Any]) -> Json:
    """`row` has all the columns of the events table, in order."""
    conversation_id, seq, *envelope, data = row
    record = {"conversationId": conversation_id, "seq": seq}
    record |= {field: value for field, value in zip(_COLUMNS, envelope, strict=True) if value is not None}
    try:
        return record | dict(from_json(data))
    except (ValueError, TypeError):
        # Somebody edited the row. It then differs from the log's event, which is how that is found.
        return record | {"data": data}
