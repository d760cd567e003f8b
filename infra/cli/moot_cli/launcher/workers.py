"""The services of a local stack, each a `moot serve` of its own."""

import asyncio
import os
import socket
import sys
from collections.abc import Sequence

from moot_bus.errors import MootError
from moot_bus.settings import setting
from moot_cli.launcher.processes import Child, describe_exit

SERVICES = ("gateway", "coordinator", "specialists", "context", "memory", "audit")
READY = "ready"
"""What a worker reports once it has announced itself. Anything else is why it could not start."""

# -P keeps the working folder off the import path, where a user's own `email.py` would shadow Python's.
MOOT = (sys.executable, "-P", "-m", "moot_cli")


class Worker(Child):
    def __init__(self, name: str, group: int, arguments: Sequence[str], listener: socket.socket) -> None:
        super().__init__(name, group)
        self._fds = [listener.fileno()] if name == "gateway" else []
        self._arguments = [*arguments, *(f"--listener-fd={fd}" for fd in self._fds)]

    async def start(self) -> None:
        # Only a first start applies the switch: a restart must not undo a route that was set since.
        multi_agent = "" if self.process else setting("USE_MULTI_AGENT") or "true"
        # The launcher says when all is ready, so its services need speak only of trouble.
        env = os.environ | {"USE_MULTI_AGENT": multi_agent, "MOOT_LOG_LEVEL": setting("MOOT_LOG_LEVEL") or "warning"}
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                command = [*MOOT, "serve", self.name, *self._arguments, f"--report-fd={theirs.fileno()}"]
                process = await self._spawn(*command, env=env, pass_fds=[*self._fds, theirs.fileno()])
            ours.setblocking(False)
            report = (await asyncio.get_running_loop().sock_recv(ours, 1 << 16)).decode(errors="replace")
        if report != READY:
            ending = describe_exit(await process.wait())
            raise MootError(report or f"{self.name} {ending} as it started")
