"""Counting and timing HTTP requests, by route and never by path."""

import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from moot_bus.metrics import Count, Seconds

_REQUESTS = Count("moot_http_requests", "HTTP requests answered.", "route", "status")
_SECONDS = Seconds("moot_http_seconds", "Until the headers of an HTTP response.", "route")


class Timing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        began, counted = time.monotonic(), scope["type"] != "http"

        def count(status: int) -> None:
            nonlocal counted
            route, counted = getattr(scope.get("route"), "name", "none"), True
            _REQUESTS.add(route, str(status))
            _SECONDS.add(time.monotonic() - began, route)

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                count(message["status"])
            await send(message)

        try:
            await self._app(scope, receive, sending)
        except Exception:
            if not counted:
                count(500)
            raise
