"""One process's connection to NATS."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any, Self

import nats.errors
from faststream.nats import NatsBroker, NatsMessage
from nats.aio.client import Client
from pydantic import ValidationError

from moot_bus import streams, tracing
from moot_bus.cancelling import keep_cancels
from moot_bus.errors import MootError, Refused, Unavailable
from moot_bus.reading import Reader
from moot_bus.routes import Routes
from moot_bus.security import inbox_prefix, security_of, why_not_connected
from moot_bus.settings import NatsAccess
from moot_bus.table import MAX_VALUE_BYTES, Table
from moot_contracts import subjects
from moot_contracts.base import explain
from moot_contracts.requests import Q, R, Refusal, Verb

logger = logging.getLogger("moot.bus")

MINIMUM_SERVER = (2, 12)
_REFUSED = "Moot-Refused"
_NO_LEADER = 10008


class Bus:
    def __init__(self, broker: NatsBroker, client: Client, on_reconnect: set[Callable[[], None]]) -> None:
        self.broker, self.client = broker, client
        self.js = client.jetstream(timeout=3)
        self.reader = Reader(client)
        self.routes = Routes(self.table("routes"))
        self.on_reconnect = on_reconnect
        """Called when the connection is back, and messages may have been missed."""
        self._tasks: set[asyncio.Task[Any]] = set()
        self._answering: list[Any] = []
        self._responses: set[asyncio.Task[Any]] = set()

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
            async with asyncio.timeout(patience_s):
                client = await broker.connect()
        except (TimeoutError, OSError, nats.errors.Error) as error:
            raise Unavailable("NATS", why_not_connected(last_error[0])) from error
        keep_cancels(client)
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
        if len(data := body.encode()) > MAX_VALUE_BYTES:
            raise Refused("too_large", f"the request to {verb.service} is over {MAX_VALUE_BYTES:,} bytes")
        try:
            reply = await self.client.request(subject, data, timeout=verb.timeout_s, headers=tracing.headers())
        except nats.errors.Error as error:
            raise Unavailable(verb.service) from error
        if reply.headers and _REFUSED in reply.headers:
            refusal = Refusal.model_validate_json(reply.data)
            if refusal.code == "unavailable":
                raise Unavailable(verb.service, refusal.message)
            raise Refused(refusal.code, refusal.message)
        return verb.reply.model_validate_json(reply.data)

    async def answer(self, verb: Verb[Q, R], release: str, handler: Callable[[Q], Awaitable[R]]) -> None:
        """Serve a verb, sharing the requests with the other workers of this release."""

        async def respond(data: bytes, inbox: str, headers: dict[str, str] | None) -> None:
            try:
                with tracing.answering(f"{verb.service} {verb.name}", headers):
                    reply = (await handler(verb.request.model_validate_json(data))).encode()
                if len(reply) > MAX_VALUE_BYTES:
                    raise Refused("too_large", "the reply is too large: ask for less")
                await self.client.publish(inbox, reply)
            except Exception as error:
                await self.client.publish(inbox, _refusal(error).encode(), headers={_REFUSED: "1"})

        subject = subjects.request(verb.service, release, verb.name)
        subscriber = self.broker.subscriber(subject, queue=verb.service, no_reply=True, decoder=undecoded)

        @subscriber
        async def receive(message: NatsMessage) -> None:
            response = self.spawn(respond(message.body, message.reply_to, message.raw_message.headers))
            self._responses.add(response)
            response.add_done_callback(self._responses.discard)

        await subscriber.start()
        self._answering.append(subscriber)
        # Until the server has the subscription, it tells callers that nobody is there. A flush may overtake it.
        await self.client.flush()
        await self.client.flush()

    async def stop_answering(self, patience_s: float) -> None:
        """Leave new requests to the other workers, and finish those that have come."""
        with contextlib.suppress(TimeoutError, nats.errors.Error):
            async with asyncio.timeout(patience_s):
                while self._answering and self.client.is_connected:
                    # FastStream's own stop drops the requests that are on their way.
                    subscriber = self._answering.pop()
                    subscription, subscriber.subscription = subscriber.subscription, None
                    await subscription.drain()
                if self._responses:
                    await asyncio.wait(self._responses)

    async def _prepare(self, patience_s: float) -> None:
        version = self.client.connected_server_version
        if (version.major or 0, version.minor or 0) < MINIMUM_SERVER:
            # An older one ignores the header that keeps two writers from both winning.
            raise MootError(f"nats-server {version.major}.{version.minor} is too old: Moot needs 2.12 or later")
        await self.reader.start()
        deadline = time.monotonic() + patience_s
        while True:
            try:
                await streams.create_missing(self.js)
                await self.routes.refresh()
                break
            except (nats.errors.Error, Unavailable) as error:
                # A cluster answers nothing about a stream while it elects a leader, as for one just created.
                passing = isinstance(error, TimeoutError | Unavailable) or getattr(error, "err_code", 0) == _NO_LEADER
                if not passing:
                    raise Unavailable("JetStream", f"{error}; start nats-server with JetStream on") from error
                if time.monotonic() > deadline:
                    raise Unavailable("JetStream", "it did not answer; in a cluster, most nodes must be up") from error
                await asyncio.sleep(0.25)
        self.spawn(self.routes.keep_fresh())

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


async def undecoded(message: Any) -> Any:
    """A FastStream decoder for handlers that take the message as it is."""
    return message


def _refusal(error: Exception) -> Refusal:
    if isinstance(error, Refused):
        return Refusal(code=error.code, message=str(error))
    if isinstance(error, ValidationError):
        return Refusal(code="invalid_request", message=explain(error))
    if not isinstance(error, Unavailable):
        logger.error("a request failed", exc_info=error)
    return Refusal(code="unavailable", message=str(error) if isinstance(error, Unavailable) else type(error).__name__)
