"""A NATS of its own, with the candidate's workers on it. All that leaves it is a search of the real knowledge."""

import asyncio
import contextlib
import json
import os
import re
import secrets
import tempfile
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from moot_agents.runs.outside import Outside
from moot_agents.runs.serving import Staff
from moot_agents.teams.team import Team
from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.settings import NatsAccess
from moot_cli.launcher.processes import Child, process_group
from moot_cli.nats_program import NatsServerError, find_nats_server
from moot_contracts import requests as r
from moot_contracts.base import now
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_coordinator.turn import take_turn
from moot_log.log import Log
from moot_specialists.service import do_task


@contextlib.asynccontextmanager
async def sandbox(real: Bus, teams: Iterable[Team], outside: Outside) -> AsyncIterator[Log]:
    os.environ.pop("MOOT_NATS_REPLICAS", None)  # It describes the real cluster.
    async with (
        _scratch_nats() as access,
        Bus.connect(access, "backtest") as bus,
        Staff.working(bus, "coordinator", take_turn, outside) as coordinator,
        Staff.working(bus, "specialists", do_task, outside) as specialists,
    ):
        await _answer_tools(bus, real)
        for team in teams:
            await coordinator.serve(DEFAULT_RELEASE, team)
            await specialists.serve(DEFAULT_RELEASE, team)
        yield Log(bus)


async def _answer_tools(bus: Bus, real: Bus) -> None:
    """For the tools that really run. Their memory is empty, and keeps nothing."""

    async def search(request: r.SearchKnowledge) -> r.Passages:
        return await real.request(r.SEARCH_KNOWLEDGE, request, request.team)

    async def recall(_: r.RecallFacts) -> r.Facts:
        return r.Facts(facts=[])

    async def save(request: r.SaveFacts) -> r.Facts:
        return r.Facts(facts=[r.Fact(**dict(each), origin=request.origin, saved_at=now()) for each in request.facts])

    await bus.answer(r.SEARCH_KNOWLEDGE, DEFAULT_RELEASE, search)
    await bus.answer(r.RECALL_FACTS, DEFAULT_RELEASE, recall)
    await bus.answer(r.SAVE_FACTS, DEFAULT_RELEASE, save)


class _Nats(Child):
    async def listen(self, folder: Path) -> NatsAccess:
        token = f"moot_{secrets.token_hex(24)}"
        config = {"listen": "127.0.0.1:-1", "jetstream": {"store_dir": "."}, "authorization": {"token": token}}
        (folder / "nats.conf").write_text(json.dumps(config))
        try:
            program = str(find_nats_server())
        except NatsServerError as error:
            raise MootError(str(error)) from error
        process = await self._spawn(program, "--config", "nats.conf", cwd=folder, stderr=asyncio.subprocess.PIPE)
        assert process.stderr
        line = ""
        async for raw in process.stderr:
            if address := re.search(r"client connections on (\S+)", line := raw.decode(errors="replace")):
                self._draining = asyncio.create_task(process.stderr.read())
                return NatsAccess((f"nats://{address[1]}",), token=token)
        raise MootError(f"the sandbox's nats-server did not start: {line.strip()}")


@contextlib.asynccontextmanager
async def _scratch_nats() -> AsyncIterator[NatsAccess]:
    with tempfile.TemporaryDirectory(prefix="moot-backtest-") as folder, process_group() as group:
        server = _Nats("nats", group)
        try:
            yield await server.listen(Path(folder))
        finally:
            await server.stop(5)
