"""Starting, moving and ending a canary. Each of these is a change in its target's history of routes."""

from collections.abc import Sequence
from datetime import timedelta

from moot_bus import routes
from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_bus.route_changes import (
    RUN_TEAMS,
    change,
    check_target,
    check_weights,
    ended,
    read_progress,
    route_before,
    what_releases_lack,
    whole_history,
)
from moot_contracts.base import new_id, now
from moot_contracts.canaries import Canary, CanaryPlan, CanaryStatus, Figure
from moot_contracts.workers import Announcement, Route, RouteTable

JUDGE = "canary"
"""The `by` of a change that no person made."""

_OTHER_SERVICES = ("context", "memory", "workspace")
_STALE = timedelta(minutes=1)


async def start_canary(
    bus: Bus,
    workers: Sequence[Announcement],
    target: str,
    release: str,
    plan: CanaryPlan,
    by: str,
    *,
    force: bool = False,
) -> Route:
    check_target(target)
    check_weights({release: 1})
    if target in _OTHER_SERVICES:
        raise Refused("invalid_route", f"a canary judges turns, and {target} runs none: use `moot route set`")
    seen = routes.parse(await bus.table("routes").get(routes.KEY))
    if (same := _repeated(seen, target, release, plan)) is not None:
        return same
    incumbent = _incumbent(seen, target, release)
    lacks = await what_releases_lack(bus, workers, target, (release, incumbent), force=force)
    canary = Canary(id=new_id("canary"), release=release, incumbent=incumbent, plan=plan, started_at=now())

    def decide(table: RouteTable) -> Route | None:
        if _repeated(table, target, release, plan):
            return None
        if _incumbent(table, target, release) != incumbent:
            raise Refused("route_changed", f"someone has just changed the route of {target}: look at it again")
        return Route(weights=_weights(canary), lacks=lacks, canary=canary, by=by, at=now())

    return await change(bus, target, decide)


async def stop_canary(bus: Bus, target: str, by: str, canary_id: str | None = None) -> Route:
    """Return to the route before the canary. Unlike a rollback, doing it twice never goes further back."""
    check_target(target)
    progress, before = await read_progress(bus, target), await route_before(bus, target)

    def decide(table: RouteTable) -> Route:
        last = routes.present(table, target)
        if not (last and last.running and canary_id in (None, last.running.id) and before.is_still(table)):
            raise Refused("conflict", f"that canary is not running on {target}: see `moot route canary {target}`")
        return before.restored(by, ended(last.running, "stopped", progress))

    return await change(bus, target, decide)


async def advance(bus: Bus, target: str, judged: Route, figures: list[Figure]) -> Route:
    """Take the next step, or promote after the last. Nothing changes unless the route is still the judged one."""
    assert judged.canary
    canary = judged.canary.model_copy(update={"figures": figures})
    if canary.step + 1 < len(canary.plan.steps):
        canary.step += 1
    else:
        canary.status = "promoted"
    weights = _weights(canary)
    lacks = {release: missing for release, missing in judged.lacks.items() if release in weights}

    def decide(table: RouteTable) -> Route | None:
        is_judged = routes.present(table, target) == judged
        return Route(weights=weights, lacks=lacks, canary=canary, by=JUDGE, at=now()) if is_judged else None

    return await change(bus, target, decide)


async def reject(bus: Bus, target: str, judged: Route, cause: str, figures: list[Figure]) -> Route:
    """Roll the canary back. Nothing changes unless the route is still the judged one."""
    assert judged.canary
    canary = judged.canary.model_copy(update={"status": "rolled_back", "cause": cause, "figures": figures})
    before = await route_before(bus, target)

    def decide(table: RouteTable) -> Route | None:
        return before.restored(JUDGE, canary) if routes.present(table, target) == judged else None

    return await change(bus, target, decide)


async def can_serve(bus: Bus, workers: Sequence[Announcement], target: str, route: Route, release: str) -> bool:
    """Whether the release has a live worker for all the work that the route gives it."""
    try:
        lacks = await what_releases_lack(bus, workers, target, (release,), force=False)
    except Refused:
        return False
    return set(lacks.get(release, ())) <= set(route.lacks.get(release, ()))


async def list_canaries(bus: Bus, table: RouteTable) -> list[CanaryStatus]:
    """Those of the table's targets, each as of its last change. Newest first."""
    found: dict[str, CanaryStatus] = {}
    for target, history in table.routes.items():
        for route in await whole_history(bus, target, history):
            if route.canary:
                found[route.canary.id] = CanaryStatus(target=target, canary=route.canary, by=route.by, at=route.at)
        if history and (canary := history[-1].running) and (progress := await read_progress(bus, target)):
            is_fresh = (progress.id, progress.step) == (canary.id, canary.step) and now() - progress.at < _STALE
            found[canary.id].progress = progress if is_fresh else None
    return sorted(found.values(), key=lambda each: each.canary.started_at, reverse=True)


def _weights(canary: Canary) -> dict[str, int]:
    if canary.status == "promoted":
        return {canary.release: 100}
    return {canary.incumbent: 100 - canary.share, canary.release: canary.share}


def _repeated(table: RouteTable, target: str, release: str, plan: CanaryPlan) -> Route | None:
    """The route of this same canary, if it runs already."""
    last = routes.present(table, target)
    return last if last and last.running and (last.running.release, last.running.plan) == (release, plan) else None


def _incumbent(table: RouteTable, target: str, release: str) -> str:
    """The one release that has the target's work now."""
    # Every split uses the same hash, so two that share work would pick the same conversations, and blame each other.
    for other, history in table.routes.items():
        if history and len(history[-1].weights) > 1 and _share_work(target, other):
            if history[-1].running:
                raise Refused("conflict", f"a canary is running on {other}: wait for it, or stop it")
            raise Refused("conflict", f"{other} is split between releases: give it one with `moot route set` first")
    team, _, agent = target.partition("/")
    if (last := routes.present(table, target)) and last.weights:
        found = set(last.weights)
    elif target in RUN_TEAMS:
        found = {routes.choose(table, target, None)}
    else:
        found = {routes.choose(table, each, None, team, agent or None) for each in RUN_TEAMS[1 if agent else 0 :]}
    if len(found) > 1:
        names = " and ".join(sorted(found))
        raise Refused("conflict", f"{target} runs on both {names}: give it one with `moot route set` first")
    if release in found:
        raise Refused("conflict", f"{release} already has all the work of {target}: name the new release")
    return found.pop()


def _share_work(one: str, other: str) -> bool:
    teams = {each.partition("/")[0] for each in (one, other)}
    return len(teams) == 1 or not teams.isdisjoint((*RUN_TEAMS, *_OTHER_SERVICES))
