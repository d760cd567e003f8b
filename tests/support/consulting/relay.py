"""Stands between the stack and the model, to keep what is sent and to make calls fail."""

import json

import aiohttp
from aiohttp import web

from tests.support.loopback_http import LoopbackServer
from tests.support.model_server import translate

_OWN_HEADERS = ("host", "content-length", "connection", "accept-encoding")
_OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


class Relay(LoopbackServer):
    def __init__(self, upstream, api_key):
        self.upstream, self.api_key = upstream.rstrip("/"), api_key
        self.requests = []
        self.failing = set()
        """The names of the models that are to be overloaded."""
        self._http = None

    def __exit__(self, *error):
        if self._http:
            self._run(self._http.close())
        super().__exit__(*error)

    async def handle(self, request):
        body = await request.read()
        self.requests.append(sent := translate(request.raw_path, json.loads(body)))
        if sent.model in self.failing:
            return web.json_response(_OVERLOADED, status=529)
        self._http = self._http or aiohttp.ClientSession(trust_env="//127.0.0.1" not in self.upstream)
        headers = {name: value for name, value in request.headers.items() if name.lower() not in _OWN_HEADERS}
        async with self._http.post(self.upstream + request.raw_path, data=body, headers=headers) as answer:
            kept = {name: answer.headers[name] for name in ("content-type", "retry-after") if name in answer.headers}
            response = web.StreamResponse(status=answer.status, headers=kept)
            await response.prepare(request)
            async for chunk in answer.content.iter_any():
                await response.write(chunk)
        return response
