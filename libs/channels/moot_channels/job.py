"""The job in the follow-up service that sends replies."""

import contextlib
from collections.abc import AsyncIterator

from moot_channels.settings import open_channels
from moot_log.log import Log


@contextlib.asynccontextmanager
async def job(log: Log) -> AsyncIterator[None]:
    async with contextlib.AsyncExitStack() as running:
        for channel in open_channels():
            from moot_channels.delivery import delivering

            await running.enter_async_context(delivering(log, channel))
        yield
