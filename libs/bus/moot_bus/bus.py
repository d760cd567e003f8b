"""One process's connection to NATS, with its credentials and TLS."""

import asyncio
import contextlib
import logging
import re
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, Self

import nats.errors
from faststream.nats import NatsBroker, NatsSecurity, NatsToken, NatsUserPassword
from nats.aio.client import Client

from moot_bus import streams
from moot_bus.cancelling import keep_cancels, within
from moot_bus.closed_sockets import survive_closed_sockets
from moot_bus.errors import MootError, Unavailable
from moot_bus.headers import read_headers_quickly
from moot_bus.partitions import Partitions
from moot_bus.reading import Reader
from moot_bus.requesting import Answering, ask
from moot_bus.requesting import undecoded as undecoded
from moot_bus.routes import Routes
from moot_bus.settings import NatsAccess
from moot_bus.table import Table
from moot_contracts import subjects
from moot_contracts.requests import Q, R, Verb
from moot_contracts.subjects import is_name

logger = logging.getLogger("moot.bus")

MINIMUM_SERVER = (2, 12)
_NO_LEADER = 10008


class Bus:
    def __init__(self, broker: NatsBroker, client: Client, on_reconnect: set[Callable[[], None]]) -> None:
        self.broker, self.client = broker, client
        self.js = client.jetstream(timeout=3)
        self.reader = Reader(client)
        self.partitions = Partitions(client, self.js)
        self.routes = Routes(self.table("routes"))
        self.on_reconnect = on_reconnect
        """Called when the connection is back, and messages may have been missed."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._answering = Answering(broker, client, self.spawn)

    @classmethod
    @contextlib.asynccontextmanager
    async def connect(cls, access: NatsAccess, name: str, patience_s: float = 10) -> AsyncIterator[Self]:
        on_reconnect: set[Callable[[], None]] = set()
        last_error = ["no answer"]

        async def reconnected() -> None:
            logger.info("reconnected to NATS")
            for callback in list(on_reconnect):
                callback()

        async def failed(error: Exception) -> None:
            last_error[0] = str(error) or type(error).__name__
            logger.log(logging.ERROR if "permissions violation" in str(error) else logging.DEBUG, "NATS: %r", error)

        broker = NatsBroker(
            access.servers,
            security=security_of(access),
            inbox_prefix=inbox_prefix(access),
            name=name,
            max_reconnect_attempts=-1,
            reconnect_time_wait=0.25,  # type: ignore[arg-type]
            ping_interval=5,
            reconnected_cb=reconnected,
            error_cb=failed,
            graceful_timeout=0.5,
            drain_timeout=1,
            logger=None,
            # Its dependency injection would cost every message a trip to a thread.
            apply_types=False,
        )
        try:
            client = await within(patience_s, broker.connect())
        except (TimeoutError, OSError, nats.errors.Error) as error:
            raise Unavailable("NATS", why_not_connected(last_error[0])) from error
        keep_cancels(client)
        read_headers_quickly(client)
        survive_closed_sockets(client)
        bus = cls(broker, client, on_reconnect)
        try:
            await bus._prepare(3 * patience_s)
            yield bus
        finally:
            await bus._close()

    def table(self, name: str) -> Table:
        return Table(self.js, self.reader, name)

    def spawn(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        """Run something in the background until it ends or the bus closes."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    async def request(self, verb: Verb[Q, R], body: Q, sticky: str, release: str | None = None) -> R:
        """Ask a service. `sticky` (a conversation or user id) keeps related requests on one release."""
        subject = subjects.request(verb.service, release or self.routes.release(verb.service, sticky), verb.name)
        return await ask(self.client, subject, verb, body)

    async def answer(self, verb: Verb[Q, R], release: str, handler: Callable[[Q], Awaitable[R]]) -> None:
        await self._answering.answer(verb, release, handler)

    async def stop_answering(self, patience_s: float) -> None:
        await self._answering.stop(patience_s)

    async def _prepare(self, patience_s: float) -> None:
        version = self.client.connected_server_version
        if (version.major or 0, version.minor or 0) < MINIMUM_SERVER:
            # An older one ignores the header that keeps two writers from both winning.
            raise MootError(f"nats-server {version.major}.{version.minor} is too old: Moot needs 2.12 or later")
        await self.reader.start()
        await self.partitions.listen()
        deadline = time.monotonic() + patience_s
        while True:
            try:
                await streams.create_missing(self.js)
                await self.partitions.prepare()
                await self.routes.refresh()
                break
            except (nats.errors.Error, Unavailable) as error:
                # A cluster answers nothing about a stream while it elects a leader, as for one just created.
                temporary = isinstance(error, TimeoutError | Unavailable) or getattr(error, "err_code", 0) == _NO_LEADER
                if not temporary:
                    raise Unavailable("JetStream", f"{error}; start nats-server with JetStream on") from error
                if time.monotonic() > deadline:
                    raise Unavailable("JetStream", "it did not answer; in a cluster, most nodes must be up") from error
                await asyncio.sleep(0.25)
        self.spawn(self.routes.keep_fresh())
        self.spawn(self.partitions.keep_fresh())
        self.on_reconnect.add(self.partitions.doubt)

    async def _close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        with contextlib.suppress(TimeoutError, nats.errors.Error):
            async with asyncio.timeout(2):
                await self.broker.stop()
        with contextlib.suppress(OSError, nats.errors.Error):
            await self.client.close()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("background work failed", exc_info=error)


def security_of(access: NatsAccess) -> NatsSecurity:
    tls = _tls_context(access)
    if access.user:
        return NatsUserPassword(access.user, access.password or "", ssl_context=tls)
    return NatsToken(access.token, ssl_context=tls) if access.token else NatsSecurity(ssl_context=tls)


def inbox_prefix(access: NatsAccess) -> str:
    """Each user has its own, so that permissions can keep it from reading another's replies."""
    return f"_INBOX.{access.user}" if access.user and is_name(access.user) else "_INBOX"


def why_not_connected(error: str) -> str:
    if "authorization" in error.lower():
        return "it refused the credentials; check MOOT_NATS_USER and MOOT_NATS_PASSWORD, or MOOT_NATS_TOKEN"
    if re.search("ssl|tls|certificate|secure", error, re.IGNORECASE):
        return f"{error}; check MOOT_NATS_CA, MOOT_NATS_CERT and MOOT_NATS_KEY, and that the server has TLS on"
    return f"{error}; is `moot up` running, or MOOT_NATS_URL right?"


def _tls_context(access: NatsAccess) -> ssl.SSLContext | None:
    if not (access.ca_file or access.cert_file):
        return None
    try:
        context = ssl.create_default_context(cafile=access.ca_file)
    except OSError as error:
        raise MootError(f"MOOT_NATS_CA must name a certificate in PEM form, and {access.ca_file} is none") from error
    try:
        if access.cert_file:
            context.load_cert_chain(access.cert_file, access.key_file, password="")
    except OSError as error:
        raise MootError("MOOT_NATS_CERT and MOOT_NATS_KEY must name a PEM certificate and its plain key") from error
    return context
