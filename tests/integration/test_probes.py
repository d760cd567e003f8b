"""What a service's process answers to an orchestrator, through its start, an outage of NATS and its stop."""

import asyncio
import contextlib
import gc
import signal
import socket

import httpx2
import pytest

from moot_bus import service as lifecycle
from moot_bus.errors import MootError
from moot_bus.listener import listen, url_of
from moot_bus.service import Offer, Options
from moot_bus.settings import DataFolder


class Probed:
    def __init__(self, url, http):
        self.url, self.http = url, http
        self.may_start, self.may_stop, self.bus = asyncio.Event(), asyncio.Event(), None

    @contextlib.asynccontextmanager
    async def service(self, bus, options):
        self.bus = bus
        await self.may_start.wait()
        yield Offer()
        await self.may_stop.wait()

    async def ask(self, path):
        reply = await self.http.get(self.url + path)
        return reply.status_code, reply.text

    async def becomes(self, alive, ready):
        async with asyncio.timeout(60):
            while await self.ask("/readyz") != ready:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        assert await self.ask("/healthz") == alive


OK = 200, "ok"


@pytest.fixture
async def probed(nats_server, tmp_path, monkeypatch):
    monkeypatch.setenv("MOOT_NATS_URL", nats_server.url)
    # What is meant for a process of its own.
    for owner, name in ((gc, "freeze"), (gc, "set_threshold"), (lifecycle.logs, "configure")):
        monkeypatch.setattr(owner, name, lambda *_: None)
    listener = listen("127.0.0.1", 0)
    async with httpx2.AsyncClient(trust_env=False, timeout=60) as http:
        probed = Probed(url_of(listener), http)
        options = Options(DataFolder(tmp_path), probe_listener=listener)
        probed.serving = asyncio.create_task(lifecycle.serve("test", probed.service, options))
        yield probed
        probed.serving.cancel()
        await asyncio.wait([probed.serving])


async def test_a_service_is_ready_only_while_it_can_work_and_alive_throughout(probed, nats_server):
    await probed.becomes(OK, (503, "starting"))
    probed.may_start.set()
    await probed.becomes(OK, OK)
    nats_server.kill()
    await probed.becomes(OK, (503, "not connected to NATS"))
    await asyncio.to_thread(nats_server.start)
    await probed.becomes(OK, OK)
    signal.raise_signal(signal.SIGTERM)
    await probed.becomes(OK, (503, "stopping"))
    probed.may_stop.set()
    await probed.serving


async def test_a_connection_that_will_never_come_back_asks_for_a_restart(probed):
    probed.may_start.set()
    await probed.becomes(OK, OK)
    await probed.bus.client.close()
    assert await probed.ask("/healthz") == (503, "the connection to NATS is closed for good")


async def test_a_wrong_path_is_told_the_right_ones_and_a_bare_connection_does_no_harm(probed):
    socket.create_connection(("127.0.0.1", httpx2.URL(probed.url).port)).close()
    assert await probed.ask("/health") == (404, "the probes are /healthz and /readyz")
    assert await probed.ask("/healthz?verbose") == OK


def test_a_port_in_use_names_its_flag():
    with listen("127.0.0.1", 0) as taken, pytest.raises(MootError, match="pass another --probe-port"):
        listen("127.0.0.1", taken.getsockname()[1], "--probe-port")
