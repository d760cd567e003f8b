"""Checking and setting a route, and rolling one back. Each change is added to its target's history."""

import asyncio
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from moot_bus import routes
from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.team_catalogue import team_info
from moot_contracts.base import now
from moot_contracts.canaries import Canary, CanaryProgress
from moot_contracts.subjects import is_name, key_of
from moot_contracts.workers import Announcement, Route, RouteTable

_KEPT, _KEPT_BYTES = 100, 20_000
"""Changes to a target that stay in the table that every process polls. Earlier ones are stored beside it."""

_SEEN_S = routes.POLL_S + 0.1

RUN_TEAMS = ("coordinator", "specialists")
_UNROUTED = ("gateway", "followup", "audit", "nats")
_MAX_WEIGHT = 1_000_000


@dataclass(frozen=True)
class Before:
    """What a rollback of a target returns to."""

    target: str
    present: Route | None
    previous: Route | None

    def is_still(self, table: RouteTable) -> bool:
        """Whether the route is as it was. A canary's steps make no difference."""
        last = routes.present(table, self.target)
        if last and last.running and self.present and self.present.running:
            return last.running.id == self.present.running.id
        return last == self.present

    def restored(self, by: str, canary: Canary | None) -> Route:
        weights, lacks = (self.previous.weights, self.previous.lacks) if self.previous else ({}, {})
        return Route(weights=weights, lacks=lacks, rollback=True, canary=canary, by=by, at=now())


async def set_route(
    bus: Bus, workers: Sequence[Announcement], target: str, weights: dict[str, int], by: str, *, force: bool = False
) -> Route:
    """It ends the target's canary, even if the weights stay."""
    check_target(target)
    weights = check_weights(weights)
    lacks = await what_releases_lack(bus, workers, target, weights, force=force)
    progress = await read_progress(bus, target)

    def decide(table: RouteTable) -> Route | None:
        last = routes.present(table, target)
        if last and not last.running and (last.weights, last.lacks) == (weights, lacks):
            return None
        canary = ended(last.running, "replaced", progress) if last and last.running else None
        return Route(weights=weights, lacks=lacks, canary=canary, by=by, at=now())

    return await change(bus, target, decide)


async def roll_back(bus: Bus, workers: Sequence[Announcement], target: str, by: str, *, force: bool = False) -> Route:
    """Return to the route before this one. Doing it again goes further back, never to the route that was undone."""
    check_target(target)
    before, progress = await route_before(bus, target), await read_progress(bus, target)
    if not (before.present and before.present.weights):
        raise Refused("no_previous_route", f"{target} has no route to roll back: see `moot route show`")
    await what_releases_lack(bus, workers, target, before.previous.weights if before.previous else (), force=force)

    def decide(table: RouteTable) -> Route:
        # Two people who roll back at once mean the same step, not two.
        if not before.is_still(table):
            raise Refused("route_changed", f"someone has just changed the route of {target}: look at it again")
        running = table.routes[target][-1].running
        return before.restored(by, running and ended(running, "stopped", progress))

    return await change(bus, target, decide)


async def route_before(bus: Bus, target: str) -> Before:
    recent = routes.parse(await bus.table("routes").get(routes.KEY)).routes.get(target, [])
    standing = not_undone(await whole_history(bus, target, recent))
    return Before(target, recent[-1] if recent else None, standing[-2] if len(standing) > 1 else None)


def not_undone(history: Sequence[Route]) -> list[Route]:
    """The routes that rollbacks would step through, the present one last. None leads back to a canary's step."""
    standing: list[Route] = []
    for route in history:
        if standing and (route.rollback or standing[-1].running):
            standing.pop()
        if standing and standing[-1].weights == route.weights:
            standing.pop()
        if route.weights:
            standing.append(route)
    return standing


def ended(canary: Canary, status: str, progress: CanaryProgress | None) -> Canary:
    """As a person leaves it, with the last figures that were judged."""
    figures = progress.figures if progress and progress.id == canary.id else canary.figures
    return canary.model_copy(update={"status": status, "figures": figures})


async def read_progress(bus: Bus, target: str) -> CanaryProgress | None:
    """Of the target's latest canary."""
    stored = await bus.table("routes").get(f"progress.{key_of(target)}")
    return CanaryProgress.model_validate_json(stored) if stored else None


async def save_progress(bus: Bus, target: str, progress: CanaryProgress) -> None:
    await bus.table("routes").put(f"progress.{key_of(target)}", progress.encode())


