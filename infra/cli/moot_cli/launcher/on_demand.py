"""The workspace service, which a local stack runs only once somebody has given it a folder."""

import asyncio

from moot_bus.errors import MootError
from moot_bus.folders import BoundFolders
from moot_cli import console
from moot_cli.launcher.workers import Worker

_POLL_S = 0.25


async def run_when_wanted(worker: Worker, folders: BoundFolders) -> None:
    while not folders.in_use():  # noqa: ASYNC110
        await asyncio.sleep(_POLL_S)
    if worker.process is None:
        try:
            await worker.start()
        except MootError as error:
            console.note(f"{worker.name} did not start: {error}")
    await worker.keep_alive()
