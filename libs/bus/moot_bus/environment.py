"""Reading settings from the environment."""

import os

from moot_bus.errors import MootError


def setting(name: str) -> str | None:
    """An environment variable. A blank one counts as unset."""
    return os.environ.get(name, "").strip() or None


def number(name: str, default: float) -> float:
    text = setting(name)
    try:
        value = default if text is None else float(text)
    except ValueError:
        value = 0
    if not 0 < value < float("inf"):
        raise MootError(f"{name} must be a number above zero, not {text!r}")
    return value


def switch(name: str) -> bool | None:
    """A setting that is on or off, or None if it is unset."""
    if (text := setting(name)) is None:
        return None
    if text.lower() not in ("true", "on", "yes", "1", "false", "off", "no", "0"):
        raise MootError(f"{name} must be true or false, not {text!r}")
    return text.lower() in ("true", "on", "yes", "1")
