"""The command that runs services: `moot serve SERVICE`, or `moot-SERVICE` where only that service is installed.

A new service is named here, in `moot_cli/launcher/workers.py`, in `moot_cli/nats_accounts.py` (its permissions), in the
root pyproject.toml and in infra/import-rules.toml. To deploy it, add it to the files in infra/deploy and to
tests/chaos/deployment.py.
"""

import contextlib
import gc
import importlib
import logging
import os
import re
import socket
import sys
from collections.abc import AsyncIterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from moot_bus.errors import MootError
from moot_bus.listener import listen
from moot_bus.optional_imports import hidden
from moot_bus.options import data_option, host_option, port_option, run, team_folders, teams_option
from moot_bus.settings import DataFolder, setting

if TYPE_CHECKING:
    from moot_bus.bus import Bus
    from moot_bus.service import Offer, Options, Service


SERVICES = ("gateway", "coordinator", "specialists", "followup", "context", "memory", "audit", "workspace")
"""In the order in which they stop: running turns still need the later ones."""
READY = "ready"
"""What a service reports to `moot up` once it has announced itself. Anything else is why it could not start."""
HEARTBEAT, HEARTBEAT_S = b"\0", 0.5
"""What its event loop sends from then on, whatever the state of NATS, and how often."""


@click.command("serve")
@click.argument("service", nargs=-1, required=True)
@click.option("--release", envvar="MOOT_RELEASE", default="stable", help="The release it joins.  [env: MOOT_RELEASE]")
@teams_option
@host_option
@port_option
@click.option(
    "--probe-port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help="Answer /healthz and /readyz on this port of --host.",
)
@click.option("--listener-fd", type=int, hidden=True)
@click.option("--report-fd", type=int, hidden=True)
@data_option
def command(
    service: Sequence[str],
    release: str,
    teams: tuple[Path, ...],
    host: str,
    port: int | None,
    listener_fd: int | None,
    report_fd: int | None,
    data: DataFolder,
    probe_port: int | None = None,
) -> None:
    """Run a service, or several in one process, joining a stack.

    SERVICE is gateway, coordinator, specialists, followup, context, memory, audit or workspace. A gateway runs followup
    too, unless MOOT_HOST_FOLLOWUP is off. The stack is the one on the data folder, or at MOOT_NATS_URL.
    """
    # Nearly all that a start allocates is kept. `serve_together` turns collection on again.
    gc.disable()
    import_nats()
    from moot_bus.service import Options, serve_together
    from moot_contracts.subjects import is_name

    if unknown := [name for name in service if name not in SERVICES]:
        raise MootError(f"there is no service {unknown[0]!r}: choose one of {', '.join(SERVICES)}")
    if not is_name(release):
        raise MootError(f"{release!r} cannot name a release: use up to 64 letters, digits, '-' and '_'")
    launcher = _Launcher(report_fd)
    os.environ["MOOT_ROLES"] = str(data.roles())
    if not (setting("MOOT_BUNDLED_TEAMS") or setting("MOOT_NATS_URL")):
        # Or one more worker would bring back the teams that `moot up` left out.
        os.environ["MOOT_BUNDLED_TEAMS"] = data.stack().get("bundled") or ""
    try:
        services, listener = {name: _load(name) for name in SERVICES if name in service}, None
        if "gateway" in services:
            listener = listen(host, port) if listener_fd is None else socket.socket(fileno=listener_fd)
            if "followup" not in services:
                services["gateway"] = _with_followup(services["gateway"])
        probe_listener = listen(host, probe_port, "--probe-port") if probe_port else None
        options = Options(data, release, team_folders(teams), listener, probe_listener)
        run(serve_together(services, options, launcher.report_ready))
    except MootError as error:
        if launcher.report_start(str(error)):
            raise click.exceptions.Exit(1) from error
        raise
    finally:
        launcher.close()


class _Launcher:
    """The socket to the `moot up` that started this service, if one did."""

    def __init__(self, fd: int | None) -> None:
        self._socket = None if fd is None else socket.socket(fileno=fd)
        self._is_waiting = fd is not None
        if self._socket:
            self._socket.setblocking(False)
            self._socket.set_inheritable(False)

    def report_start(self, outcome: str) -> bool:
        """False if nobody is waiting to hear how the start went."""
        was_waiting, self._is_waiting = self._is_waiting, False
        if was_waiting:
            self._send(outcome.encode(errors="replace"))
        return was_waiting

    def report_ready(self) -> None:
        if self.report_start(READY):
            self._beat()

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def _beat(self) -> None:
        import asyncio  # Only here: `moot --help` imports this module.

        self._send(HEARTBEAT)
        asyncio.get_running_loop().call_later(HEARTBEAT_S, self._beat)

    def _send(self, data: bytes) -> None:
        # It stops listening at the first service that fails, and reads nothing while it is suspended.
        with contextlib.suppress(OSError):
            if self._socket:
                self._socket.send(data)


def main(service: str | None = None) -> None:
    """For `python -m moot_SERVICE`, and for the script `moot-SERVICE`. It reads no `.env` file."""
    service = service or Path(sys.argv[0]).name.removeprefix("moot-")
    try:
        command.main([service, *sys.argv[1:]], f"moot-{service}")
    except MootError as error:
        sys.exit(f"error: {error}")


def import_nats() -> None:
    """Without aiohttp, which would add 7 MB and 0.1 s to each process. nats-py uses it only for WebSocket addresses."""
    if not re.search("wss?://", setting("MOOT_NATS_URL") or "", re.IGNORECASE):
        with hidden("aiohttp"):
            importlib.import_module("nats")


def _load(name: str) -> "Service":
    if not find_spec(f"moot_{name}"):
        raise MootError(f"the service {name} is not installed here: install moot-{name}")
    service: Service = importlib.import_module(f"moot_{name}.service").service
    return service


def _with_followup(gateway: "Service") -> "Service":
    """On the gateway's connection, so that a deployment needs no further process or NATS user."""

    @contextlib.asynccontextmanager
    async def both(bus: "Bus", options: "Options") -> AsyncIterator["Offer"]:
        from moot_bus.service_settings import ServiceSettings

        async with contextlib.AsyncExitStack() as running:
            if not find_spec("moot_followup"):
                logging.getLogger("moot.service").info("moot-followup is not installed here, so run it elsewhere")
            elif ServiceSettings.read().host_followup:
                await running.enter_async_context(_load("followup")(bus, options))
            yield await running.enter_async_context(gateway(bus, options))

    return both
