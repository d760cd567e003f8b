"""Work that stops when the log says that nobody wants it any more."""

from collections.abc import Awaitable, Callable

from moot_log.log import Log
from moot_log.state import State


async def unless(
    log: Log, conversation_id: str, is_over: Callable[[State], object], work: Callable[[], Awaitable[str]]
) -> str | None:
    """The work's result, or None if it was stopped."""
    async with log.watch(conversation_id, 0) as conversation, conversation.stopping_at(is_over):
        return await work()
    return None
