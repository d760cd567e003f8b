"""The partitions' leaders in a real cluster."""

import asyncio
import contextlib
import json
import subprocess
from collections import Counter

import nats.errors
import pytest

from moot_bus import leaders, streams
from moot_bus.bus import Bus
from moot_bus.settings import NatsAccess
from tests.support.nats import nats_program
from tests.support.ports import free_port


@pytest.fixture
def cluster(tmp_path):
    ports, route_ports, nodes = [free_port() for _ in range(3)], [free_port() for _ in range(3)], []
    routes = [f"nats://127.0.0.1:{each}" for each in route_ports]
    for name, port, route_port in zip("abc", ports, route_ports, strict=True):
        config = {"server_name": name, "listen": f"127.0.0.1:{port}", "jetstream": {"store_dir": name}}
        config["cluster"] = {"name": "test", "listen": f"127.0.0.1:{route_port}", "routes": routes}
        (tmp_path / f"{name}.conf").write_text(json.dumps(config))
        nodes.append(subprocess.Popen([nats_program(), "-c", f"{name}.conf", "-l", f"{name}.log"], cwd=tmp_path))
    yield NatsAccess(tuple(f"nats://127.0.0.1:{each}" for each in ports))
    for node in nodes:
        node.kill()
        node.wait()


async def until_led(bus, wanted, step):
    async with asyncio.timeout(90):
        while True:
            with contextlib.suppress(nats.errors.Error):
                if wanted(Counter(each.leader for each in await leaders.seats(bus))):
                    return
                await step(bus)
            await asyncio.sleep(0.2)


async def gather_on_one(bus):
    for number, each in enumerate(await leaders.seats(bus)):
        if each.leader != "a":
            request = json.dumps({"placement": {"preferred": "a"}}).encode()
            await bus.client.request(f"$JS.API.STREAM.LEADER.STEPDOWN.{streams.log(number)}", request, 3)


async def test_new_partitions_have_the_firsts_replicas_and_their_leaders_are_spread(cluster, monkeypatch):
    monkeypatch.setenv("MOOT_NATS_REPLICAS", "3")
    async with Bus.connect(cluster, "test", patience_s=30):
        monkeypatch.delenv("MOOT_NATS_REPLICAS")
    monkeypatch.setenv("MOOT_LOG_PARTITIONS", "6")
    async with Bus.connect(cluster, "test", patience_s=30) as bus:
        await until_led(bus, lambda led: "" not in led, leaders.seats)
        assert (await bus.js.stream_info(streams.log(5))).config.num_replicas == 3
        await until_led(bus, lambda led: led == {"a": 6}, gather_on_one)
        await until_led(bus, lambda led: led == {"a": 2, "b": 2, "c": 2}, leaders.move_one)
        assert not await leaders.move_one(bus)
