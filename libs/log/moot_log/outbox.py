"""Telling the outside about events, at least once. Each receiver has a durable consumer, so the log is the outbox."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from datetime import datetime

from moot_bus.consumers import ensure_consumer
from moot_bus.errors import Unavailable
from moot_bus.orders import Delivery, Disposition, Done, Later, Orders
from moot_contracts.base import Json
from moot_contracts.events import parse_event
from moot_contracts.subjects import Address
from moot_log.commits import decode
from moot_log.copying import REFILLED
from moot_log.cursor import consumer_progress
from moot_log.forks import FORKED
from moot_log.store import Store

logger = logging.getLogger("moot.notifications")

_LONGEST_PAUSE_S = 600


class NotYet(Exception):
    """From a sender that waits for its turn. The event is given again later, with no warning."""


@contextlib.asynccontextmanager
async def sending(
    store: Store,
    consumer: str,
    select: Callable[[list[Json]], Iterable[Json]],
    send: Callable[[Json], Awaitable[None]],
    *,
    at_once: int,
    to: Address | None = None,
) -> AsyncIterator[None]:
    """Send the events that `select` takes from each commit, or with `to` from each order to that address.

    `send` raises Unavailable to be tried again later. Copies, and what is older than the consumer, are not sent.
    """

    async def deliver(delivery: Delivery) -> Disposition:
        commit = delivery.commit
        disposition: Disposition = Done()
        if not commit.headers.keys().isdisjoint((FORKED, *REFILLED)):
            return disposition
        for record in select((await decode(commit.position, commit.data, store.blobs)).records):
            # A consumer of the whole log begins at its end, but one of orders begins with the first.
            if to and parse_event(record).at < since:
                continue
            try:
                async with room:
                    await send(record)
            except (NotYet, Unavailable) as error:
                disposition = Later(pause_s := min(2 ** min(delivery.count - 1, 10), _LONGEST_PAUSE_S))
                where = {"conversation_id": record["conversationId"]}
                level = logging.DEBUG if isinstance(error, NotYet) else logging.WARNING
                logger.log(level, "%s; trying again in %d s", error, pause_s, extra=where)
        return disposition

    await ensure_consumer(store.bus, to, consumer)
    since = datetime.fromisoformat((await consumer_progress(store.bus))[consumer].created)
    room, orders = asyncio.Semaphore(at_once), Orders(store.bus, deliver)
    try:
        await orders.pull(to, consumer)
        yield
    finally:
        await orders.stop()
