"""A real nats-server for one test, which can be stopped, killed and started again on the same store."""

import functools
import json
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Self

from moot_bus.nats_program import find_nats_server
from tests.support.docker_engine import use_containers
from tests.support.ports import free_port

IMAGE = "nats:2.15"
READY = "Server is ready"

nats_program = functools.cache(find_nats_server)


class NatsServer:
    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder).absolute()
        self.port = free_port()
        self.url = f"nats://127.0.0.1:{self.port}"
        self._running: _Program | _Container | None = None

    def start(self) -> Self:
        """Returns once clients can connect and the streams are recovered."""
        if self._running:
            raise RuntimeError("nats-server is already running")
        self.folder.mkdir(parents=True, exist_ok=True)
        server = self._running = (_Container if use_containers() else _Program)(self.folder, self.port)
        deadline = time.monotonic() + 30
        while READY not in (log := server.log()):
            if not server.alive() or time.monotonic() > deadline:
                log = server.log()
                self.kill()
                raise RuntimeError(f"nats-server did not start:\n{log}")
            time.sleep(0.005)
        return self

    @property
    def pid(self) -> int:
        """Not of one in a container."""
        return self._running._process.pid

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def _end(self, how: signal.Signals) -> None:
        server, self._running = self._running, None
        if server:
            server.end(how)


def _write_config(folder: Path, listen: str, store: str) -> Path:
    config = {"listen": listen, "jetstream": {"store_dir": store, "sync_interval": "always"}}
    path = folder / "nats.conf"
    path.write_text(json.dumps(config, indent=2, ensure_ascii=False), encoding="utf-8")
    return path


class _Program:
    def __init__(self, folder: Path, port: int) -> None:
        config = _write_config(folder, f"127.0.0.1:{port}", str(folder))
        self._log = folder / "nats.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen([nats_program(), "--config", config], stdout=log, stderr=log)

    def log(self) -> str:
        return self._log.read_text(errors="replace")

    def alive(self) -> bool:
        return self._process.poll() is None

    def end(self, how: signal.Signals) -> None:
        self._process.send_signal(how)
        try:
            self._process.wait(10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class _Container:
    def __init__(self, folder: Path, port: int) -> None:
        from testcontainers.core.container import DockerContainer

        _write_config(folder, "0.0.0.0:4222", "/data")
        # As this user, so that pytest can delete the store afterwards.
        self._container = DockerContainer(IMAGE, command="--config /data/nats.conf", user=str(os.getuid()))
        self._container.with_volume_mapping(folder, "/data", "rw")
        # with_bind_ports cannot name an interface, and would publish on all of them.
        self._container.ports["4222/tcp"] = ("127.0.0.1", port)
        self._container.start()

    def log(self) -> str:
        return b"".join(self._container.get_logs()).decode(errors="replace")

    def alive(self) -> bool:
        self._container.reload()
        return self._container.status in ("created", "running")

    def end(self, how: signal.Signals) -> None:
        if how != signal.SIGKILL:
            self._container.get_wrapped_container().stop()
        self._container.stop()  # a forced removal, which is a SIGKILL
