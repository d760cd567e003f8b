"""`moot route`."""

import re
from typing import TYPE_CHECKING, Any

import click

from moot_bus.errors import MootError
from moot_bus.options import data_option, run
from moot_bus.settings import DataFolder
from moot_cli import canary_report, console
from moot_cli.options import connect, json_option, on_stack, operator_name

if TYPE_CHECKING:
    from moot_bus.bus import Bus
    from moot_contracts.canaries import CanaryPlan
    from moot_contracts.workers import Route

force_option = click.option("--force", is_flag=True, help="Go ahead even if a release has no live worker.")


@click.group("route")
def command() -> None:
    """Choose which release gets the work.

    A TARGET is a service, a team, or team/agent. The most specific wins; with no route, work goes to `stable`.
    """


@command.command("show")
@click.argument("target", required=False)
@json_option
@data_option
def show(target: str | None, as_json: bool, data: DataFolder) -> None:
    """List the routes, and who changed them when."""
    histories = run(_histories(data, target))
    if as_json:
        console.say_json({"routes": {name: [each.as_json() for each in past] for name, past in histories.items()}})
    elif not histories:
        console.say(f"No route is set for {target}." if target else "No route is set: all work goes to stable.")
    else:
        console.say_table(
            ("TARGET", "ROUTE", "CHANGE", "BY", "AT"),
            (
                (
                    name if route is history[-1] else "  earlier",
                    _describe(route),
                    _kind_of_change(route),
                    route.by,
                    f"{route.at:%Y-%m-%d %H:%M:%S} UTC",
                )
                for name, history in histories.items()
                for route in reversed(history if target else history[-5:])
            ),
        )


@command.command("set")
@click.argument("target")
@click.argument("releases", metavar="RELEASE[=WEIGHT]...", nargs=-1, required=True)
@force_option
@json_option
@data_option
def set_(target: str, releases: tuple[str, ...], force: bool, as_json: bool, data: DataFolder) -> None:
    """Send a target's new work to these releases.

    A conversation stays on one release while the weights do: `moot route set consulting stable=90 v2=10`.
    """
    _report(target, run(_change(data, target, _weights(releases), force)), as_json)


@command.command("rollback")
@click.argument("target")
@force_option
@json_option
@data_option
def rollback(target: str, force: bool, as_json: bool, data: DataFolder) -> None:
    """Return to a target's previous route. Again goes further back."""
    _report(target, run(_change(data, target, None, force)), as_json)


@command.command("canary")
@click.argument("target", required=False)
@click.argument("release", required=False)
@click.option("--steps", metavar="10,25,50", help="Its shares in per cent, up to 90. After the last it is promoted.")
@click.option("--step-minutes", type=float, metavar="10", help="The least that a step lasts.")
@click.option("--conversations", type=int, metavar="200", help="How many a step needs, on both releases together.")
@click.option("--tolerance", type=float, metavar="25", help="By how many per cent it may be costlier or slower.")
@click.option("--stall-seconds", type=float, metavar="60", help="A turn that stands still for this long is an error.")
@click.option("--stop", is_flag=True, help="End the target's canary, and return to the route before it.")
@force_option
@json_option
@data_option
def canary(
    target: str | None, release: str | None, stop: bool, force: bool, as_json: bool, data: DataFolder, **options: Any
) -> None:
    """Raise a release's share in steps, and roll it back if it is worse.

    It is compared with the present release on errors, tool failures, ratings, cost and latency. The stack does this by
    itself, so the command returns at once. With no RELEASE, it shows the progress and figures of canaries.

    The defaults are steps of 10,25,50, each of 200 conversations and 10 minutes, a tolerance of 25% and a stall of 60
    s. A release that has had no worker for half of MOOT_NO_WORKER_TIMEOUT is rolled back too. One `rollback` undoes a
    promotion.

    Errors include stalled and unfinished turns, crashed guards, fallbacks and reference answers. Ratings count each
    user once, and take at least five. Forms, and flows that began earlier, are not judged. Steps above 50% judge
    slowly, and with fewer than about 20 conversations in use even a broken release may only be held at its step. A
    small share may cost more only because its prompt cache is cold.
    """
    from moot_bus import route_canaries
    from moot_bus.roster import roll_call

    given = {name: value for name, value in options.items() if value is not None}
    if stop and (not target or release):
        raise MootError("--stop takes a TARGET and no RELEASE")
    if given and not release:
        raise MootError("these options start a canary: name its TARGET and RELEASE")
    if target and release:
        plan = _plan(given)

        async def start(bus: "Bus") -> "Route":
            workers, by = (await roll_call(bus)).workers(), operator_name()
            return await route_canaries.start_canary(bus, workers, target, release, plan, by, force=force)

        _report(target, on_stack(data, start), as_json)
        console.note(f"It is judged from now on: `moot route canary {target}` shows its progress.")
    elif target and stop:
        _report(target, on_stack(data, lambda bus: route_canaries.stop_canary(bus, target, operator_name())), as_json)
    else:
        found = on_stack(data, lambda bus: route_canaries.list_canaries(bus, bus.routes.table))
        found = [each for each in found if target in (None, each.target)]
        text = "\n\n".join(map(canary_report.describe, found[:5])) or f"No canary has run on {target or 'any target'}."
        console.say_result(as_json, {"canaries": [each.as_json() for each in found]}, text)


