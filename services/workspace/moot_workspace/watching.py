"""Work that stops when the log says that nobody wants it any more."""

import asyncio
from collections.abc import Awaitable, Callable

from moot_log.log import Log
from moot_log.state import State


async def unless(
    log: Log, conversation_id: str, is_over: Callable[[State], object], work: Callable[[], Awaitable[str]]
) -> str | None:
    """The work's result, or None if it was stopped."""
    async with log.watch(conversation_id, 0) as conversation:
        working, over = asyncio.ensure_future(work()), asyncio.create_task(conversation.until(is_over))
        try:
            await asyncio.wait([working, over], return_when=asyncio.FIRST_COMPLETED)
        finally:
            working.cancel()
            over.cancel()
            await asyncio.wait([working])
    return None if working.cancelled() else working.result()
