"""Starting a service while its database is down."""

import asyncio
import contextlib
import logging
import math
import ssl
import time
from collections.abc import AsyncIterator, Callable
from typing import TypeVar

from moot_bus.errors import Unavailable
from moot_bus.service_settings import Positive, ServiceSettings

logger = logging.getLogger("moot.sql")

T = TypeVar("T")

_RETRY_S, _REMINDER_S = 0.5, 60
# PostgreSQL's codes: the connection was lost; there are too many; the server is stopping, has crashed, or is starting;
# a migration has deadlocked with a replica of the earlier release.
_TEMPORARY_STATES = ("08000", "08003", "08006", "53300", "57P01", "57P02", "57P03", "40P01")


class DatabaseSettings(ServiceSettings):
    database_wait: Positive | None = None
    """How long a start waits for a database that is down. Unset: until it is back."""


@contextlib.asynccontextmanager
async def once_reachable(open_: Callable[[], contextlib.AbstractAsyncContextManager[T]]) -> AsyncIterator[T]:
    """Open something that needs the database, and wait out an outage. A mistake in the settings is raised at once."""
    deadline = time.monotonic() + (DatabaseSettings.read().database_wait or math.inf)
    remind_at = 0.0
    async with contextlib.AsyncExitStack() as stack:
        while True:
            try:
                opened = await stack.enter_async_context(open_())
                break
            except Unavailable as error:
                if not _is_temporary(error.__cause__) or time.monotonic() >= deadline:
                    raise
                if time.monotonic() >= remind_at:
                    logger.warning("waiting to start, because %s", error)
                    remind_at = time.monotonic() + _REMINDER_S
            await asyncio.sleep(_RETRY_S)
        yield opened


def _is_temporary(cause: BaseException | None) -> bool:
    cause = getattr(cause, "orig", cause)
    if isinstance(cause, OSError):
        # A host's name or a socket may be missing only while the server is down, unlike a certificate or a folder.
        wrong_tls = isinstance(cause, ssl.SSLError) or "rejected SSL upgrade" in str(cause)
        return not wrong_tls and cause.filename is None
    busy = getattr(cause, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    return busy or getattr(cause, "sqlstate", None) in _TEMPORARY_STATES
