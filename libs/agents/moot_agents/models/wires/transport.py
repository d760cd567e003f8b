"""What the wires share: the options of an SDK's client, and one exchange through it."""

import contextlib
from collections.abc import AsyncIterable, Awaitable
from types import ModuleType
from typing import Any

import httpx2

from moot_agents.models.failures import ModelFailed, failure_in_response
from moot_agents.models.providers import CLOUDS, Provider
from moot_agents.models.stream import Reply
from moot_bus.environment import setting


def client_options(sdk: ModuleType, provider: Provider, timeout_s: float) -> dict[str, Any]:
    """`sdk` is `anthropic` or `openai`, whose clients are made alike."""
    # Each SDK adds headers from its own settings, which may be secrets that are meant for its maker alone.
    lines = (setting(f"{sdk.__name__.upper()}_CUSTOM_HEADERS") or "").splitlines()
    private = ["OpenAI-Organization", "OpenAI-Project", *(line.partition(":")[0].strip() for line in lines)]
    is_own = provider.name == sdk.__name__ or provider.api in CLOUDS
    own_key = {"x-api-key": provider.key} if provider.speaks_messages else {"authorization": f"Bearer {provider.key}"}
    replaced = {name: (provider.key and own_key.get(name.lower())) or sdk.omit for name in private}
    return {
        "base_url": provider.base_url,
        # The SDK's own retries would not be recorded, and wait as long as a server likes.
        "max_retries": 0,
        "timeout": sdk.Timeout(timeout_s, connect=5),
        "default_headers": None if is_own else replaced,
        "http_client": sdk.DefaultAioHttpClient(limits=httpx2.Limits(max_connections=10_000, keepalive_expiry=30)),
    }


async def exchange(sending: Awaitable[Any], reply: Reply, *, streamed: bool) -> None:
    """`sending` gives the raw response. Raises ModelFailed."""
    try:
        response: httpx2.Response = await sending
        async with contextlib.aclosing(response):
            if streamed and not response.headers.get("content-type", "").startswith("application/json"):
                async for chunk in _chunks(response):
                    reply.feed(chunk)
                reply.feed(b"\n")
            else:
                reply.take_whole(await response.aread())
    except ModelFailed:
        raise
    except Exception as error:
        refusal = getattr(error, "response", None)
        if isinstance(refusal, httpx2.Response) and not refusal.is_success:
            raise failure_in_response(refusal.status_code, _body(refusal), refusal.headers) from error
        if _is_about_credentials(error):
            raise ModelFailed("invalid_key", f"{type(error).__name__}: {error}") from error
        # Once the body has begun, the errors are the transport's own, of no one type.
        if reply.stop_reason is None:
            if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout):
                raise ModelFailed("transient", f"no connection: {str(error.__cause__) or error}") from error
            reply.began |= not streamed
            raise ModelFailed("transient", f"{type(error).__name__}: {error}") from error
    if reply.stop_reason is None:
        raise ModelFailed("transient", "the reply ended before its stop reason")


def _chunks(response: httpx2.Response) -> AsyncIterable[bytes]:
    """Each delta is a chunk of its own, so skip the decoders when they have nothing to do."""
    if isinstance(response.stream, httpx2.AsyncByteStream) and not (
        response.is_stream_consumed or "content-encoding" in response.headers
    ):
        return response.stream
    return response.aiter_bytes()


def _body(response: httpx2.Response) -> bytes:
    try:
        return response.content
    except httpx2.ResponseNotRead:
        return b""


def _is_about_credentials(error: Exception) -> bool:
    """The clouds' libraries find and refresh credentials within the call."""
    kinds = ("Credential", "RefreshError", "ProfileNotFound", "TokenRetrieval")
    return any(kind in type(error).__name__ for kind in kinds) or "could not resolve credentials" in str(error).lower()
