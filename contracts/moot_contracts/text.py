"""Text that every store and every client can hold."""

import re
from typing import Any, TypeVar, cast

T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(value: T) -> T:
    """Replace NUL and lone surrogates with U+FFFD in a string, or anywhere in a JSON value, keys included."""
    cleaned: Any = value
    if isinstance(value, str):
        cleaned = _UNSTORABLE.sub("\ufffd", value)
    elif isinstance(value, dict):
        cleaned = {clean(key): clean(item) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        cleaned = [clean(item) for item in value]
    return cast(T, cleaned)


def estimate_tokens(text: str) -> int:
    """A guess for text that no model has counted yet: a token per three ASCII characters, or per other character."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 3) + len(text) - plain
