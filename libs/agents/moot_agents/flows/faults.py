"""Why a user is asked a question again, in words for them."""

from pydantic import ValidationError

from moot_agents.phrases import phrase
from moot_contracts.base import Json, describe

_FROM_A_VALIDATOR = ("value_error", "assertion_error")


def for_user(error: ValidationError, schema: Json, language: str) -> str:
    """A validator's own sentence is its author's to word. Pydantic's are in English, and for programmers."""
    lines = []
    for fault in error.errors():
        own = str(fault.get("ctx", {}).get("error", "")) if fault["type"] in _FROM_A_VALIDATOR else ""
        field = [_label(schema, name) for name in fault["loc"][:1] if name in schema.get("properties", {})]
        lines.append(describe(field, own or phrase("check_answer", language)))
    return "\n".join(dict.fromkeys(lines))


def _label(schema: Json, name: str | int) -> str:
    """The title that the author gave it, or else its name."""
    plain = str(name).replace("_", " ")
    title: str = schema["properties"][name].get("title", plain)
    return plain if title == plain.title() else title
