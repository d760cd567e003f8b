"""Setting a route, and rolling one back. Each change is added to its target's history."""

import asyncio
from collections.abc import Callable, Sequence

from moot_bus import routes
from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.route_checks import check_target, check_weights, what_releases_lack
from moot_contracts.base import now
from moot_contracts.subjects import key_of
from moot_contracts.workers import Announcement, Route

_KEPT = 100
"""Changes to a target that stay in the table that every process polls. Earlier ones are stored beside it."""


async def set_route(
    bus: Bus, workers: Sequence[Announcement], target: str, weights: dict[str, int], by: str, *, force: bool = False
) -> Route:
    check_target(target)
    weights = check_weights(weights)
    lacks = await what_releases_lack(bus, workers, target, weights, force=force)

    def decide(history: list[Route]) -> Route | None:
        if history and (history[-1].weights, history[-1].lacks) == (weights, lacks):
            return None
        return Route(weights=weights, lacks=lacks, by=by, at=now())

    return await _change(bus, target, decide)


async def roll_back(bus: Bus, workers: Sequence[Announcement], target: str, by: str, *, force: bool = False) -> Route:
    """Return to the route before this one. Doing it again goes further back, never to the route that was undone."""
    check_target(target)
    seen = routes.parse(await bus.table("routes").get(routes.KEY)).routes.get(target, [])
    if not (standing := not_undone(seen)):
        raise Refused("no_previous_route", f"{target} has no route to roll back: see `moot route show`")
    previous = standing[-2] if len(standing) > 1 else Route(weights={}, by=by, at=now())
    await what_releases_lack(bus, workers, target, previous.weights, force=force)

    def decide(history: list[Route]) -> Route:
        # Two people who roll back at once mean the same step, not two.
        if history[-1:] != seen[-1:]:
            raise Refused("route_changed", f"someone has just changed the route of {target}: look at it again")
        return Route(weights=previous.weights, lacks=previous.lacks, rollback=True, by=by, at=now())

    return await _change(bus, target, decide)


def not_undone(history: Sequence[Route]) -> list[Route]:
    """The routes that rollbacks would step through, the present one last."""
    standing: list[Route] = []
    for route in history:
        if route.rollback and standing:
            standing.pop()
        if standing and standing[-1].weights == route.weights:
            standing.pop()
        if route.weights:
            standing.append(route)
    return standing


async def whole_history(bus: Bus, target: str, recent: list[Route]) -> list[Route]:
    earlier = map(Route.model_validate_json, (await bus.table("routes").rows(f"earlier.{key_of(target)}.*")).values())
    return [*sorted((route for route in earlier if route not in recent), key=lambda route: route.at), *recent]


async def _change(bus: Bus, target: str, decide: Callable[[list[Route]], Route | None]) -> Route:
    """Returns once every process has had time to see the change."""
    store = bus.table("routes")
    old = routes.parse(await store.get(routes.KEY)).routes.get(target, [])[:-_KEPT]
    for route in old:
        await store.put(f"earlier.{key_of(target)}.{key_of(route.model_dump_json())}", route.encode())

    def change(stored: bytes | None) -> bytes | None:
        table = routes.parse(stored)
        history = table.routes.get(target, [])
        if (route := decide(history)) is None:
            return stored
        table.routes[target] = [*(each for each in history if each not in old), route]
        return table.encode()

    table = routes.parse(await store.update(routes.KEY, change))
    await asyncio.sleep(routes.POLL_S + 0.1)
    return table.routes[target][-1]
