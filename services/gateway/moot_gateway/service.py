"""The gateway as a service."""

import asyncio
import contextlib
import socket
from collections.abc import AsyncIterator, Iterator

import uvicorn

from moot_bus.bus import Bus
from moot_bus.service import Offer, Options
from moot_bus.settings import setting
from moot_gateway.app import create_app
from moot_gateway.bodies import MAX_BODY_BYTES
from moot_gateway.gateway import Gateway
from moot_gateway.origins import origins
from moot_gateway.sweeper import Sweeper


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The shell of the service has them."""
        yield


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    listener = options.listener or socket.create_server(("127.0.0.1", 0))
    url = _url(listener)
    app = create_app(origins("MOOT_CORS_ORIGINS"))
    gateway = app.state.gateway = Gateway(bus, options)
    gateway.log.snapshots.prepare()
    await gateway.roster.start()
    await gateway.spending.start()
    await gateway.directory.start()
    proxies = setting("MOOT_TRUSTED_PROXIES")
    server = _Server(
        uvicorn.Config(
            app,
            # Entered below, where a wrong setting is one line rather than uvicorn's traceback.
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
    async with app.router.lifespan_context(app):
        sweeping = bus.spawn(Sweeper(gateway).run())
        serving = asyncio.create_task(server.serve([listener]))
        try:
            yield Offer(url=url)
        finally:
            sweeping.cancel()
            server.should_exit = True
            while not serving.done():
                gateway.streams.end_all()
                await asyncio.wait([serving], timeout=0.1)
            await serving


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
