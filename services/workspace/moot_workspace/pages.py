"""Fetching a web page as text."""

import asyncio
import socket
from contextlib import suppress

import aiohttp
from aiohttp.abc import AbstractResolver, ResolveResult
from yarl import URL

from moot_bus.errors import Refused
from moot_contracts.workspace import ExtractWebpage
from moot_search.decoding import decode
from moot_search.errors import Unreadable
from moot_workspace.addresses import Guard
from moot_workspace.media import document_text, page_of

LARGEST_BYTES = 5 << 20
_REDIRECTS = 5
_PATIENCE_S = 30


class _Pinned(AbstractResolver):
    def __init__(self, addresses: list[str]) -> None:
        self._addresses = addresses

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_INET) -> list[ResolveResult]:
        flags = socket.AI_NUMERICHOST
        kinds = {each: socket.AF_INET6 if ":" in each else socket.AF_INET for each in self._addresses}
        return [
            ResolveResult(hostname=host, host=each, port=port, family=kind, proto=0, flags=flags)
            for each, kind in kinds.items()
        ]

    async def close(self) -> None:
        """It holds nothing."""


async def extract_webpage(guard: Guard, given: ExtractWebpage) -> str:
    try:
        async with asyncio.timeout(_PATIENCE_S):
            response, data = await _fetch(guard, URL(given.url.strip()))
    except TimeoutError as error:
        raise Refused("fetch_failed", f"The page did not arrive within {_PATIENCE_S} s.") from error
    except (aiohttp.ClientError, ValueError) as error:
        raise Refused("fetch_failed", f"The page could not be fetched: {error}") from error
    try:
        text = await asyncio.to_thread(_as_text, data, response.content_type, response.charset)
    except Unreadable as error:
        raise Refused("not_text", f"The page ({response.content_type}) has no text that can be read.") from error
    return f"{response.url}\n\n{page_of(text, given.offset)}"


async def _fetch(guard: Guard, url: URL) -> tuple[aiohttp.ClientResponse, bytes]:
    for _ in range(_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.raw_host:
            raise Refused("invalid_input", f"{url} is not an address that starts with http:// or https://.")
        connector = aiohttp.TCPConnector(resolver=_Pinned(await guard.addresses(url.raw_host)))
        async with (
            aiohttp.ClientSession(connector=connector, headers={"User-Agent": "Moot"}) as session,
            session.get(url, allow_redirects=False) as response,
        ):
            if response.status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                url = url.join(URL(response.headers["Location"]))
            elif not response.ok:
                raise Refused("fetch_failed", f"{url} answered with the status {response.status}.")
            else:
                return response, await read_body(response)
    raise Refused("fetch_failed", f"The page redirects more than {_REDIRECTS} times.")


async def read_body(response: aiohttp.ClientResponse) -> bytes:
    data = bytearray()
    async for chunk in response.content.iter_chunked(1 << 16):
        data += chunk
        if len(data) > LARGEST_BYTES:
            raise Refused("too_large", f"The page is over {LARGEST_BYTES >> 20} MB.")
    return bytes(data)


def _as_text(data: bytes, content_type: str, charset: str | None) -> str:
    if data.startswith(b"%PDF-"):
        return document_text("page.pdf", data)
    if charset:
        with suppress(LookupError, UnicodeError):
            data = data.decode(charset).encode()
    return document_text("page.html", data) if "html" in content_type else decode(data)
