"""JSON that a model wrote."""

import json
import math
from typing import Any

from moot_contracts.base import Json
from moot_contracts.text import clean

_DEEPEST = 32


def parse_object(text: str) -> Json | None:
    """The object that is the whole text, if the log can hold it."""
    try:
        value = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None
    return clean(value) if isinstance(value, dict) and is_storable(value) else None


def find_object(text: str) -> Json | None:
    """The first object, whatever stands around it, such as a code fence."""
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
    except (ValueError, RecursionError):
        return None
    return dict(clean(value)) if is_storable(value) else None


def is_storable(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return depth < _DEEPEST and all(is_storable(item, depth + 1) for item in items)
    return not isinstance(value, float) or math.isfinite(value)
