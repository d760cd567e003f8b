"""A loopback TCP relay that can be cut, to stand for a network that fails."""

import asyncio
import contextlib

from tests.support.ports import free_port


class Relay:
    def __init__(self, target_port):
        self.port, self._target = free_port(), target_port
        self._server, self._writers = None, set()

    async def open(self):
        self._server = self._server or await asyncio.start_server(self._relay, "127.0.0.1", self.port)

    def cut(self):
        """Drop every connection, and refuse new ones until `open`."""
        if self._server:
            self._server.close()
        self._server = None
        while self._writers:
            self._writers.pop().transport.abort()

    async def _relay(self, reader, writer):
        self._writers.add(writer)
        with contextlib.closing(writer), contextlib.suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target)
            await asyncio.gather(_copy(reader, far_writer), _copy(far_reader, writer))
        self._writers.discard(writer)


async def _copy(reader, writer):
    with contextlib.closing(writer), contextlib.suppress(OSError):
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
