"""Reading the table `teams`: what live coordinators announce, and what earlier ones stored."""

from moot_bus.bus import Bus
from moot_bus.roster import Roster
from moot_contracts.subjects import is_name
from moot_contracts.workers import TeamInfo


async def team_info(bus: Bus, team_hash: str) -> TeamInfo | None:
    stored = await bus.table("teams").get(f"info.{team_hash}")
    return TeamInfo.model_validate_json(stored) if stored else None


async def team_definition(bus: Bus, team_hash: str) -> bytes | None:
    """Its folder, packed."""
    return await bus.table("teams").get(f"definition.{team_hash}")


async def team_names(bus: Bus) -> set[str]:
    """Of every team that a coordinator has ever loaded."""
    return {key.removeprefix("latest.") for key in await bus.table("teams").rows("latest.*")}


class Teams:
    def __init__(self, bus: Bus, roster: Roster) -> None:
        self._bus, self._roster = bus, roster
        self._table = bus.table("teams")
        self._by_hash: dict[str, TeamInfo] = {}

    async def find(self, name: str, sticky: str = "") -> TeamInfo | None:
        """As the routed release defines it. A team outlives its workers, so that a restart refuses nobody."""
        if not is_name(name):
            return None
        release = self._bus.routes.release("coordinator", sticky, name)
        if workers := self._roster.workers("coordinator", release, name):
            return await self._info(workers[-1].teams[name])
        latest = await self._table.get(f"latest.{name}")
        return await self._info(latest.decode()) if latest else None

    async def offered(self) -> list[TeamInfo]:
        """Those with a live coordinator or, while there is none at all, every one that has had one."""
        names = {name for worker in self._roster.workers("coordinator") for name in worker.teams}
        return [team for name in sorted(names or await self.names()) if (team := await self.find(name))]

    async def running(self) -> list[TeamInfo]:
        """Those whose main release has a live coordinator, as that release defines them. All processes agree."""
        found = []
        for name in sorted({name for worker in self._roster.workers("coordinator") for name in worker.teams}):
            release = self._bus.routes.main_release("coordinator", name)
            hashes = {worker.teams[name] for worker in self._roster.workers("coordinator", release, name)}
            # Several while its workers are being replaced.
            if len(hashes) > 1 and (latest := (await self._table.get(f"latest.{name}") or b"").decode()) in hashes:
                hashes = {latest}
            if hashes and (team := await self._info(min(hashes))):
                found.append(team)
        return found

    async def scheduling(self) -> list[TeamInfo]:
        """Those with a schedule. While no coordinator runs they are as last stored, so that one can be paused."""
        return [team for team in await self.running() or await self.offered() if team.schedules]

    async def names(self) -> set[str]:
        return await team_names(self._bus)

    async def _info(self, team_hash: str) -> TeamInfo | None:
        if team_hash not in self._by_hash and (info := await team_info(self._bus, team_hash)):
            self._by_hash[team_hash] = info
        return self._by_hash.get(team_hash)
