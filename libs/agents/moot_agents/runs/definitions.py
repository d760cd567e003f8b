"""Every definition of a team that has run, stored by its hash for the gateway and for auditors."""

import contextlib
import json

from moot_agents.teams.team import Team
from moot_bus.bus import Bus
from moot_bus.errors import Refused
from moot_contracts.subjects import DEFAULT_RELEASE


async def store_definition(bus: Bus, service: str, release: str, team: Team) -> None:
    table = bus.table("teams")
    files = {path: data.decode(errors="replace") for path, data in sorted(team.files.items())}
    with contextlib.suppress(Refused):
        await table.update(f"definition.{team.hash}", lambda old: old or json.dumps(files, ensure_ascii=False).encode())
    await table.update(f"info.{team.hash}", lambda _: team.info().encode())
    if service == "coordinator":
        latest = team.hash.encode()
        await table.update(f"latest.{team.name}", lambda old: latest if release == DEFAULT_RELEASE else old or latest)
