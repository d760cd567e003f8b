import asyncio

import psutil
import pytest

from moot_bus import streams
from moot_bus.bus import Bus
from moot_bus.service import Options
from moot_bus.settings import DataFolder, NatsAccess
from moot_bus.warming import warm
from moot_contracts import subjects
from moot_followup.service import service
from tests.support.docker_engine import use_containers

MB = 1 << 20


def bytes_read_by(nats_server):
    return psutil.Process(nats_server.pid).io_counters().read_chars


async def test_a_conversation_that_goes_on_after_a_long_time_is_read_without_the_blocks_between(nats_server):
    if use_containers() or not psutil.LINUX:
        pytest.skip("it counts what a local process reads, on Linux")
    access = NatsAccess((nats_server.url,))
    async with Bus.connect(access, "test") as bus:
        # A server that starts reads all that is younger than this.
        await bus.js.update_stream(streams.partition_configuration(0).evolve(duplicate_window=0.1))
        await bus.js.publish(subjects.commit("old", None), b"[]")
        for _ in range(400):
            await bus.js.publish(subjects.commit("other", None), b" " * (MB // 2))
        await bus.js.publish(subjects.commit("old", None), b"[]")

    await asyncio.sleep(0.1)
    megabytes = {}
    for is_warmed in (False, True):
        nats_server.stop()
        nats_server.start()
        async with Bus.connect(access, "test") as bus:
            if is_warmed:
                await warm(bus, streams.LOG)
            before = bytes_read_by(nats_server)
            assert len([each async for each in bus.reader.read(streams.LOG, subjects.conversation("old"))]) == 2
            megabytes[is_warmed] = (bytes_read_by(nats_server) - before) // MB
    assert megabytes[True] < 50 < 150 < megabytes[False]


async def test_the_follow_up_service_warms_every_partition(nats_server, tmp_path, monkeypatch):
    monkeypatch.setenv("MOOT_LOG_PARTITIONS", "2")
    monkeypatch.setattr("moot_bus.warming.warm", lambda _, stream: warmed.put(stream))
    warmed = asyncio.Queue()
    async with Bus.connect(NatsAccess((nats_server.url,)), "test") as bus, service(bus, Options(DataFolder(tmp_path))):
        assert [await warmed.get(), await warmed.get()] == [streams.log(0), streams.log(1)]
