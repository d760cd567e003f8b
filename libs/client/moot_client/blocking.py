"""The one-line call, for scripts."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from moot_client.client import Client
from moot_contracts.http import DEFAULT_TEAM


def ask(content: str, team: str = DEFAULT_TEAM, *, url: str | None = None, token: str | None = None) -> str:
    """Ask a team in a new conversation, wait, and return the final text."""

    async def asking() -> str:
        async with Client(url, token) as client:
            return await client.ask(content, team)

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:  # A notebook already runs a loop in this thread.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, asking()).result()
    return asyncio.run(asking())
