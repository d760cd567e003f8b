"""The one place that calls the Messages API."""

import contextlib
from collections.abc import AsyncIterator
from typing import Self

from pydantic_core import to_json

from moot_agents.models.failures import ModelFailed, failure_of
from moot_agents.models.stream import Reply
from moot_bus.errors import MootError
from moot_bus.settings import number, setting
from moot_contracts.base import Json


class ModelClient:
    def __init__(self, api_key: str) -> None:
        # Only here, because the SDK takes longer to import than the rest of a worker.
        import anthropic
        import httpx2

        base_url = setting("ANTHROPIC_BASE_URL")
        if not (api_key.isascii() and api_key.isprintable()):
            raise MootError("ANTHROPIC_API_KEY holds a character that no key has: copy it again")
        if base_url and not base_url.startswith(("http://", "https://")):
            raise MootError("ANTHROPIC_BASE_URL must start with https:// or http://")
        self._timeout_s = number("MOOT_MODEL_TIMEOUT", 60)
        self._sdk = anthropic.AsyncAnthropic(
            api_key=api_key,
            base_url=base_url or "https://api.anthropic.com",
            # The SDK's own retries would not be recorded, and wait as long as a server likes.
            max_retries=0,
            timeout=anthropic.Timeout(self._timeout_s, connect=5),
            http_client=anthropic.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=10_000, keepalive_expiry=30)
            ),
        )
        # Whole, or the SDK joins and parses it three times a call.
        self._url = f"{str(self._sdk.base_url).rstrip('/')}/v1/messages"

    @classmethod
    @contextlib.asynccontextmanager
    async def configured(cls) -> AsyncIterator[Self | None]:
        """None if there is no key."""
        client = cls(key) if (key := setting("ANTHROPIC_API_KEY")) else None
        try:
            yield client
        finally:
            if client:
                await client._sdk.close()

    async def ask(self, request: Json, reply: Reply) -> None:
        """Fill `reply` to its stop reason, or raise ModelFailed."""
        import anthropic
        import httpx2

        streamed = reply.expected_s is None or reply.expected_s > self._timeout_s
        # Not `messages.create`, which walks and copies the whole history in Python on every call.
        body = to_json(request | {"stream": True} if streamed else request)
        try:
            response = await self._sdk.post(self._url, cast_to=httpx2.Response, content=body, stream=streamed)
            async with contextlib.aclosing(response):
                if streamed:
                    async for chunk in response.aiter_bytes():
                        reply.feed(chunk)
                    reply.feed(b"\n")
                else:
                    reply.take_whole(response.content)
        except ModelFailed:
            raise
        except anthropic.APIStatusError as error:
            raise failure_of(error.status_code, error.message, error.response.headers) from error
        except Exception as error:
            # Once the body has begun, the errors are the transport's own, of no one type.
            if reply.stop_reason is None:
                reply.began |= not (streamed or isinstance(error.__cause__, httpx2.ConnectError))
                raise ModelFailed("transient", f"{type(error).__name__}: {error}") from error
        if reply.stop_reason is None:
            raise ModelFailed("transient", "the reply ended before its stop reason")

    async def warm(self, request: Json) -> None:
        """Have a prompt cached, and nothing written."""
        await self._sdk.messages.create(model=request["model"], max_tokens=0, messages=[], extra_body=request)
