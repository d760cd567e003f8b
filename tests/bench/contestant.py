"""Moot as a contestant: a real `moot up`, driven as a customer over HTTP and SSE."""

import asyncio
import contextlib
import json
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import aiohttp

from tests.bench.workload import DELTA_MS, FIRST_TOKEN_MS, QUESTION, sqlite_bytes
from tests.support.stack import TEAMS, Stack


@contextlib.contextmanager
def model_process(paced=False):
    pace = [f"--first-token-ms={FIRST_TOKEN_MS}", f"--delta-ms={DELTA_MS}"] if paced else []
    command = [sys.executable, "-m", "tests.support.model_server", "--port=0", *pace]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield SimpleNamespace(url=server.stdout.readline().strip(), api_key="any", pid=server.pid)
        finally:
            server.kill()


class Moot:
    def __init__(self, stack, http, team):
        self.stack, self.http, self.team = stack, http, team
        self.paths, self._cursors = {}, {}
        self.find_processes()

    def find_processes(self):
        self.services = {each["pid"]: each["service"] for each in self.stack.status()["processes"]}
        self.pids = [self.stack.process.pid, *self.services]

    async def post(self, path, body):
        async with self.http.post(path, json=body) as response:
            return await response.json()

    async def turn(self, conversation, hear, text=QUESTION):
        if conversation not in self.paths:
            created = await self.post("/v1/conversations", {"team": self.team})
            self.paths[conversation] = f"/v1/conversations/{created['conversationId']}"
        sent = await self.post(f"{self.paths[conversation]}/messages", {"content": text})
        async with self.follow(conversation, sent["seq"]) as response:
            async for line in response.content:
                if line.startswith(b"data:"):
                    event = json.loads(line[5:])
                    if event["type"] == "text":
                        hear(event["content"])
                    elif event["type"] == "end":
                        return

    def follow(self, conversation, after):
        return self.http.get(
            f"{self.paths[conversation]}/events?after={after}", headers={"Accept": "text/event-stream"}
        )

    async def settle(self):
        """This query waits for all of the index, and the figures for their sums."""
        await asyncio.sleep(1)
        for path in ("/v1/impact?tool=none", "/v1/stats"):
            await asyncio.to_thread(self.stack.call, "GET", path)

    async def stored_bytes(self):
        """The files of NATS, and the SQL copy once it has caught up."""
        await asyncio.to_thread(self.stack.moot, "audit", "verify", timeout=900)
        log = sum(file.stat().st_size for file in (self.stack.data / "nats").rglob("*") if file.is_file())
        return log + sum(map(sqlite_bytes, self.stack.data.glob("*.db")))


@contextlib.asynccontextmanager
async def running_moot(model, team="fanout", teams=TEAMS / "fanout", env=None):
    with tempfile.TemporaryDirectory() as folder:
        stack = Stack(folder, model, teams=[teams], env=env)
        try:
            headers = {"Authorization": f"Bearer {stack.start().customer()['token']}"}
            options = {"connector": aiohttp.TCPConnector(limit=0), "timeout": aiohttp.ClientTimeout(sock_read=120)}
            async with aiohttp.ClientSession(stack.url, headers=headers, raise_for_status=True, **options) as http:
                yield Moot(stack, http, team)
        finally:
            stack.stop()
