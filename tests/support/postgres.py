"""A real PostgreSQL server for a test session, with a fresh database for each use."""

import asyncio
import contextlib
import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Self

from tests.support.docker_engine import use_containers
from tests.support.ports import free_port
from tests.support.postgres_programs import find_postgres

IMAGE = "postgres:17-alpine"
USER = "moot"


class PostgresServer:
    def __init__(self) -> None:
        self._port, self._password = free_port(), secrets.token_hex(16)
        self._cleanup = contextlib.ExitStack()

    def start(self) -> Self:
        with contextlib.ExitStack() as cleanup:
            (self._start_container if use_containers() else self._start_program)(cleanup)
            self._cleanup = cleanup.pop_all()
        return self

    def stop(self) -> None:
        self._cleanup.close()

    @contextlib.contextmanager
    def database(self) -> Iterator[str]:
        """The `postgresql://` URL of an empty database, which is dropped afterwards."""
        name = f"test_{secrets.token_hex(8)}"
        self._execute(f"CREATE DATABASE {name}")
        try:
            yield self._url(name)
        finally:
            self._execute(f"DROP DATABASE {name} WITH (FORCE)")

    def _url(self, database: str) -> str:
        return f"postgresql://{USER}:{self._password}@127.0.0.1:{self._port}/{database}"

    def _execute(self, statement: str) -> None:
        import asyncpg

        async def execute() -> None:
            connection = await asyncpg.connect(self._url("postgres"), ssl=False)
            try:
                await connection.execute(statement)
            finally:
                await connection.close()

        # In a thread, so that the test's own event loop, running or not, is left alone.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, execute()).result()

    def _start_container(self, cleanup: contextlib.ExitStack) -> None:
        from testcontainers.community.postgres import PostgresContainer

        container = PostgresContainer(IMAGE, username=USER, password=self._password, dbname="postgres")
        # with_bind_ports cannot name an interface, and would publish on all of them.
        container.ports["5432"] = ("127.0.0.1", self._port)
        cleanup.enter_context(container)

    def _start_program(self, cleanup: contextlib.ExitStack) -> None:
        programs = find_postgres()
        # Not under pytest's temporary folder, which the unprivileged user cannot enter.
        folder = Path(tempfile.mkdtemp(prefix="moot-postgres-"))
        cleanup.callback(shutil.rmtree, folder)
        (folder / "password").write_text(self._password)
        owner = _unprivileged_owner(folder)
        log = folder / "postgres.log"
        with log.open("wb") as output:
            options = {"cwd": folder, "stdout": output, "stderr": output, **owner}
            initdb = [programs / "initdb", "-D", "data", "-U", USER, "--pwfile=password", "--auth=scram-sha-256"]
            if subprocess.run([*initdb, "--encoding=UTF8", "--no-locale", "--no-sync"], **options).returncode:
                raise RuntimeError(f"initdb failed:\n{log.read_text()}")
            listen = ["-h", "127.0.0.1", "-p", str(self._port), "-c", "unix_socket_directories="]
            process = subprocess.Popen([programs / "postgres", "-D", "data", *listen, "-c", "fsync=off"], **options)
        cleanup.callback(process.wait)
        cleanup.callback(process.send_signal, signal.SIGQUIT)  # the immediate shutdown: the data is thrown away
        deadline = time.monotonic() + 60
        while "ready to accept connections" not in log.read_text():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"PostgreSQL did not start:\n{log.read_text()}")
            time.sleep(0.01)


def _unprivileged_owner(folder: Path) -> dict[str, Any]:
    """PostgreSQL refuses to run as root. Gives root's folder to `nobody`, and returns the arguments to run as it."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.iterdir()):
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
