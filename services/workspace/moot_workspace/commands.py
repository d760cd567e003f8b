"""Running one shell command, under limits of time and output."""

import asyncio
import contextlib
import os
import signal

from moot_workspace.folder import Folder
from moot_workspace.sandbox import Sandbox

KEPT_BYTES = 16_000
MOST_BYTES = 50 << 20

# Its input closes when the service dies, however it dies, and the whole process group is then killed.
_LIFELINE = 'exec 3<&0 </dev/null; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-'


class _Output(asyncio.SubprocessProtocol):
    """Keeps the start and the end, which is where a command says what went wrong."""

    def __init__(self) -> None:
        self.head, self.tail, self.size = b"", b"", 0
        self.over, self.exited, self.drained = asyncio.Event(), asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        room = KEPT_BYTES // 2 - len(self.head)
        self.head, self.tail = self.head + data[:room], (self.tail + data[room:])[-KEPT_BYTES // 2 :]
        self.size += len(data)
        if self.size > MOST_BYTES:
            self.over.set()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if fd == 1:
            self.drained.set()

    def process_exited(self) -> None:
        self.over.set()
        self.exited.set()

    @property
    def text(self) -> str:
        left_out = self.size - len(self.head) - len(self.tail)
        gap = f"\n[{left_out:,} bytes left out]\n".encode() if left_out else b""
        return (self.head + gap + self.tail).decode(errors="replace")


async def run(sandbox: Sandbox, folder: Folder, command: str, timeout_s: float | None) -> str:
    """How it ended, then its output. Whatever it started ends with it, also when this is cancelled."""
    process, output = await asyncio.get_running_loop().subprocess_exec(
        _Output,
        *("/bin/sh", "-c", _LIFELINE, "sh", *sandbox.command_line(folder, command)),
        stderr=asyncio.subprocess.STDOUT,
        cwd=folder.root,
        env=sandbox.environment,
        start_new_session=True,
    )
    try:
        async with asyncio.timeout(timeout_s):
            await output.over.wait()
        flooded = output.size > MOST_BYTES
        ending = f"Stopped after {MOST_BYTES >> 20} MB of output" if flooded else None
    except TimeoutError:
        ending = f"Stopped at its time limit of {timeout_s:g} s"
    finally:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.get_pid(), signal.SIGKILL)
        with contextlib.closing(process), contextlib.suppress(TimeoutError):
            async with asyncio.timeout(2):
                await output.exited.wait()
                await output.drained.wait()
    return f"[{ending or f'Exit status {process.get_returncode()}'}]\n{output.text}"
