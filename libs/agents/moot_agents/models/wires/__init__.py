"""A file for each wire format, with a function `connect`. Each translates from the format of the Messages API."""

import importlib
from typing import Protocol

from moot_agents.models.catalogue import Model
from moot_agents.models.providers import Provider
from moot_agents.models.stream import Reply
from moot_agents.models.wires import lazy_sdks as lazy_sdks
from moot_contracts.base import Json


class Wire(Protocol):
    async def ask(self, model: Model, request: Json, reply: Reply, *, streamed: bool) -> None:
        """Fill `reply` to its stop reason, or raise ModelFailed."""

    async def close(self) -> None: ...


def open_wire(provider: Provider, timeout_s: float) -> Wire:
    """Raises MootError."""
    provider.check()
    wire: Wire = importlib.import_module(f"{__name__}.{provider.api}").connect(provider, timeout_s)
    return wire
