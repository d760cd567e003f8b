"""Starting, watching and stopping a local stack."""

import asyncio
import contextlib
import importlib.util
import os
import signal
import socket
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from moot_bus.errors import MootError
from moot_bus.settings import DataFolder, number, setting
from moot_cli.launcher import locks
from moot_cli.launcher.listener import listen, url_of
from moot_cli.launcher.local_nats import LocalNats
from moot_cli.launcher.processes import Child, process_group
from moot_cli.launcher.workers import SERVICES, Worker


@dataclass(frozen=True)
class Plan:
    data: DataFolder
    host: str
    port: int | None
    teams: Sequence[Path] = ()
    borrowed: bool = False
    """Started for other commands, and over when the last of them ends."""


def launch(plan: Plan, on_ready: Callable[[str], None]) -> None:
    """Run a stack until SIGINT or SIGTERM."""
    with locks.Lock(plan.data, locks.STACK) as lock:
        # A stack that was killed a moment ago may not have let go yet.
        if not lock.take(patience_s=1):
            other = plan.data.stack()
            where = f" at {other['url']} (pid {other['pid']})" if other.get("url") else ""
            raise MootError(f"a stack is already running on {plan.data.path}{where}: stop it, or pass another --data")
        with listen(plan.host, plan.port) as listener, process_group() as group:
            asyncio.run(_Stack(plan, listener, group, lock).run(on_ready))


class _Stack:
    def __init__(self, plan: Plan, listener: socket.socket, group: int, lock: locks.Lock) -> None:
        self._plan, self._url = plan, url_of(listener)
        self._record: dict[str, Any] = {"natsUrl": plan.data.stack().get("natsUrl", "")}
        self._note(pid=os.getpid(), borrowed=plan.borrowed)
        self._grace_s = number("MOOT_STOP_GRACE", 5)
        _check_teams(plan.teams)
        plan.data.operator_token()
        self._nats = [] if setting("MOOT_NATS_URL") else [LocalNats(plan.data, group, lock.fd, self._nats_started)]
        arguments = [f"--data={plan.data.path}", *(f"--teams={folder}" for folder in plan.teams)]
        self._workers = [
            Worker(name, group, arguments, listener)
            for name in SERVICES
            if importlib.util.find_spec(f"moot_{name}.service")
        ]

    async def run(self, on_ready: Callable[[str], None]) -> None:
        stop = asyncio.Event()
        hangup = [] if signal.getsignal(signal.SIGHUP) is signal.SIG_IGN else [signal.SIGHUP]
        for ending in (signal.SIGINT, signal.SIGTERM, *hangup):
            asyncio.get_running_loop().add_signal_handler(ending, stop.set)
        with locks.Lock(self._plan.data, locks.USERS) as users:
            try:
                await _until_first([stop.wait(), self._serve(on_ready), self._until_unused(users)])
            finally:
                self._note(url=None)
                stop.clear()
                # A second signal does not wait for the turns in hand.
                await _until_first([stop.wait(), _stop(self._workers, self._grace_s + 3)])
                await _stop(self._workers, 0)
                await _stop(self._nats, 5)

    async def _serve(self, on_ready: Callable[[str], None]) -> None:
        for children in (self._nats, self._workers):
            await _until_first((child.start() for child in children), asyncio.FIRST_EXCEPTION)
        self._note(url=self._url)
        on_ready(self._url)
        await _until_first(child.keep_alive() for child in (*self._nats, *self._workers))

    async def _until_unused(self, users: locks.Lock) -> None:
        """The lock is then kept, so that a newcomer waits for this stack to end and starts another."""
        if not self._plan.borrowed:
            await asyncio.Future()
        while not users.take():  # noqa: ASYNC110
            await asyncio.sleep(0.5)

    def _nats_started(self, url: str, pid: int) -> None:
        self._note(natsUrl=url, natsPid=pid)

    def _note(self, **fields: Any) -> None:
        self._record |= fields
        self._plan.data.save_stack(**self._record)


def _check_teams(folders: Sequence[Path]) -> None:
    """Before any worker starts, so that a mistake in a team is reported once."""
    if folders:
        with contextlib.suppress(ModuleNotFoundError):
            from moot_agents.teams.folders import find_teams
            from moot_agents.teams.loading import load_team

            for path in find_teams(folders).values():
                load_team(path)


async def _stop(children: Iterable[Child], patience_s: float) -> None:
    await asyncio.gather(*(child.stop(patience_s) for child in children))


async def _until_first(works: Iterable[Coroutine[Any, Any, Any]], event: str = asyncio.FIRST_COMPLETED) -> None:
    """Run these together until the event, cancel the rest, and raise the first one's error."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=event) if tasks else ((), ())
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
