"""Routes decide which release gets an order or a request."""

import asyncio
import contextlib
import hashlib
import itertools
import logging
from datetime import datetime

from pydantic import ValidationError

from moot_bus.errors import Unavailable
from moot_bus.table import Table
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_contracts.workers import Route, RouteTable

logger = logging.getLogger("moot.routes")

KEY = "table"
POLL_S = 0.5


def choose(
    table: RouteTable, service: str, sticky: str | None, team: str | None = None, agent: str | None = None
) -> str:
    """The release for this work. The most specific target wins, and the same `sticky` gets the same choice."""
    for target in (agent and f"{team}/{agent}", team, service):
        if (history := table.routes.get(target or "")) and (route := history[-1]).weights:
            release = _heaviest(route.weights) if sticky is None else _weighted_choice(route.weights, sticky)
            if {service, team}.isdisjoint(route.lacks.get(release, ())):
                return release
    return DEFAULT_RELEASE


def present(table: RouteTable, target: str) -> Route | None:
    return history[-1] if (history := table.routes.get(target)) else None


def _heaviest(weights: dict[str, int]) -> str:
    return max(sorted(weights), key=weights.__getitem__)


def _weighted_choice(weights: dict[str, int], sticky: str) -> str:
    point = int.from_bytes(hashlib.sha256(sticky.encode()).digest()[:6]) / 2**48 * sum(weights.values())
    # In a fixed order, so that raising a canary's weight only ever moves conversations toward it.
    for release in sorted(weights):
        point -= weights[release]
        if point < 0:
            break
    return release


def _share(route: Route, release: str) -> float:
    weights = route.weights or {DEFAULT_RELEASE: 1}
    return weights.get(release, 0) / sum(weights.values())


def parse(stored: bytes | None) -> RouteTable:
    return RouteTable.model_validate_json(stored) if stored else RouteTable()


class Routes:
    """This process's copy of the route table."""

    def __init__(self, store: Table) -> None:
        self._store = store
        self._stored: bytes | None = None
        self.table = RouteTable()

    def release(self, service: str, sticky: str, team: str | None = None, agent: str | None = None) -> str:
        return choose(self.table, service, sticky, team, agent)

    def main_release(self, service: str, team: str) -> str:
        """The one with the largest share of the work."""
        return choose(self.table, service, None, team)

    def was_rolled_back(self, release: str, since: datetime, service: str, team: str) -> bool:
        """Whether a rollback has since taken some of this work from the release."""
        return any(
            after.rollback and after.at > since and _share(after, release) < _share(before, release)
            for target, history in self.table.routes.items()
            if target == service or target.partition("/")[0] == team
            for before, after in itertools.pairwise(history)
        )

    async def refresh(self) -> None:
        if (stored := await self._store.get(KEY)) != self._stored:
            self._stored = stored
            try:
                self.table = parse(stored)
            except ValidationError:
                logger.error("the stored route table cannot be read: keeping the last one")

    async def keep_fresh(self) -> None:
        # Polled, because a watch receives nothing for many seconds after a reconnection.
        while True:
            await asyncio.sleep(POLL_S)
            with contextlib.suppress(Unavailable):
                await self.refresh()
