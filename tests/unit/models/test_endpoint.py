import gzip
import importlib

import httpx2
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from moot_agents.models.stream import Reply
from moot_agents.models.wires.endpoint import Endpoint
from moot_agents.models.wires.transport import exchange

STREAM = b"""data: {"type": "content_block_delta", "delta": {"text": "Hello."}}

data: {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}

"""


@pytest.mark.parametrize(("name", "client"), [("anthropic", "AsyncAnthropic"), ("openai", "AsyncOpenAI")])
@pytest.mark.parametrize("compressed", [False, True])
async def test_every_call_is_the_request_that_the_sdk_would_have_built(name, client, compressed):
    async def answer(request):
        seen.append((request.path, dict(request.headers), await request.read()))
        headers = {"Content-Type": "text/event-stream"} | ({"Content-Encoding": "gzip"} if compressed else {})
        return web.Response(body=gzip.compress(STREAM) if compressed else STREAM, headers=headers)

    def connect():
        sdk = importlib.import_module(name)
        return getattr(sdk, client)(api_key="key", base_url=url, http_client=sdk.DefaultAioHttpClient())

    seen, app = [], web.Application()
    app.router.add_post("/ask", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        url = str(server.make_url("/ask"))
        async with connect() as plain, connect() as quick:
            endpoint = Endpoint(quick, url)
            for body in (b'{"first": 1}', b'{"a longer second": 2}', b"{}"):
                await plain.post(url, cast_to=httpx2.Response, content=body)
                await exchange(endpoint.post(body, streamed=True), Reply((heard := []).append), streamed=True)
                assert seen[-1] == seen[-2]
                assert heard == ["Hello."]
            assert endpoint._first, "this release of the SDK has lost the hook, so every call takes the long way"
