"""HTTP probes of a service's process, for an orchestrator such as Kubernetes.

They are answered on the service's own event loop, so a process that is stuck answers neither.
"""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator
from http import HTTPStatus

from nats.aio.client import Client

_PATIENCE_S = 5


class Probes:
    def __init__(self) -> None:
        self.connections: list[Client] = []
        self.phase = "starting"
        """Then `running`, and `stopping`."""

    def why_not_alive(self) -> str | None:
        """Only what a restart would mend: waiting for NATS or for the database is no reason."""
        if self.phase == "running" and any(each.is_closed for each in self.connections):
            return "the connection to NATS is closed for good"
        return None

    def why_not_ready(self) -> str | None:
        if self.phase != "running":
            return self.phase
        return None if all(each.is_connected for each in self.connections) else "not connected to NATS"

    @contextlib.asynccontextmanager
    async def answering(self, listener: socket.socket) -> AsyncIterator[None]:
        """`/healthz` and `/readyz`. Not through a web framework, which most services would load for this alone."""
        with contextlib.closing(await asyncio.start_server(self._answer, sock=listener)):
            yield

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(OSError, EOFError, asyncio.LimitOverrunError):
            async with asyncio.timeout(_PATIENCE_S):
                method, _, rest = (await reader.readuntil(b"\r\n\r\n")).partition(b" ")
            status, text = self._outcome(rest.partition(b" ")[0].partition(b"?")[0])
            head = f"HTTP/1.1 {status.value} {status.phrase}\r\nContent-Type: text/plain\r\nConnection: close\r\n"
            writer.write(f"{head}Content-Length: {len(text)}\r\n\r\n{'' if method == b'HEAD' else text}".encode())

    def _outcome(self, path: bytes) -> tuple[HTTPStatus, str]:
        if not (check := {b"/healthz": self.why_not_alive, b"/readyz": self.why_not_ready}.get(path)):
            return HTTPStatus.NOT_FOUND, "the probes are /healthz and /readyz"
        return (HTTPStatus.SERVICE_UNAVAILABLE, problem) if (problem := check()) else (HTTPStatus.OK, "ok")
