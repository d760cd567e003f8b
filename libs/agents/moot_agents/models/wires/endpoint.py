"""Many requests to one address, through an SDK's client."""

from typing import Any

import httpx2


class Endpoint:
    """The SDK works out the same options and headers for every call, which is a third of what a call costs.

    So they are kept from the first call. With an SDK that no longer has this hook, every call takes the long way.
    """

    def __init__(self, sdk: Any, url: str) -> None:
        self._sdk, self._url = sdk, url
        self._first: tuple[Any, httpx2.Request] | None = None
        # A key that tells one call from another must not be repeated.
        if hasattr(sdk, "_build_request") and getattr(sdk, "_idempotency_header", "") is None:
            self._build, sdk._build_request = sdk._build_request, self._request

    def post(self, body: bytes, *, streamed: bool) -> Any:
        """To be awaited, for the raw response."""
        if self._first:
            options = self._first[0].model_copy(update={"content": body})
            return self._sdk.request(httpx2.Response, options, stream=streamed)
        return self._sdk.post(self._url, cast_to=httpx2.Response, content=body, stream=streamed)

    def _request(self, options: Any, **rest: Any) -> httpx2.Request:
        if self._first is None:
            bodiless = options.model_copy(update={"content": b""})
            self._first = bodiless, self._build(bodiless, **rest)
        first, body = self._first[1], httpx2.ByteStream(options.content)
        request = httpx2.Request("POST", first.url, headers=first.headers, stream=body, extensions=first.extensions)
        request.headers["Content-Length"] = str(len(request.read()))
        return request
