"""A temporary NATS server with the workers under test."""

import asyncio
import contextlib
import json
import os
import re
import secrets
import tempfile
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from moot_agents.runs.run import Outside
from moot_agents.teams.team import Team
from moot_agents.workers.worker import WorkerHost
from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.nats_program import find_nats_server
from moot_bus.process_group import process_group
from moot_bus.service import Options
from moot_bus.settings import DataFolder, NatsAccess
from moot_contracts import requests as r
from moot_contracts.base import now
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_coordinator.turn import take_turn
from moot_log.log import Log
from moot_specialists.service import do_task


@contextlib.asynccontextmanager
async def sandbox(real: Bus, teams: Iterable[Team], outside: Outside) -> AsyncIterator[Log]:
    """For a backtest. Only knowledge searches reach the real stack."""
    async with _workers(teams, outside) as log:
        await _answer_tools(log.bus, real)
        yield log


@contextlib.asynccontextmanager
async def sealed_sandbox(teams: Sequence[Team], outside: Outside) -> AsyncIterator[Log]:
    """For evals, which need no stack. Memory is its own, and knowledge is that of the teams' folders."""
    from moot_context.service import service as context
    from moot_memory.service import service as memory

    with tempfile.TemporaryDirectory(prefix="moot-eval-") as folder:
        options = Options(_OwnData(Path(folder)), team_folders=tuple(each.folder for each in teams))
        async with _workers(teams, outside) as log, memory(log.bus, options), context(log.bus, options):
            for team in teams:  # This waits for the index.
                await log.bus.request(r.LIST_DOCUMENTS, r.ListDocuments(team=team.name), team.name)
            yield log


class _OwnData(DataFolder):
    def database_url(self, service: str, *, create: bool = True) -> str:
        """Whatever MOOT_DATABASE_URL says."""
        return f"sqlite+aiosqlite:///{quote(str(self.path / service))}.db"


@contextlib.asynccontextmanager
async def _workers(teams: Iterable[Team], outside: Outside) -> AsyncIterator[Log]:
    async with (
        _scratch_nats() as access,
        Bus.connect(access, "backtest") as bus,
        WorkerHost.working(bus, "coordinator", take_turn, outside) as coordinator,
        WorkerHost.working(bus, "specialists", do_task, outside) as specialists,
    ):
        for team in teams:
            await coordinator.serve(DEFAULT_RELEASE, team)
            await specialists.serve(DEFAULT_RELEASE, team)
        yield Log(bus)


async def _answer_tools(bus: Bus, real: Bus) -> None:
    """For the tools that really run. Their memory is empty, and keeps nothing."""

    async def search(request: r.SearchKnowledge) -> r.Passages:
        return await real.request(r.SEARCH_KNOWLEDGE, request, request.team)

    async def nothing(_: r.RecallFacts | r.ForgetFacts) -> r.Facts:
        return r.Facts(facts=[])

    async def save(request: r.SaveFacts) -> r.Facts:
        return r.Facts(facts=[r.Fact(**dict(each), origin=request.origin, saved_at=now()) for each in request.facts])

    await bus.answer(r.SEARCH_KNOWLEDGE, DEFAULT_RELEASE, search)
    await bus.answer(r.RECALL_FACTS, DEFAULT_RELEASE, nothing)
    await bus.answer(r.FORGET_FACTS, DEFAULT_RELEASE, nothing)
    await bus.answer(r.SAVE_FACTS, DEFAULT_RELEASE, save)


@contextlib.asynccontextmanager
async def _scratch_nats() -> AsyncIterator[NatsAccess]:
    token = f"moot_{secrets.token_hex(24)}"
    config = {"listen": "127.0.0.1:-1", "jetstream": {"store_dir": "."}, "authorization": {"token": token}}
    with tempfile.TemporaryDirectory(prefix="moot-backtest-") as folder, process_group() as group, _one_replica():
        (Path(folder) / "nats.conf").write_text(json.dumps(config))
        server = await asyncio.create_subprocess_exec(
            find_nats_server(), "--config", "nats.conf", cwd=folder, stdin=DEVNULL, stderr=PIPE, process_group=group
        )
        assert server.stderr
        try:
            address = await _address(server.stderr)
            draining = asyncio.create_task(server.stderr.read())
            yield NatsAccess((f"nats://{address}",), token=token)
            draining.cancel()
        finally:
            with contextlib.suppress(ProcessLookupError):
                server.kill()
            await server.wait()


async def _address(log: asyncio.StreamReader) -> str:
    line = ""
    async for raw in log:
        if address := re.search(r"client connections on (\S+)", line := raw.decode(errors="replace")):
            return address[1]
    raise MootError(f"the sandbox's nats-server did not start: {line.strip()}")


@contextlib.contextmanager
def _one_replica() -> Iterator[None]:
    """MOOT_NATS_REPLICAS describes the real cluster, and a single server refuses more than one."""
    replicas = os.environ.pop("MOOT_NATS_REPLICAS", None)
    try:
        yield
    finally:
        if replicas:
            os.environ["MOOT_NATS_REPLICAS"] = replicas
