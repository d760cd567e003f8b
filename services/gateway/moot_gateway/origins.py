"""Settings that list sites."""

import re

from moot_bus.errors import MootError
from moot_bus.settings import setting

_ORIGIN = re.compile(r"\*|https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?")


def origins(name: str) -> list[str]:
    found = [each.rstrip("/").lower() for each in (setting(name) or "").replace(",", " ").split()]
    for origin in found:
        if not _ORIGIN.fullmatch(origin):
            raise MootError(f"{name} must list sites such as https://example.com, with no path, not {origin!r}")
    return found