def _plan(options: dict[str, Any]) -> "CanaryPlan":
    from pydantic import ValidationError

    from moot_contracts.base import describe
    from moot_contracts.canaries import CanaryPlan

    if "steps" in options:
        shares = [each for each in re.split(r"[\s,%]+", options["steps"]) if each]
        if not all(re.fullmatch(r"[0-9]{1,9}", each) for each in shares):
            raise MootError(f"--steps: {options['steps']!r} is not whole numbers with commas, such as 10,25,50")
        options = options | {"steps": [*map(int, shares)]}
    try:
        return CanaryPlan.model_validate(options)
    except ValidationError as error:
        fault = error.errors()[0]
        raise MootError(describe([f"--{fault['loc'][0]}".replace("_", "-")], fault["msg"])) from None


def _kind_of_change(route: "Route") -> str:
    if route.canary:
        return f"canary {canary_report.standing(route.canary)}"
    return "rollback" if route.rollback else "set"


def _weights(releases: tuple[str, ...]) -> dict[str, int]:
    weights: dict[str, int] = {}
    for text in releases:
        if not (match := re.fullmatch(r"([^=]+)(?:=([0-9]{1,9})%?)?", text)):
            raise MootError(f"{text!r} is not RELEASE=WEIGHT: give a whole number, such as v2=10")
        if match[1] in weights:
            raise MootError(f"{match[1]} is named twice: give each release one weight")
        weights[match[1]] = int(match[2] or 100)
    if len({"=" in text for text in releases}) > 1:
        raise MootError("give every release a weight, or none for equal shares")
    return weights


async def _histories(data: DataFolder, target: str | None) -> dict[str, list["Route"]]:
    from moot_bus.route_changes import whole_history

    async with connect(data) as bus:
        recent = sorted(bus.routes.table.routes.items())
        return {name: await whole_history(bus, name, past) for name, past in recent if target in (None, name)}


async def _change(data: DataFolder, target: str, weights: dict[str, int] | None, force: bool) -> "Route":
    from moot_bus.roster import roll_call
    from moot_bus.route_changes import roll_back, set_route

    async with connect(data) as bus:
        workers = (await roll_call(bus)).workers()
        if weights is None:
            return await roll_back(bus, workers, target, operator_name(), force=force)
        return await set_route(bus, workers, target, weights, operator_name(), force=force)


def _report(target: str, route: "Route", as_json: bool) -> None:
    console.say_result(as_json, {"target": target, **route.as_json()}, f"{target} -> {_describe(route)}")


def _describe(route: "Route") -> str:
    total = sum(route.weights.values())
    shares = (
        f"{release} {100 * weight / total:.3g}%"
        + (f" (except {', '.join(route.lacks[release])}: no worker)" if release in route.lacks else "")
        for release, weight in route.weights.items()
    )
    return ", ".join(shares) or "no route of its own (by default, stable)"
