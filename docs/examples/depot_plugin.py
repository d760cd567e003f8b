"""A plug-in that gives every team a section `depot:` of team.yaml, and a tool. Its pyproject.toml has:

    [project.entry-points."moot.sections"]
    depot = "depot_plugin:Depot"

    [project.entry-points."moot.tools"]
    depot = "depot_plugin"

The entry point's name is the key in team.yaml, and the kind of context that carries `describe()` to the model. Every
field needs a default. A plug-in's async tool runs on the worker's event loop, so it must not block.

There are four more groups of entry points, and `libs/business` uses them all. One that fails to load stops its service.

    moot.routes     A FastAPI router for the gateway. A parameter typed Anyone, Staff or Admin (from
                    `moot_gateway.access`) checks the token and gives the caller; Shared gives the bus and the log.
    moot.jobs       `job(log)`, an async context manager that stays entered while the follow-up service runs.
    moot.commands   A click command with the entry point's name.
    moot.checks     `async check(teams, timeout_s)`, which returns a `moot_cli.doctor.checks.Section`.
"""

from moot_agents import ToolContext, tool
from moot_agents.plugins import TeamSection
from moot_bus.service_settings import Settings


class DepotSettings(Settings):
    depot_city: str | None = None  # MOOT_DEPOT_CITY


class Depot(TeamSection):
    city: str | None = None

    def with_settings(self):
        return Depot(city=DepotSettings.read().depot_city or self.city)

    def describe(self):
        return f"Orders ship from {self.city}." if self.city else ""


@tool(offered=lambda depot: bool(depot.city))
def find_depot(ctx: ToolContext) -> str:
    """Name the city that orders ship from."""
    return ctx.sections["depot"].city
