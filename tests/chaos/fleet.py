"""Two of every service, each a process of its own, on one NATS server or on a cluster of three."""

import asyncio
import contextlib
import itertools
import json
import os
import signal
import subprocess
from urllib.parse import urlsplit

import nats

from moot_bus import streams
from tests.support.nats import nats_program
from tests.support.ports import free_port
from tests.support.relay import Relay
from tests.support.stack import MOOT

SERVICES = ("gateway", "coordinator", "specialists", "context", "memory", "audit")
TOKEN = "an-operator-token-for-the-storm"


class Process:
    """One that can be killed and started again as it was."""

    def __init__(self, name, command, folder, env):
        self.name, self._command, self._folder, self._env = name, command, folder, env
        self._popen, self._log, self._log_start = None, folder / f"{name}.log", 0

    @property
    def has_exited(self):
        return self._popen.poll() not in (None, -signal.SIGKILL)

    @property
    def output(self):
        """Since its last start."""
        return self._log.read_bytes()[self._log_start :]

    @property
    def is_ready(self):
        return b'"started"' in self.output

    def start(self):
        with self._log.open("ab") as log:
            self._log_start = log.tell()
            self._popen = subprocess.Popen(self._command, cwd=self._folder, env=self._env, stdout=log, stderr=log)

    def signal(self, how):
        self._popen.send_signal(how)

    def kill(self):
        if self._popen:
            self.signal(signal.SIGKILL)
            self._popen.wait()


class Fleet:
    def __init__(self, folder, nodes, team_folders, model, postgres_url, partitions=1, settings=None):
        self.folder, self.partitions = folder, partitions
        client_ports, route_ports = ([free_port() for _ in range(nodes)] for _ in range(2))
        self.links = {(a, b): Relay(route_ports[b]) for a, b in itertools.permutations(range(nodes), 2)}
        self.nats = [self._node(index, client_ports[index], route_ports[index]) for index in range(nodes)]
        self.nats_urls = [f"nats://127.0.0.1:{port}" for port in client_ports]
        self.postgres = Relay(urlsplit(postgres_url).port)
        self.env = os.environ | {
            "MOOT_DATA": str(folder / "data"),
            "MOOT_NATS_URL": ",".join(self.nats_urls),
            "MOOT_NATS_REPLICAS": str(nodes),
            "MOOT_LOG_PARTITIONS": str(partitions),
            "MOOT_BUNDLED_TEAMS": "none",
            "MOOT_DATABASE_URL": postgres_url.replace(f":{urlsplit(postgres_url).port}/", f":{self.postgres.port}/"),
            "MOOT_OPERATOR_TOKEN": TOKEN,
            "MOOT_RATE_LIMIT": "off",
            "MOOT_MODEL_TIMEOUT": "3",
            "MOOT_TOOL_MEMORY_MB": "300",
            "ANTHROPIC_API_KEY": model.api_key,
            "ANTHROPIC_BASE_URL": model.url,
            **(settings or {}),
        }
        ports = [free_port(), free_port()]
        self.gateway_urls = [f"http://127.0.0.1:{port}" for port in ports]
        self.replicas = {
            service: [
                Process(
                    f"{service}-{index}",
                    [*MOOT, "serve", service, *(f"--teams={each}" for each in team_folders)],
                    folder,
                    self.env | {"MOOT_PORT": str(ports[index])},
                )
                for index in range(2)
            ]
            for service in SERVICES
        }

    @property
    def services(self):
        return [process for pair in self.replicas.values() for process in pair]

    @contextlib.asynccontextmanager
    async def running(self):
        try:
            for relay in (*self.links.values(), self.postgres):
                await relay.open()
            for node in self.nats:
                node.start()
            await self.until_whole(0)
            for process in self.services:
                process.start()
            await self.until_whole(len(self.services))
            yield self
        finally:
            for process in (*self.services, *self.nats):
                process.kill()
            for relay in (*self.links.values(), self.postgres):
                relay.cut()

    async def supervise(self):
        """Start again a service that would not start while its database was away. No other may exit by itself."""
        while True:
            await asyncio.sleep(1)
            for process in (each for each in self.services if each.has_exited):
                assert b"error: the database is unavailable" in process.output, process.output[-2000:]
                process.start()

    async def moot(self, *args, stderr=subprocess.STDOUT):
        pipes = {"stdout": subprocess.PIPE, "stderr": stderr}
        command = await asyncio.create_subprocess_exec(*MOOT, *args, cwd=self.folder, env=self.env, **pipes)
        printed = (await command.communicate())[0].decode()
        return command.returncode, printed

    async def until_whole(self, workers):
        async with asyncio.timeout(180):
            while True:
                status, printed = await self.moot("status", "--json", stderr=subprocess.DEVNULL)
                if status == 0 and len({each["pid"] for each in json.loads(printed)["processes"]}) >= workers:
                    return
                await asyncio.sleep(1)

    async def leaders(self):
        """The index of the node that leads each partition, once the other two have caught up on all of them."""
        names = [streams.log(number) for number in range(self.partitions)]
        async with asyncio.timeout(120):
            while True:
                with contextlib.suppress(nats.errors.Error, OSError):
                    async with await nats.connect(self.nats_urls) as client:
                        groups = [(await client.jetstream(timeout=2).stream_info(name)).cluster for name in names]
                        if all(each.leader and all(peer.current for peer in each.replicas or []) for each in groups):
                            return [int(each.leader.removeprefix("nats-")) for each in groups]
                await asyncio.sleep(0.5)

    def _node(self, index, port, route_port):
        name = f"nats-{index}"
        config = {
            "server_name": name,
            "listen": f"127.0.0.1:{port}",
            "jetstream": {"store_dir": name, "sync_interval": "always"},
        }
        if routes := [f"nats://127.0.0.1:{link.port}" for (source, _), link in self.links.items() if source == index]:
            # It advertises a port where nobody listens, so that the nodes reach each other only through the relays.
            listen, advertise = f"127.0.0.1:{route_port}", f"127.0.0.1:{free_port()}"
            config["cluster"] = {"name": "storm", "listen": listen, "advertise": advertise, "routes": routes}
        (self.folder / f"{name}.conf").write_text(json.dumps(config))
        return Process(name, [nats_program(), "--config", f"{name}.conf"], self.folder, None)
