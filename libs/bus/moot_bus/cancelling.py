"""nats-py waits with `asyncio.wait_for`, which before Python 3.12 drops a cancel that arrives with the reply."""

import asyncio
import sys
from collections.abc import Awaitable, Callable
from typing import Any

from nats.aio.client import Client


def keep_cancels(client: Client) -> None:
    """Without this, a loop that polls NATS now and then survives its cancel, and its service never stops."""
    if sys.version_info < (3, 12):
        for name in ("request", "flush"):
            setattr(client, name, _cancellable(getattr(client, name)))


def _cancellable(method: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
    async def call(*args: Any, **kwargs: Any) -> Any:
        task = asyncio.current_task()
        assert task is not None
        cancels = task.cancelling()
        try:
            return await method(*args, **kwargs)
        finally:
            if task.cancelling() > cancels:
                raise asyncio.CancelledError

    return call
