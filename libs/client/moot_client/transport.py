"""Requests that are tried again, and a stream that resumes, while the gateway is away."""

import asyncio
import json
import random
import time
from collections.abc import AsyncGenerator
from typing import Any

import aiohttp

from moot_client.errors import ApiError, ClientError, Unreachable
from moot_contracts.base import Json

_PASSING = (502, 503, 504)
_REQUEST = aiohttp.ClientTimeout(sock_connect=10, sock_read=90)
# The gateway says something at least every 15 s.
_STREAM = aiohttp.ClientTimeout(sock_connect=10, sock_read=40)


class Transport:
    def __init__(self, url: str, token: str | None, patience_s: float) -> None:
        if not url.startswith(("http://", "https://")):
            raise ClientError(f"the gateway's URL must start with http:// or https://, not {url!r}")
        self.url, self.token, self._patience_s = url.rstrip("/"), token, patience_s
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    async def close(self) -> None:
        await self._session.close()

    async def request(
        self, method: str, path: str, *, repeatable: bool = True, headers: dict[str, str] | None = None, **options: Any
    ) -> Any:
        """The JSON of the answer. One that is not `repeatable` is sent again only if it cannot have arrived."""
        retry = _Retry(self.url, self._patience_s)
        while True:
            try:
                async with self._session.request(
                    method, self.url + path, headers=self._headers() | (headers or {}), timeout=_REQUEST, **options
                ) as response:
                    await _check(response)
                    return None if response.status == 204 else await response.json()
            except (ApiError, aiohttp.ClientError, TimeoutError) as error:
                await retry.wait(error, give_up=not (repeatable or isinstance(error, aiohttp.ClientConnectorError)))

    async def follow(self, path: str, after: int | str, **filters: str) -> AsyncGenerator[Json]:
        """Every event after a `seq` or a cursor, once, however often the connection breaks."""
        retry = _Retry(self.url, self._patience_s)
        while True:
            headers = self._headers() | {"Accept": "text/event-stream"}
            try:
                async with self._session.get(
                    self.url + path, params={"after": after, **filters}, headers=headers, timeout=_STREAM
                ) as response:
                    await _check(response)
                    rest = b""
                    async for chunk in response.content.iter_any():
                        retry.reset()
                        *lines, rest = (rest + chunk).split(b"\n")
                        for line in lines:
                            if not line.startswith(b"data:"):
                                continue
                            event = json.loads(line[5:])
                            if isinstance(after, str) or event["seq"] > after:
                                after = event["cursor" if isinstance(after, str) else "seq"]
                                yield event
                raise aiohttp.ServerDisconnectedError
            except (ApiError, aiohttp.ClientError, TimeoutError) as error:
                await retry.wait(error)

    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


class _Retry:
    def __init__(self, url: str, patience_s: float) -> None:
        self._url, self._patience_s = url, patience_s
        self.reset()

    def reset(self) -> None:
        self._pause_s = 0.1
        self._failing_since: float | None = None

    async def wait(self, error: Exception, *, give_up: bool = False) -> None:
        """Pause before the next try, or raise if there should be none."""
        self._failing_since = self._failing_since or time.monotonic()
        give_up = give_up or time.monotonic() - self._failing_since >= self._patience_s
        if isinstance(error, ApiError):
            if give_up or error.status not in _PASSING:
                raise error
        elif isinstance(error, aiohttp.ContentTypeError | aiohttp.InvalidURL):
            raise ClientError(f"{self._url} is not a Moot gateway: check the URL") from error
        elif give_up:
            cause = str(error) or type(error).__name__
            raise Unreachable(f"cannot reach Moot at {self._url} ({cause}): is `moot up` running?") from error
        await asyncio.sleep(self._pause_s * random.uniform(1, 1.5))
        self._pause_s = min(self._pause_s * 2, 2)


async def _check(response: aiohttp.ClientResponse) -> None:
    if response.status < 400:
        return
    problem = await response.json() if response.content_type == "application/problem+json" else {}
    wait = response.headers.get("Retry-After", "")
    detail = problem.get("detail", f"{response.url} answered {response.status} {response.reason}")
    raise ApiError(response.status, problem.get("code", "http_error"), detail, float(wait) if wait.isdigit() else None)
