"""Routes decide which release gets an order or a request."""

import asyncio
import contextlib
import hashlib

from moot_bus.errors import Unavailable
from moot_bus.table import Table
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_contracts.workers import RouteTable

KEY = "table"
_POLL_S = 0.5


def choose(table: RouteTable, service: str, sticky: str, team: str | None = None, agent: str | None = None) -> str:
    """The release for this work. The most specific target wins, and the same `sticky` gets the same choice."""
    targets = [f"{team}/{agent}" if agent else None, team, service]
    history = next((table.routes[target] for target in targets if target and table.routes.get(target)), None)
    if history is None:
        return DEFAULT_RELEASE
    weights = history[-1].weights
    point = int.from_bytes(hashlib.sha256(sticky.encode()).digest()[:6]) / 2**48 * sum(weights.values())
    # In a fixed order, so that raising a canary's weight only ever moves conversations toward it.
    for release in sorted(weights):
        point -= weights[release]
        if point < 0:
            break
    return release


class Routes:
    """This process's copy of the route table."""

    def __init__(self, store: Table) -> None:
        self._store = store
        self.table = RouteTable()

    def release(self, service: str, sticky: str, team: str | None = None, agent: str | None = None) -> str:
        return choose(self.table, service, sticky, team, agent)

    async def refresh(self) -> None:
        stored = await self._store.get(KEY)
        self.table = RouteTable.model_validate_json(stored) if stored else RouteTable()

    async def keep_fresh(self) -> None:
        # Polled, because a watch stays deaf for many seconds after a reconnection.
        while True:
            await asyncio.sleep(_POLL_S)
            with contextlib.suppress(Unavailable):
                await self.refresh()
