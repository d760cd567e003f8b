"""The realistic turn: a new client asks the consulting team, whose lead has three specialists each call a tool."""

import asyncio
import contextlib
import itertools
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import yaml

from tests.bench.contestant import running_moot
from tests.bench.realistic.model import ALONE, EXPERTS, QUICK, deltas
from tests.support.consulting.office import SETTINGS

_GROUPS = yaml.safe_load((Path(__file__).parents[1] / "retrieval-questions.yaml").read_bytes())
_QUESTIONS = (f"{text} #{number}" for number, text in enumerate(itertools.cycle(_GROUPS["zh-Hans"])))


@contextlib.asynccontextmanager
async def warm_stack(team, env):
    """A stack that has loaded all that a turn needs. It counts spending, as a firm's does."""
    env = SETTINGS | {"MOOT_WARM_CACHE": "false", "MOOT_DAILY_USD": 1e6} | env
    command = [sys.executable, "-m", "tests.bench.realistic.model"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:  # noqa: ASYNC220
        try:
            model = SimpleNamespace(url=server.stdout.readline().strip(), api_key="any")
            async with running_moot(model, team, env=env) as moot:
                await asyncio.to_thread(moot.stack.moot, "kb", "list", "--team", team)  # waits for the index
                for _ in range(3):
                    await turn(moot, quick=True)
                yield moot
        finally:
            server.kill()


async def turn(moot, *, alone=False, quick=False):
    """Its conversation's id, and its seconds. A turn that did less than all its work ends the benchmark."""

    async def post(path, token, **body):
        """As a client does, it tries again after a 503, which makes the turn later."""
        headers = {"Authorization": f"Bearer {token}"}
        while True:
            async with moot.http.post(path, json=body, headers=headers, raise_for_status=False) as response:
                if response.status != 503 or time.perf_counter() > began + 60:
                    response.raise_for_status()
                    return await response.json()
            print(f"{path} answered 503", file=sys.stderr)
            await asyncio.sleep(1)

    question, began = next(_QUESTIONS) + ALONE * alone + QUICK * quick, time.perf_counter()
    token = (await post("/v1/tokens", moot.stack.token))["token"]
    conversation = (await post("/v1/conversations", token, team=moot.team))["conversationId"]
    sent = await post(f"/v1/conversations/{conversation}/messages", token, content=f"«{question}»", messageId="first")
    text, completed, headers = "", 0, {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
    async with moot.http.get(
        f"/v1/conversations/{conversation}/events?after={sent['seq']}", headers=headers
    ) as response:
        async for line in response.content:
            match event := json.loads(line[5:]) if line.startswith(b"data:") else {}:
                case {"type": "text"}:
                    text += event["content"]
                case {"type": "text_retracted"}:
                    text = ""
                case {"type": "agent_complete", "status": "completed"}:
                    completed += 1
                case {"type": "end"}:
                    break
    if (text, completed) != ("".join(deltas(question)), 0 if alone else len(EXPERTS)):
        raise AssertionError(f"a wrong turn, with {completed} specialists: {text[-200:]!r}, {event}")
    return conversation, time.perf_counter() - began


def spread(values, digits=1):
    """The median, and the range."""
    return f"{statistics.median(values):,.{digits}f} ({min(values):,.{digits}f} to {max(values):,.{digits}f})"
