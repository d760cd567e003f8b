"""Starting a stack's services by forking, so that what they share is imported once. For Linux only.

`python -m moot_cli.launcher.forking PLAN` imports, forks and exits. The launcher adopts the services that it leaves.
"""

import contextlib
import gc
import importlib
import json
import os
import runpy
import sys
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, NoReturn

from moot_bus.command import import_nats
from moot_bus.optional_imports import hidden


class ServiceCommand(NamedTuple):
    service: str
    command: list[str]
    """The command line that would start it without forking."""
    fds: list[int]
    """The descriptors that it keeps. It writes its pid to the last."""


def _groups(services: Sequence[ServiceCommand]) -> list[tuple[Callable[[], None], list[ServiceCommand]]]:
    """Groups of services, each with what prepares the heavy parts that only it needs, the slowest first."""
    shared = {("coordinator", "specialists"): _prepare_workers, ("memory", "audit"): _prepare_databases}
    groups = [(prepare, [each for each in services if each.service in names]) for names, prepare in shared.items()]
    return [*groups, (_preload, [each for each in services if not any(each.service in names for names in shared)])]


def _preload(*modules: str) -> None:
    for module in modules:
        # The service that needs it will fail in its turn, and report why.
        with contextlib.suppress(Exception):
            importlib.import_module(module)


def _prepare_workers() -> None:
    """A page that a service touches is copied, so as much as can be is done before the fork."""
    _preload("moot_coordinator.service", "moot_specialists.service", "jsonschema")
    with contextlib.suppress(Exception):
        from moot_agents.builtin import builtin_tools
        from moot_agents.models.catalogue import configured_models
        from moot_log.log import Snapshots

        for provider in (each.provider for each in configured_models() if each.provider.is_set_up):
            _preload(f"moot_agents.models.wires.{provider.api}", "httpcore2")
        builtin_tools()
        Snapshots.prepare()


def _prepare_databases() -> None:
    _preload("moot_memory.service", "moot_audit.service", "aiosqlite", "sqlalchemy.dialects.sqlite.aiosqlite")


def _run_service(service: ServiceCommand, services: Sequence[ServiceCommand], parent: int) -> NoReturn:
    from setproctitle import setproctitle

    for fd in {fd for each in services for fd in each.fds}.difference(service.fds):
        os.close(fd)
    setproctitle(" ".join(service.command))
    while os.getppid() == parent:
        time.sleep(0.002)
    try:
        os.write(service.fds[-1], os.getpid().to_bytes(4))
    except ConnectionError:
        sys.exit(1)  # Another service has failed, and the launcher has said why.
    sys.argv = ["moot", *service.command[service.command.index("serve") :]]
    runpy.run_module("moot_cli", run_name="__main__")
    sys.exit()


def fork_services(births: Sequence[ServiceCommand]) -> NoReturn:
    # A collection would only touch, and so copy, pages that the services could share. Each turns it on again.
    gc.disable()
    import_nats()
    with hidden("uvicorn"):  # FastStream would import it, and only the gateway needs it.
        _preload("moot_bus.service")
    _preload("moot_cli.main", "moot_cli.commands.serve", "moot_log.log", "uvloop", "setproctitle")
    for prepare, group in _groups(births):
        if group and os.fork() == 0:
            prepare()
            parent = os.getpid()
            for service in group:
                if os.fork() == 0:
                    _run_service(service, births, parent)
            os._exit(0)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


if __name__ == "__main__":
    fork_services([ServiceCommand(*each) for each in json.loads(sys.argv[1])])
