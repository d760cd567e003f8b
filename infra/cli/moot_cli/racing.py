"""Running work together until some of it ends."""

import asyncio
import signal
from collections.abc import Coroutine, Iterable
from typing import Any


async def until_first(works: Iterable[Coroutine[Any, Any, Any]], event: str = asyncio.FIRST_COMPLETED) -> None:
    """Run these together until the event, cancel the rest, and raise the first one's error."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=event) if tasks else ((), ())
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def ctrl_c() -> None:
    """Wait for one. A second then ends the command as usual."""
    loop, pressed = asyncio.get_running_loop(), asyncio.Event()
    loop.add_signal_handler(signal.SIGINT, pressed.set)
    try:
        await pressed.wait()
    finally:
        loop.remove_signal_handler(signal.SIGINT)
