"""`moot serve`."""

import contextlib
import gc
import importlib
import os
import socket
from pathlib import Path

import click

from moot_bus.errors import MootError
from moot_bus.settings import DataFolder
from moot_cli.options import data_option, host_option, port_option, run, team_folders, teams_option


@click.command("serve")
@click.argument("service")
@click.option("--release", envvar="MOOT_RELEASE", default="stable", help="The release it joins.  [env: MOOT_RELEASE]")
@teams_option
@host_option
@port_option
@click.option("--listener-fd", type=int, hidden=True)
@click.option("--report-fd", type=int, hidden=True)
@data_option
def command(
    service: str,
    release: str,
    teams: tuple[Path, ...],
    host: str,
    port: int | None,
    listener_fd: int | None,
    report_fd: int | None,
    data: DataFolder,
) -> None:
    """Run one service, joining a stack.

    SERVICE is gateway, coordinator, specialists, context, memory, audit or workspace. The stack is the one on the data
    folder, or at MOOT_NATS_URL.
    """
    # Nearly all that a start allocates is kept. `serve` turns collection on again.
    gc.disable()
    from moot_bus.service import Options, serve
    from moot_cli.launcher.listener import listen
    from moot_cli.launcher.workers import READY, SERVICES
    from moot_cli.multi_agent import with_multi_agent_switch
    from moot_contracts.subjects import DEFAULT_RELEASE, is_name

    if service not in SERVICES:
        raise MootError(f"there is no service {service!r}: choose one of {', '.join(SERVICES)}")
    if not is_name(release):
        raise MootError(f"{release!r} cannot name a release: use up to 64 letters, digits, '-' and '_'")
    launcher = None if report_fd is None else socket.socket(fileno=report_fd)

    def report(outcome: str) -> bool:
        """Tell `moot up` how the start went, if it is waiting to hear."""
        if launcher is None or launcher.fileno() < 0:
            return False
        # It stops listening at the first service that fails.
        with launcher, contextlib.suppress(OSError):
            launcher.sendall(outcome.encode(errors="replace"))
        return True

    os.environ["MOOT_ROLES"] = str(data.roles())
    try:
        listener = None
        if service == "gateway":
            listener = listen(host, port) if listener_fd is None else socket.socket(fileno=listener_fd)
        options = Options(data, release, team_folders(teams), listener)
        work = importlib.import_module(f"moot_{service}.service").service
        if (service, release) == ("coordinator", DEFAULT_RELEASE):
            work = with_multi_agent_switch(work)
        run(serve(service, work, options, lambda: report(READY)))
    except MootError as error:
        if report(str(error)):
            raise click.exceptions.Exit(1) from error
        raise
