"""Requests between services: asking, answering, and how a refusal travels."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

import nats.errors
from faststream.nats import NatsBroker, NatsMessage
from nats.aio.client import Client
from pydantic import ValidationError

from moot_bus import tracing
from moot_bus.errors import Refused, Unavailable
from moot_bus.table import MAX_VALUE_BYTES
from moot_contracts import subjects
from moot_contracts.base import explain
from moot_contracts.requests import Q, R, Refusal, Verb

logger = logging.getLogger("moot.bus")

_REFUSED = "Moot-Refused"


async def ask(client: Client, subject: str, verb: Verb[Q, R], body: Q) -> R:
    if len(data := body.encode()) > MAX_VALUE_BYTES:
        raise Refused("too_large", f"the request to {verb.service} is over {MAX_VALUE_BYTES:,} bytes")
    try:
        reply = await client.request(subject, data, timeout=verb.timeout_s, headers=tracing.headers())
    except nats.errors.Error as error:
        raise Unavailable(verb.service) from error
    if reply.headers and _REFUSED in reply.headers:
        refusal = Refusal.model_validate_json(reply.data)
        if refusal.code == "unavailable":
            raise Unavailable(verb.service, refusal.message)
        raise Refused(refusal.code, refusal.message)
    return verb.reply.model_validate_json(reply.data)


class Answering:
    def __init__(
        self, broker: NatsBroker, client: Client, spawn: Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]
    ) -> None:
        self._broker, self._client, self._spawn = broker, client, spawn
        self._answering: list[Any] = []
        self._responses: set[asyncio.Task[Any]] = set()

    async def answer(self, verb: Verb[Q, R], release: str, handler: Callable[[Q], Awaitable[R]]) -> None:
        """Serve a verb, sharing the requests with the other workers of this release."""

        async def respond(data: bytes, inbox: str, headers: dict[str, str] | None) -> None:
            try:
                with tracing.answering(f"{verb.service} {verb.name}", headers):
                    reply = (await handler(verb.request.model_validate_json(data))).encode()
                if len(reply) > MAX_VALUE_BYTES:
                    raise Refused("too_large", "the reply is too large: ask for less")
                await self._client.publish(inbox, reply)
            except Exception as error:
                await self._client.publish(inbox, _refusal(error).encode(), headers={_REFUSED: "1"})

        subject = subjects.request(verb.service, release, verb.name)
        subscriber = self._broker.subscriber(subject, queue=verb.service, no_reply=True, decoder=undecoded)

        @subscriber
        async def receive(message: NatsMessage) -> None:
            response = self._spawn(respond(message.body, message.reply_to, message.raw_message.headers))
            self._responses.add(response)
            response.add_done_callback(self._responses.discard)

        await subscriber.start()
        self._answering.append(subscriber)
        # Until the server has the subscription, it tells callers that nobody is there. A flush may overtake it.
        await self._client.flush()
        await self._client.flush()

    async def stop(self, patience_s: float) -> None:
        """Leave new requests to the other workers, and finish those that have come."""
        with contextlib.suppress(TimeoutError, nats.errors.Error):
            async with asyncio.timeout(patience_s):
                while self._answering and self._client.is_connected:
                    # FastStream's own stop drops the requests that are on their way.
                    subscriber = self._answering.pop()
                    subscription, subscriber.subscription = subscriber.subscription, None
                    await subscription.drain()
                if self._responses:
                    await asyncio.wait(self._responses)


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
