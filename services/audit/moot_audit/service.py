"""The audit service: keeps the SQL copy current, and answers queries from it."""

import asyncio
import contextlib
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import timedelta
from functools import partial

from moot_audit.deleting import Finisher
from moot_audit.erasure import erase_older_than, prune_tokens
from moot_audit.figures import summing
from moot_audit.index.answering import answer_from
from moot_audit.projection import Copy
from moot_audit.stats import compute_stats
from moot_bus.bus import Bus
from moot_bus.errors import MootError
from moot_bus.service import Offer, Options
from moot_bus.service_settings import Positive
from moot_contracts.audit import (
    CLEAR_DELETED,
    IDENTIFY_COPY,
    STATS,
    CopyIdentity,
    Stats,
    StatsQuery,
)
from moot_contracts.requests import Request
from moot_sql.waiting import DatabaseSettings, once_reachable

logger = logging.getLogger("moot.audit")

_BATCH_S = 0.5
_INDEX_BATCH_S = 10
"""A query brings the index up to date itself. A batch indexes its conversations afresh, so few cost less."""
_RETRY_S = 2
_NOTING_S, _SUMMING_S = 2, 15


class AuditSettings(DatabaseSettings):
    retention_days: Positive | None = None


@contextlib.asynccontextmanager
async def service(bus: Bus, options: Options) -> AsyncIterator[Offer]:
    days = AuditSettings.read().retention_days
    retention = timedelta(days=min(days, 100_000)) if days else None
    async with once_reachable(lambda: _identified_copy(bus, options)) as copy:

        async def stats(query: StatsQuery) -> Stats:
            await copy.catch_up()
            return await compute_stats(copy.database, query)

        async def identify(_: Request) -> CopyIdentity:
            return CopyIdentity(copy_id=await copy.identity())

        await bus.answer(STATS, options.release, stats)
        await answer_from(copy.index, bus, options.release)
        await bus.answer(CLEAR_DELETED, options.release, (finisher := Finisher(copy)).clear)
        await bus.answer(IDENTIFY_COPY, options.release, identify)
        tasks = [
            bus.spawn(_run_periodically(copy.catch_up, _BATCH_S)),
            bus.spawn(_run_periodically(copy.index.catch_up, _INDEX_BATCH_S)),
            bus.spawn(_run_periodically(copy.whereabouts.keep_up, _NOTING_S)),
            bus.spawn(_run_periodically(partial(summing.catch_up, copy.database), _SUMMING_S)),
            bus.spawn(_run_periodically(finisher.finish_and_wait, 0)),
            bus.spawn(_run_periodically(partial(prune_tokens, copy), timedelta(days=1).total_seconds())),
        ]
        if retention:
            pause_s = max(1, min(retention / 4, timedelta(days=1)).total_seconds())
            tasks.append(bus.spawn(_run_periodically(partial(erase_older_than, copy, retention), pause_s)))
        try:
            yield Offer()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            # So that a stack that was stopped cleanly leaves a complete copy.
            with contextlib.suppress(MootError, TimeoutError):
                async with asyncio.timeout(1):
                    await copy.catch_up()


@contextlib.asynccontextmanager
async def _identified_copy(bus: Bus, options: Options) -> AsyncIterator[Copy]:
    async with Copy.open(bus, options.data) as copy:
        await copy.identity()
        yield copy


async def _run_periodically(work: Callable[[], Awaitable[object]], pause_s: float) -> None:
    while True:
        try:
            await work()
        except Exception as error:
            logger.warning("%s; trying again", error, exc_info=not isinstance(error, MootError))
            await asyncio.sleep(min(max(pause_s, _RETRY_S), 15))
        else:
            await asyncio.sleep(pause_s)
