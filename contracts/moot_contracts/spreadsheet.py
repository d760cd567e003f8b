"""Cells that a spreadsheet shows as they were written."""

import re

_INVISIBLE = r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]"
_FORMULA = re.compile(rf"[\t\r\n]|{_INVISIBLE}*[=+\-@＝＋－＠]")
# Without letters, or with only an exponent's, it would be read as a number, a date or a time.
_NUMBER = re.compile(r"\s*[($]?\.?\d[\d\s.,:/()%+-]*([eE][+-]?\d+)?\s*")


def as_text(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would run it as a formula or turn it into a number."""
    return f"'{cell}" if _FORMULA.match(cell) or _NUMBER.fullmatch(cell) else cell
