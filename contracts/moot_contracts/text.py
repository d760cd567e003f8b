"""Making text safe for every store, client and spreadsheet."""

import re
from typing import Any, TypeVar

_INVISIBLE = r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]"
_FORMULA = re.compile(rf"[\t\r\n]|{_INVISIBLE}*[=+\-@＝＋－＠]")
# Without letters, or with only an exponent's, it would be read as a number, a date or a time.
_NUMBER = re.compile(r"\s*[($]?\.?\d[\d\s.,:/()%+-]*([eE][+-]?\d+)?\s*")
T = TypeVar("T")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(value: T) -> T:
    """Replace NUL and lone surrogates with U+FFFD in a string, or anywhere in a JSON value, keys included."""
    cleaned: Any = value
    if isinstance(value, str):
        if "\0" in value or not value.isascii():
            cleaned = _UNSTORABLE.sub("\ufffd", value)
    elif isinstance(value, dict):
        cleaned = {clean(key): clean(item) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        cleaned = [clean(item) for item in value]
    return cleaned  # type: ignore[no-any-return]  # `cast` is a call, and this runs for every value.


def estimate_tokens(text: str) -> int:
    """A guess for text that no model has counted yet: a token per three ASCII characters, or per other character."""
    plain = len(text.encode("ascii", "ignore"))
    return -(-plain // 3) + len(text) - plain


def as_text(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would run it as a formula or turn it into a number."""
    return f"'{cell}" if _FORMULA.match(cell) or _NUMBER.fullmatch(cell) else cell
