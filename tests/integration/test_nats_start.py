"""Connecting to a NATS that is not ready."""

import asyncio
import contextlib
import json
import subprocess

import pytest

from moot_bus.bus import Bus
from moot_bus.errors import Unavailable
from moot_bus.settings import NatsAccess
from tests.support.nats import nats_program
from tests.support.ports import free_port


@contextlib.contextmanager
def server(folder, name, **config):
    (folder / name).write_text(json.dumps({"server_name": name, "listen": f"127.0.0.1:{free_port()}", **config}))
    with subprocess.Popen([nats_program(), "--config", name], cwd=folder) as process:
        try:
            yield
        finally:
            process.kill()


async def test_a_server_without_jetstream_is_named_with_the_fix(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    with server(tmp_path, "plain", listen=address), pytest.raises(Unavailable, match="with JetStream on"):
        async with Bus.connect(NatsAccess((f"nats://{address}",)), "test", patience_s=30):
            pass


async def test_a_service_that_starts_before_its_cluster_has_a_leader_waits_for_one(tmp_path):
    address, peers = f"127.0.0.1:{free_port()}", [f"127.0.0.1:{free_port()}" for _ in range(2)]

    def node(index, **config):
        cluster = {"name": "test", "listen": peers[index], "routes": [f"nats://{peer}" for peer in peers]}
        return server(tmp_path, f"n{index}", cluster=cluster, jetstream={"store_dir": f"store{index}"}, **config)

    async def connect():
        async with Bus.connect(NatsAccess((f"nats://{address}",)), "test", patience_s=30) as bus:
            return await bus.table("routes").get("table")

    with node(0, listen=address):
        connecting = asyncio.create_task(connect())
        # Longer than one request to JetStream may take.
        await asyncio.wait([connecting], timeout=3.5)
        assert not connecting.done(), connecting.exception()
        with node(1):
            assert await connecting is None