async def whole_history(bus: Bus, target: str, recent: list[Route]) -> list[Route]:
    earlier = map(Route.model_validate_json, (await bus.table("routes").rows(f"earlier.{key_of(target)}.*")).values())
    return [*sorted((route for route in earlier if route not in recent), key=lambda route: route.at), *recent]


async def change(bus: Bus, target: str, decide: Callable[[RouteTable], Route | None]) -> Route:
    """Add what `decide` gives to the history. Returns the present route, once every process has had time to see it."""
    store = bus.table("routes")
    old = _too_old(routes.parse(await store.get(routes.KEY)).routes.get(target, []))
    for route in old:
        await store.put(f"earlier.{key_of(target)}.{key_of(route.encode().decode())}", route.encode())

    def add(stored: bytes | None) -> bytes | None:
        if (route := decide(table := routes.parse(stored))) is None:
            return stored
        table.routes[target] = [*(each for each in table.routes.get(target, []) if each not in old), route]
        return table.encode()

    table = routes.parse(await store.update(routes.KEY, add))
    await asyncio.sleep(_SEEN_S)
    return table.routes[target][-1]


def _too_old(history: list[Route]) -> list[Route]:
    sizes = itertools.accumulate(len(route.encode()) for route in reversed(history[-_KEPT:]))
    return history[: -max(sum(size <= _KEPT_BYTES for size in sizes), 1)]


def check_target(target: str) -> None:
    if not all(map(is_name, target.split("/", 1))):
        raise Refused("invalid_route", f"{target!r} is not a target: name a service, a team, or team/agent")
    if target in _UNROUTED:
        raise Refused("invalid_route", f"{target} takes no routed work: start the new one, then stop the old")


def check_weights(weights: dict[str, int]) -> dict[str, int]:
    """The weights that are not zero."""
    for release, weight in weights.items():
        if not is_name(release):
            raise Refused("invalid_route", f"{release!r} cannot name a release: use letters, digits, '-' and '_'")
        if not 0 <= weight <= _MAX_WEIGHT:
            raise Refused("invalid_route", f"the weight of {release} must be from 0 to {_MAX_WEIGHT:,}")
    if not any(weights.values()):
        raise Refused("invalid_route", "give at least one release a weight above zero")
    return {release: weight for release, weight in weights.items() if weight}


async def what_releases_lack(
    bus: Bus, workers: Sequence[Announcement], target: str, releases: Iterable[str], *, force: bool
) -> dict[str, list[str]]:
    """The part of the target's work that each release has no worker for. One with none at all is refused."""
    serving = [worker for worker in workers if await _serves(bus, worker, target)]
    lacks = {}
    for release in releases:
        if own := [worker for worker in serving if worker.release == release]:
            lacks[release] = sorted(_work(serving, target) - _work(own, target))
        elif not force:
            raise Refused("no_live_worker", await _no_worker_message(bus, workers, serving, target, release))
    return {release: missing for release, missing in lacks.items() if missing}


def _work(workers: Sequence[Announcement], target: str) -> set[str]:
    if target in RUN_TEAMS:
        return {team for worker in workers for team in worker.teams}
    return {worker.service for worker in workers}


async def _serves(bus: Bus, worker: Announcement, target: str) -> bool:
    team, _, agent = target.partition("/")
    if agent:
        return worker.service == "specialists" and agent in await _specialists(bus, worker, team)
    return worker.service == target or (worker.service in RUN_TEAMS and team in worker.teams)


async def _specialists(bus: Bus, worker: Announcement, team: str) -> list[str]:
    if team not in worker.teams or (info := await team_info(bus, worker.teams[team])) is None:
        return []
    # A lead runs in the turn itself, and so follows the team's route.
    return [agent.name for agent in info.agents[1 if info.mode in ("coordinator", "single_agent") else 0 :]]


async def _no_worker_message(
    bus: Bus, workers: Sequence[Announcement], serving: Sequence[Announcement], target: str, release: str
) -> str:
    if live := sorted({worker.release for worker in serving}):
        return (
            f"release {release} has no live worker for {target} (live: {', '.join(live)}): "
            f"start one with `moot serve SERVICE --release {release}`, or use --force"
        )
    team = target.partition("/")[0]
    known = {f"{team}/{agent}" for worker in workers for agent in await _specialists(bus, worker, team)}
    known = known or {name for each in workers for name in (each.service, *each.teams) if name not in _UNROUTED}
    return f"no live worker serves {target} (targets: {', '.join(sorted(known)) or 'none'}): choose one, or use --force"
