"""One measure of one peer, in a process of its own: `python -m tests.bench.peers MODULE VARIANT MEASURE`."""

import asyncio
import importlib
import json
import os
import sys
import tempfile
from pathlib import Path

import uvloop

from tests.bench.workload import MEASURES, sqlite_bytes


class Peer:
    def __init__(self, turn, database):
        self.turn, self.pids, self._database = turn, [os.getpid()], database

    async def settle(self):
        await asyncio.sleep(1)

    async def stored_bytes(self):
        return sqlite_bytes(self._database) if self._database.exists() else None


async def measure(module, variant, name):
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder, "peer.db")
        async with importlib.import_module(f"tests.bench.peers.{module}").running(variant, database) as turn:
            print(json.dumps(await MEASURES[name](Peer(turn, database))), flush=True)


uvloop.run(measure(*sys.argv[1:]))
