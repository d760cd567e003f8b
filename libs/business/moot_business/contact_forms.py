"""What a phone number and an email address look like."""

import re
import unicodedata


def half_width(value: str | None) -> str | None:
    """A Chinese keyboard gives full-width digits and signs."""
    return value and unicodedata.normalize("NFKC", value)


def is_phone(text: str) -> bool:
    return len(re.findall(r"\d", text)) >= 7


def is_email(text: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+\.[^@\s]+", text))
