"""The lifecycle of a service: connect, start, announce, wait for a signal, stop."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import os
import signal
import socket
import time
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

import nats.errors

from moot_bus import logs, metrics, tracing
from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.probes import Probes
from moot_bus.roster import Announcer
from moot_bus.service_settings import ServiceSettings
from moot_bus.settings import DataFolder, NatsAccess
from moot_contracts.base import new_id
from moot_contracts.subjects import DEFAULT_RELEASE
from moot_contracts.workers import Announcement, ModelProblem

_IDLE_CHECK_S = 10
_IDLE_SHARE = 0.05
_IDLE_ROUNDS = 9
"""Caches free their memory within about a minute of their last use."""
logger = logging.getLogger("moot.service")

_START_PATIENCE_S, _START_PAUSE_S = 120, 0.5
"""An election may take ten seconds, and another may follow it."""


@dataclass(frozen=True)
class Options:
    data: DataFolder
    release: str = DEFAULT_RELEASE
    team_folders: tuple[Path, ...] = ()
    listener: socket.socket | None = None
    """Where the gateway takes connections."""
    probe_listener: socket.socket | None = None


@dataclass(frozen=True)
class Offer:
    """What a started service announces."""

    teams: dict[str, str] = field(default_factory=dict)
    url: str | None = None
    releases: dict[str, dict[str, str]] = field(default_factory=dict)
    """Further releases that it serves, each with its teams."""
    model_problems: Callable[[], list[ModelProblem]] = list


Service = Callable[[Bus, Options], AbstractAsyncContextManager[Offer]]


async def serve(name: str, service: Service, options: Options, on_ready: Callable[[], object] = lambda: None) -> None:
    """Run a service until SIGINT or SIGTERM."""
    await serve_together({name: service}, options, on_ready)


async def serve_together(services: Mapping[str, Service], options: Options, on_ready: Callable[[], object]) -> None:
    """Run several in this process, each on its own connection. They stop in the order given."""
    process, settings, stop = "+".join(services), ServiceSettings.read(), asyncio.Event()
    logs.configure(process, options.release)
    tracing.configure(process, options.release)
    async with AsyncExitStack() as running:
        probes = Probes()
        if options.probe_listener:
            await running.enter_async_context(probes.answering(options.probe_listener))
        announcers: list[Announcer] = []
        for name in reversed([*services]):
            bus, offer = await running.enter_async_context(_started(name, services[name], options))
            running.push_async_callback(bus.stop_answering, settings.stop_grace)
            probes.connections.append(bus.client)
            announcers += _announcers(name, bus, offer, options.release)
        for ending in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(ending, stop.set)
        # Imported objects are never freed, so keep the garbage collector from scanning them again and again.
        gc.freeze()
        gc.set_threshold(20_000, 10, 10)
        gc.enable()
        bus.spawn(release_memory_when_idle())
        await metrics.answer_scrapes(bus.client, process)
        for announcer in announcers:
            await announcer.start()
        if settings.health_file:
            bus.spawn(_show_health(bus, Path(settings.health_file)))
        probes.phase = "running"
        on_ready()
        logger.info("started")
        await stop.wait()
        probes.phase = "stopping"
        logger.info("stopping")
        for announcer in announcers:
            await announcer.leave()


def _announcers(name: str, bus: Bus, offer: Offer, own_release: str) -> Iterator[Announcer]:
    where = {"service": name, "pid": os.getpid(), "host": socket.gethostname(), "url": offer.url}
    for release, teams in {**offer.releases, own_release: offer.teams}.items():
        announcement = Announcement(worker_id=new_id("worker"), release=release, teams=teams, **where)
        announcement.teams = teams  # Not pydantic's copy: a team's hash changes when an MCP server joins it.
        yield Announcer(bus, announcement, offer.model_problems)


@asynccontextmanager
async def _started(name: str, service: Service, options: Options) -> AsyncIterator[tuple[Bus, Offer]]:
    """A start that meets a restart of NATS, or an election in its cluster, is tried again."""
    deadline = time.monotonic() + _START_PATIENCE_S
    while True:
        async with AsyncExitStack() as stack:
            bus = await stack.enter_async_context(Bus.connect(NatsAccess.find(options.data, name), name))
            try:
                offer = await stack.enter_async_context(service(bus, options))
            except (nats.errors.Error, Unavailable) as error:
                if time.monotonic() > deadline or getattr(error, "service", "NATS") != "NATS":
                    raise
                logger.warning("could not start (%s); trying again", error)
                await asyncio.sleep(_START_PAUSE_S)
                continue
            yield bus, offer
            return


async def _show_health(bus: Bus, file: Path) -> None:
    """For a container's health check, which can then look at a file's age rather than start Python."""
    while True:
        if bus.client.is_connected:
            await asyncio.to_thread(file.touch)
        await asyncio.sleep(1)


async def release_memory_when_idle() -> None:
    """An idle process allocates too little to start a collection, and the C library keeps what was freed."""
    rounds = 1  # For what the start left behind.
    while True:
        used = time.process_time()
        await asyncio.sleep(_IDLE_CHECK_S)
        if time.process_time() - used > _IDLE_CHECK_S * _IDLE_SHARE:
            rounds = _IDLE_ROUNDS
        elif rounds:
            rounds -= 1
            gc.collect()
            with contextlib.suppress(AttributeError):  # only glibc has it
                ctypes.CDLL(None).malloc_trim(0)
