"""The gateway as a service."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Iterator

import uvicorn

from moot_bus.bus import Bus
from moot_bus.listener import url_of
from moot_bus.service import Offer, Options
from moot_gateway.abandoned import keep_reopening
from moot_gateway.app import create_app
from moot_gateway.bodies import MAX_BODY_BYTES
from moot_gateway.gateway import Gateway


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """`moot_bus.service` handles them."""
        yield


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    listener = options.listener or socket.create_server(("127.0.0.1", 0))
    url, gateway = url_of(listener), Gateway(bus, options)
    app = create_app([*gateway.settings.cors_origins])
    app.state.gateway = gateway
    gateway.log.snapshots.prepare()
    for each in (gateway.roster, gateway.limits, gateway.spending, gateway.directory, gateway.waiting):
        await each.start()
    proxies = gateway.settings.trusted_proxies
    server = _Server(
        uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            server_header=False,
            proxy_headers=bool(proxies),
            forwarded_allow_ips=proxies,
            # Longer than clients and proxies keep an idle connection, so that they never write to a closing one.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
            ws="websockets-sansio",
            ws_max_size=MAX_BODY_BYTES,
            ws_per_message_deflate=False,
        )
    )
    # Not left to uvicorn, so that a plug-in's router that cannot start stops the service with its own error.
    async with app.router.lifespan_context(app):
        serving = asyncio.create_task(server.serve([listener]))
        reopening = bus.spawn(keep_reopening(gateway))
        try:
            yield Offer(url=url)
        finally:
            reopening.cancel()
            server.should_exit = True
            while not serving.done():
                gateway.streams.end_all()
                await asyncio.wait([serving], timeout=0.1)
            await serving
